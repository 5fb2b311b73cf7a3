"""What a token may do. It stands apart from `tokens` so that the command line can list the roles without redis-py."""

from enum import StrEnum


class Access(StrEnum):
    SUBMITTER = "submitter"
    READER = "reader"
    MODERATOR = "moderator"
