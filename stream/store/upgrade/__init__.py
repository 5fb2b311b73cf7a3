"""From format 1 to format 2, in place.

It goes in small steps. Each is atomic, uses up what it converts, and counts itself in the `format` key on condition
that no other step came since its data was read. So it can be killed at any time, and several processes can try at once.

Workers of the old release check the format only when they start. The first step therefore puts a string in place of
each key that they must write to in order to accept or acknowledge anything, so that they fail and lose nothing.
"""

import logging
import time
from collections.abc import Callable

from nativelike.stream.store.connection import FORMAT, UPGRADING, Connection
from nativelike.stream.store.upgrade import comments, communities
from nativelike.stream.store.upgrade.steps import OvertakenError, Steps

_FENCED = {"queue": "jobs", "flags": "events", "dead": "upgrade:dead", "communities": "known", "audit": "upgrade:audit"}
_MOVED = {"source:reddit:first": "watch:reddit:first", "source:reddit:rest": "watch:reddit:rest"}
log = logging.getLogger(__name__)


def upgrade(connection: Connection, beat: Callable[[], object]) -> None:
    """Returns once the data is in FORMAT. `beat` is called at every step."""
    log.info("upgrading the stored data", extra={"format": FORMAT})
    key, patience = connection.key("format"), 0.5
    while (state := connection.redis.get(key)) and (state == "1" or state.startswith(UPGRADING)):
        try:
            _run(Steps(connection, state, beat))
        except OvertakenError:
            # The other process is left to it for as long as it makes progress, and is given longer each time.
            patience *= 2
            while state != (state := connection.redis.get(key)) and state != FORMAT:
                beat()
                time.sleep(patience)


def _run(steps: Steps) -> None:
    if steps.state == "1":
        _fence(steps)
    comments.convert(steps)
    communities.convert(steps)
    steps.commit(steps.batch().add("DEL", steps.key("results")), FORMAT)


def _fence(steps: Steps) -> None:
    batch = steps.batch()
    for old, new in (_FENCED | _MOVED).items():
        # RENAME fails on a missing key, and an old worker may yet make one or empty it. Only a stream stays.
        if steps.redis.type(steps.key(old)) == "stream":
            batch.add("RENAME", steps.key(old), steps.key(new))
        else:
            batch.add("COPY", steps.key(old), steps.key(new), "REPLACE").add("DEL", steps.key(old))
        if old in _FENCED:
            batch.add("SET", steps.key(old), f"replaced in format {FORMAT}")
    # An old bot that has just read some events must not mark them as done.
    for platform in ("reddit", "discord", "slack", "other"):
        batch.add("DEL", steps.key("bot", "holder", platform))
    steps.commit(batch)
