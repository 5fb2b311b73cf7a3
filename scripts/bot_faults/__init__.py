"""Runs the bot against loopback Reddit, Discord and Slack under kills, 429s and 5xxs, and checks what it posted."""
