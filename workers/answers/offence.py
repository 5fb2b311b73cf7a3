"""Words that may offend. It errs towards caution."""

import re

from nativelike.model import Flag
from nativelike.model.glossary import Entry

_RUDE_FORM = re.compile(r"fuck|shit|\b(?:cunt|wank|bitch|slut|whore|retard|nigg[ae]|fag(?:s|got)?\b|chink|dyke|spaz)")
_RUDE_MEANING = re.compile(
    r"\b(?:sex(?:ual\w*)?|slur|insulting|offensive|rude (?:name|way|word|sign)|rude(?=\)))\b", re.IGNORECASE
)


def looks_rude(words: str) -> bool:
    return bool(_RUDE_FORM.search(words))


def may_offend(sense: Flag | Entry) -> bool:
    """Tags decide, but a community's own entries seldom have any, and an innocent sense can share a slur's spelling."""
    return bool(sense.tags or looks_rude(sense.form or "") or _RUDE_MEANING.search(sense.meaning or ""))
