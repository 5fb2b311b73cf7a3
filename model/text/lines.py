"""In chat, a line break usually ends a thought, but sometimes only wraps one."""

import re
from collections.abc import Iterator
from itertools import pairwise

from nativelike.model.text.prose import BREAK, Prose

_NEEDS_MORE = frozenset("a an the my your our their its of and or but because than very".split())
_OFTEN_NEEDS_MORE = frozenset("to with for from at by into his is are was were be been have has had not".split())
_NEVER_OPENS = frozenset("us him them me of off up out down into than".split())
_WRAPPED = 60
"""A line this long may have been wrapped by a program."""
_LAST_WORD = re.compile(r"(?<![\w'])[\w']++,?\Z")
_FIRST_WORD = re.compile(r"[^\W\d_][\w']*+")


def line_edits(prose: Prose, received: str) -> Iterator[tuple[int, int, str]]:
    """Edits that make each line break a space, if the sentence plainly goes on, or else the end of a paragraph."""
    lines = prose.text.split("\n")
    start, capitalised = 0, False

    def opens_with_capital(line: str, at: int) -> bool:
        return bool(line.strip()) and received[prose.starts[at + len(line) - len(line.lstrip())]].isupper()

    for line, following in pairwise(lines):
        end = start + len(line)
        capitalised |= opens_with_capital(line, start)
        last, first = _LAST_WORD.search(line.rstrip()[-40:]), _FIRST_WORD.match(following.lstrip())
        goes_on = False
        if last and first:
            # Whoever starts a sentence with a capital would have started a new thought with one too.
            hinted = capitalised or len(line) >= _WRAPPED or last[0] in _OFTEN_NEEDS_MORE or first[0] in _NEVER_OPENS
            goes_on = last[0] in _NEEDS_MORE or (hinted and not opens_with_capital(following, end + 1))
        yield end, end + 1, " " if goes_on else BREAK
        start, capitalised = end + 1, capitalised and goes_on
