"""The plain-English view of a text. Where a replacement might not be grammatical, a gloss is used instead."""

import re
from collections.abc import Sequence

from nativelike.model.glossary import Entry
from nativelike.model.glossary import words as lexicon
from nativelike.model.glossary.patterns import OBJECTS, OWNERS
from nativelike.model.results import Flag
from nativelike.model.text.sentences import is_word

_MARKUP = re.compile(r"[*_~^\[\]`|\\\n]")
_ARTICLE = re.compile(r"\b(an?)(\s+)\Z", re.IGNORECASE)
_BEFORE_BASE = frozenset(
    "to will would can could should must might may don't doesn't didn't won't can't please".split()
)
_BEFORE_PARTICIPLE = lexicon.AUXILIARIES - {"to"} | {"i've", "we've", "you've", "they've", "i'm", "you're", "they're"}
_SUBJECTS = frozenset(["i", "you", "he", "she", "we", "they", "who"])
_OBJECT_OF = {"my": "me", "your": "you", "his": "him", "her": "her", "our": "us", "their": "them", "its": "it"}
_SLOTS = OBJECTS | OWNERS | {"oneself"}


def plain_english(text: str, flags: Sequence[Flag]) -> str:
    parts: list[str] = []
    at = 0
    for flag in sorted(flags, key=lambda flag: flag.start):
        before = text[at : flag.start]
        # Replacing across markup would leave half of it behind.
        if flag.plain and not _MARKUP.search(flag.text):
            plain = (
                flag.plain[0].upper() + flag.plain[1:]
                if flag.text[0].isupper() and not flag.text.isupper()
                else flag.plain
            )
            parts += (_fit_article(before, plain), plain)
        else:
            parts += (before, flag.text, f" [{flag.meaning}]" if flag.meaning else "")
        at = flag.end
    return "".join(parts) + text[at:]


def _fit_article(before: str, word: str) -> str:
    vowel = re.match(r"(?!uni[^nm]|us[eu]|eu|one\b)[aeiou]|hones|hour", word.lower())
    return _ARTICLE.sub(lambda m: m[1][0] + "n" * bool(vowel) + m[2], before)


def replacement(entry: Entry, tokens: Sequence[str], start: int, places: Sequence[int]) -> str | None:
    """`entry.plain`, fitted to the expression that begins at token `start` and has its fixed words at `places`."""
    if not entry.plain or not places or lexicon.is_negation(tokens[places[0]]):
        return None
    end = places[-1] + 1
    before, after = tokens[start - 1] if start else ".", tokens[end] if end < len(tokens) else "."
    if "-" in (before, after) or tokens[end - 1].endswith("'s"):
        return None
    form = entry.form.replace("-", " ").split()
    filling = [tokens[i] for i in range(start, end) if (i not in places or lexicon.spelling(tokens[i]) == "oneself")]
    words = _fill_slots(form, entry.plain.split(), [t for t in filling if is_word(t) and t not in form])
    if not words:
        return None
    if entry.pos == "v":
        words[0] = _inflect_verb(words[0], tokens[places[0]], before)
    elif entry.pos == "n":
        words = _fit_noun(words, form, tokens[start:end])
    elif (
        tokens[end - 1] != form[-1] and lexicon.readings(tokens[end - 1]).get(lexicon.spelling(form[-1]), "=") != "="
    ) or (entry.pos == "adj" and before in lexicon.DETERMINERS and not lexicon.FUNCTION_WORDS.isdisjoint(words)):
        return None
    return " ".join(words) if words and all(words) else None


def _fill_slots(form: list[str], plain: list[str], filling: list[str]) -> list[str] | None:
    slots = [word for word in form if word in _SLOTS]
    holes = [i for i, word in enumerate(plain) if word in _SLOTS]
    if not slots:
        return None if holes or set(filling) - lexicon.ARTICLES else plain
    if len(slots) > 1 or len(holes) > 1:
        return None
    slot = slots[0]
    if not holes:
        # "keep one's cool" is "stay calm", but "iron it out" is "solve it".
        return plain if slot in ("one's", "oneself") or not filling else plain + filling if slot in OBJECTS else None
    head, hole, tail = plain[: holes[0]], plain[holes[0]], plain[holes[0] + 1 :]
    if not filling:
        return head + tail if slot in OBJECTS and hole in OBJECTS and set(tail) <= lexicon.PARTICLES else None
    if slot in OWNERS and hole in OBJECTS:
        owner = filling[-1]
        return [*head, *filling[:-1], _OBJECT_OF.get(owner, owner.removesuffix("'s")), *tail]
    return (
        head + filling + tail
        if (slot in OBJECTS) == (hole in OBJECTS) and (slot in OWNERS) == (hole in OWNERS)
        else None
    )


def _forms(verb: str) -> dict[str, str]:
    from lemminflect import getAllInflections

    known = getAllInflections(verb, upos="VERB")
    return {tag: forms[0] for tag, forms in ({"VBN": known.get("VBD", (verb,))} | known).items()} if known else {}


def _inflect_verb(plain: str, written: str, before: str) -> str:
    """`plain` in the tense of `written`, or "" if that cannot be told."""
    lemma = next((word for word, how in lexicon.readings(written).items() if "v" in how), None)
    if lemma is None:
        tags = {"VB", "VBD", "VBN"} if _forms(written).get("VBD") == written else {"VB"}
    elif written.endswith(("ing", "in")):
        tags = {"VBG"}
    elif written.endswith("s") and written != "was":
        tags = {"VBZ"}
    else:
        tags = {tag for tag in ("VBD", "VBN") if _forms(lemma).get(tag) == written} or {"VBD", "VBN"}
    for cues, cued in ((_BEFORE_BASE, {"VB"}), (_BEFORE_PARTICIPLE, {"VBN"}), (_SUBJECTS, {"VB", "VBD"})):
        if before in cues and tags & cued:
            tags &= cued
    if plain == "be" and tags != {"VBG"} and before not in _BEFORE_BASE:
        return ""
    forms = _forms(plain)
    options = {forms.get(tag, "") for tag in tags}
    return options.pop() if len(options) == 1 else ""


def _fit_noun(plain: list[str], form: list[str], written: Sequence[str]) -> list[str] | None:
    from lemminflect import getAllInflections

    if plain[0] in lexicon.ARTICLES and written[0] not in lexicon.ARTICLES:
        plain = plain[1:]
    elif written[0] in lexicon.ARTICLES and plain[0] not in lexicon.ARTICLES:
        return None
    if not written[-1].endswith("s") or form[-1].endswith("s"):
        return plain
    plurals = getAllInflections(plain[-1], upos="NOUN").get("NNS")
    return [*plain[:-1], plurals[0]] if plurals and lexicon.FUNCTION_WORDS.isdisjoint(plain) else None
