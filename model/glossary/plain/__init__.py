"""The plain-English view of a text. Where a replacement might not be grammatical, a gloss is used instead."""

import re
from collections.abc import Sequence

from nativelike.model.glossary import Entry
from nativelike.model.glossary.plain.modifiers import fit_adjective, fit_adverb, fit_remark
from nativelike.model.glossary.plain.nouns import fit_noun
from nativelike.model.glossary.plain.site import Site
from nativelike.model.glossary.plain.usage import VOWEL_SOUND
from nativelike.model.glossary.plain.verbs import fit_verb
from nativelike.model.results import Flag
from nativelike.model.text.sentences import Tokens

_MARKUP = re.compile(r"[*_~^\[\]`|\\\n<>]")
_ARTICLE = re.compile(r"(?<![\w'’.-])(an?)( [ *_~\"“]*)\Z", re.IGNORECASE)
_SENTENCE_START = re.compile(r"(?:\A|[.!?\n\"“>])\W*\Z")
_FITTERS = {"v": fit_verb, "n": fit_noun, "adj": fit_adjective, "adv": fit_adverb, "x": fit_remark}


def plain_english(text: str, flags: Sequence[Flag]) -> str:
    done, at = "", 0
    for flag in sorted(flags, key=lambda flag: flag.start):
        done += text[at : flag.start]
        # Replacing across markup would leave half of it behind.
        if flag.plain and not _MARKUP.search(flag.text):
            plain = flag.plain
            if flag.text[0].isupper() and _SENTENCE_START.search(done[-20:]):
                plain = plain[0].upper() + plain[1:]
            if article := _ARTICLE.search(done, max(len(done) - 20, 0)):
                n = ("N" if plain.isupper() else "n") * bool(VOWEL_SOUND.match(plain))
                done = done[: article.start() + 1] + n + article[2]
            done += plain
        else:
            done += flag.text + (f" [{flag.meaning}]" if flag.meaning else "")
        at = flag.end
    return done + text[at:]


def replacement(entry: Entry, tokens: Tokens, start: int, end: int, places: Sequence[int]) -> str | None:
    """`entry.plain`, fitted to tokens `start` to `end`, with fixed words at `places`; None unless it surely fits."""
    site = Site.of(entry, tokens, start, end, places) if entry.plain and places else None
    if not site or site.is_mentioned() or (site.is_named() and entry.plain.islower()):
        return None
    words = _FITTERS[entry.pos](
        site, ["I" + word[1:] if re.match(r"i\b", word) else word for word in entry.plain.split()]
    )
    if not words or site.is_echoed(words):
        return None
    return " ".join(words).upper() if site.is_shouted() else " ".join(words)
