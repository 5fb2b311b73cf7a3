"""The bot: what it says, when it keeps quiet, and how it says nothing twice."""
