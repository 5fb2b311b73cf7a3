"""Which words could be an expression, and so are worth a moderator's time or a reader's question."""

import re
from functools import cache

from nativelike.model.glossary import Glossary
from nativelike.model.text.dictionary import GRAMMAR_WORDS, is_ordinary
from nativelike.model.text.sentences import TOKEN
from nativelike.workers.answers.offence import looks_rude

COMMON = 4.5
"""A word this frequent on the Zipf scale, which the glossary lacks, has only its everyday sense."""
_WORD = re.compile(r"[a-z0-9à-öø-ÿ]+(?:'[a-z]+)?")
_SHAPE = re.compile(rf"{_WORD.pattern}(?:(?:,? |-|&| '|' | & ){_WORD.pattern}){{0,6}}'?")
_STATEMENT = re.compile(r"\b(?:is|are|am|was|were|r)\b|'re\b|'m\b|^(?:i|you|u|your|youre|ur|he|she|they|we|this)\b")
_ABUSE = re.compile(
    r"\b(?:stupid|idiot|moron|dumb|loser|ugly|useless|pathetic|imbecil|scum|hate|suck|stink|nazi|rapist|p[ae]+do(?:ph|\b)"
    r"|(?:kill|hang|screw) (?:all|you|ur)|(?:go|should|must) die|shut up|worst (?:bot|mod)|bad (?:bot|mod))"
)
_KEYBOARD = "qwertyuiop asdfghjkl zxcvbnm abcdefgh 1234567890"
_RUNS = {row[i : i + 4] for row in (_KEYBOARD, _KEYBOARD[::-1]) for i in range(len(row) - 3)}
_ACRONYM = 5


def frequency(word: str) -> float:
    from wordfreq import zipf_frequency

    return zipf_frequency(word, "en")


def is_plausible(expression: str, glossary: Glossary) -> bool:
    """Given lower case. It refuses links, names of accounts, sentences, abuse and random keys."""
    words = _WORD.findall(expression)
    if not 1 < len(expression) <= 60 or not _SHAPE.fullmatch(expression) or _STATEMENT.search(expression):
        return False
    if (len(words) < 3 and GRAMMAR_WORDS.issuperset(words)) or not re.search("[a-z]", expression):
        return False
    if (len(set(words)) == 1 and frequency(words[0]) >= COMMON) or _ABUSE.search(expression) or looks_rude(expression):
        return False
    usual = (glossary.entries[match.senses[0]] for match in glossary.find(TOKEN.findall(expression)))
    return not any(entry.tags and entry.rated.often > 0.5 for entry in usual) and all(map(_is_wordlike, words))


def rarest_words(text: str) -> list[str]:
    """The words of a lower-case text that a reader might not know, the rarest first."""
    words = {word for word in _WORD.findall(text) if word.isalpha() and 1 < len(word) < 30}
    return sorted(words - GRAMMAR_WORDS, key=lambda word: (frequency(word), word))


def _is_wordlike(word: str) -> bool:
    word = word.partition("'")[0]
    if is_ordinary(word):
        return True
    if any(word[i : i + 4] in _RUNS for i in range(len(word))) or len(word) > max(2, 3 * len(set(word)) - 1):
        return False
    if len(word) <= _ACRONYM or frequency(word):
        return True
    return len(word) <= 24 and len(_triples(word) - _english_triples()) <= len(word) // 4


def _triples(word: str) -> set[str]:
    return {f" {word} "[i : i + 3] for i in range(len(word))}


@cache
def _english_triples() -> frozenset[str]:
    from wordfreq import top_n_list

    return frozenset(triple for word in top_n_list("en", 30_000) if len(word) > _ACRONYM for triple in _triples(word))
