"""The detector's cache of passages. Too few repeat for it to earn a place in Redis, so each scorer has its own."""

import time
from collections import OrderedDict
from collections.abc import Callable, Mapping, Sequence

MOST_PASSAGES = 20_000
KEPT_SECONDS = 3600


class PassageCache:
    """Scores under hashes, and no text. Use from one thread."""

    def __init__(self, on_lookup: Callable[[int, int], None] | None = None, most: int = MOST_PASSAGES) -> None:
        """`on_lookup` is called with the numbers of hits and misses."""
        self._on_lookup, self._most = on_lookup, most
        self._used: OrderedDict[str, tuple[float, bytes]] = OrderedDict()

    def get_many(self, keys: Sequence[str]) -> Sequence[bytes | None]:
        self.forget_unused()
        found = {key: self._used[key][1] for key in keys if key in self._used}
        self.put_many(found)
        if self._on_lookup:
            self._on_lookup(len(found), len(keys) - len(found))
        return [found.get(key) for key in keys]

    def put_many(self, items: Mapping[str, bytes]) -> None:
        now = time.monotonic()
        for key, value in items.items():
            self._used[key] = now, value
            self._used.move_to_end(key)
        self.forget_unused()

    def forget_unused(self) -> None:
        used, oldest = self._used, time.monotonic() - KEPT_SECONDS
        while used and (len(used) > self._most or next(iter(used.values()))[0] < oldest):
            used.popitem(last=False)
