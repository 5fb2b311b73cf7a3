"""One spelling for text that differs only in letter case and apostrophes."""

import re

APOSTROPHES = "‘’ʼ´"
_APOSTROPHE = re.compile(f"[{APOSTROPHES}]")


def fold(text: str) -> str:
    return _APOSTROPHE.sub("'", text.lower())
