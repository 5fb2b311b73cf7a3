"""Structured logs: a fixed message, with facts in `extra`. Never log a comment's text or a secret."""

import json
import logging
import sys
import traceback
from datetime import UTC, datetime
from pathlib import Path

from pydantic import SecretStr

from nativelike.workers.settings import Settings

_STANDARD = {*vars(logging.makeLogRecord({})), "message", "asctime", "color_message"}


def describe(error: BaseException) -> str:
    """An unexpected error's type and place. Its message is left out, as it may quote a comment."""
    frames = traceback.extract_tb(error.__traceback__)
    place = f" at {Path(frames[-1].filename).name}:{frames[-1].lineno} in {frames[-1].name}" if frames else ""
    return type(error).__name__ + place


class _Formatter(logging.Formatter):
    def __init__(self, as_json: bool, secrets: list[str]) -> None:
        super().__init__()
        self._as_json, self._secrets = as_json, secrets

    def format(self, record: logging.LogRecord) -> str:
        facts = {name: value for name, value in vars(record).items() if name not in _STANDARD}
        if record.exc_info and record.exc_info[1]:
            facts["error"] = describe(record.exc_info[1])
        level, message = record.levelname.lower(), record.getMessage()
        if self._as_json:
            time = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")
            head = {"time": time, "level": level, "logger": record.name, "message": message}
            line = json.dumps(head | facts, default=str)
        else:
            line = " ".join([f"{level}: {message}", *(f"{k}={json.dumps(v, default=str)}" for k, v in facts.items())])
        for secret in self._secrets:
            line = line.replace(secret, "***")
        return line


def configure_logs(settings: Settings) -> None:
    secrets = [value.get_secret_value() for _, value in settings if isinstance(value, SecretStr)]
    as_json = settings.log_format == "json" or (settings.log_format == "auto" and not sys.stderr.isatty())
    handler = logging.StreamHandler()
    handler.setFormatter(_Formatter(as_json, [secret for secret in secrets if len(secret) >= 6]))
    # Below warning, client libraries log the messages and URLs that they handle.
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.getLogger("nativelike").setLevel(settings.log_level.upper())
