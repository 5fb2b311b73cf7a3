"""Runs the bot against Synapse and loopback Reddit, Discord and Slack under kills and faults, and checks its posts."""
