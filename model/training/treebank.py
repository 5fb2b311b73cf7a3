"""Undo the Treebank tokenisation of the L2-Reddit corpus, so that its text gives the token ids of live text."""

import re

_ESCAPE = re.compile(r"\\u([0-9a-f]{4})")
_REPAIRS = [
    # A stray final comma is more common in the L2 files, and would give the label away.
    (re.compile(r"\s*,\s*$"), ""),
    (re.compile(r" (n't|'s|'re|'ve|'ll|'d|'m)\b"), r"\1"),
    (re.compile(r"\b(gon|wan) na\b|\b(got) ta\b|\b(can) not\b|\b(gim|lem) me\b"), lambda m: m[0].replace(" ", "")),
    (re.compile(r"``|''"), '"'),
    (re.compile(r"`"), "'"),
    (re.compile(r"\] \( ?"), "]("),
    (re.compile(r"& ?(gt|lt|amp|nbsp) ?;"), r"&\1;"),
    (re.compile(r"/ ([ur]/)"), r"/\1"),
]


def untokenise(line: str) -> str:
    line = _ESCAPE.sub(lambda m: chr(int(m[1], 16)), line)
    for pattern, repair in _REPAIRS:
        line = pattern.sub(repair, line)  # type: ignore[call-overload]
    return line
