"""What the prior knows about a glossary match. Letter case is left out on purpose: it must make no difference."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from nativelike.model.glossary import Entry, Glossary, Match
from nativelike.model.glossary import words as lexicon
from nativelike.model.glossary.entry import PARTS_OF_SPEECH, USES
from nativelike.model.glossary.patterns import Shape
from nativelike.model.text.sentences import is_word
from nativelike.model.text.vocabulary import Vocabulary

_SUBJECTS = frozenset("i you he she we they to will would can could should don't didn't just".split())
_LINKS = frozenset("is are was were be so very too pretty it's that's i'm he's she's they're you're bit".split())


@lru_cache(maxsize=20_000)
def zipf(word: str) -> float:
    """How common a word is: 3 is once in a million words, 6 once in a thousand."""
    from wordfreq import zipf_frequency

    return zipf_frequency(word, "en")


def match_features(
    tokens: Sequence[str], matches: Sequence[Match], glossary: Glossary, vocabulary: Vocabulary
) -> list[list[float]]:
    """A row for each match of one sentence."""
    rows = []
    for match in matches:
        senses = tuple([glossary.entries[number] for number in match.senses])
        words = [tokens[place] for place in match.places]
        frequencies = [zipf(word) for word in words]
        before = tokens[match.places[0] - 1] if match.places[0] else "."
        after = tokens[match.end] if match.end < len(tokens) else "."
        rivals = [m for m in matches if m is not match and not set(m.places).isdisjoint(match.places)]
        gap = match.places[-1] - match.places[0] + 1 - len(match.places)
        rows.append(
            [
                *_entry_features(senses, match.headword),
                *(match.shape is shape for shape in Shape),
                match.variant,
                match.inserted,
                match.unfilled,
                match.inflected,
                match.misinflected,
                match.hyphen_added,
                match.hyphen_dropped,
                min(gap, 4),
                gap == 1 and tokens[match.places[0] + 1] in lexicon.PRONOUNS,
                len(words) == 1,
                min(len(words), 5),
                min(sum(word not in lexicon.FUNCTION_WORDS for word in words), 4),
                min(len("".join(words)), 20),
                len(words) == 2 and words[1] in lexicon.PARTICLES,
                min(frequencies),
                sum(frequencies) / len(words),
                max(sum(f - 7.5 for f in frequencies), -12),
                any(map(vocabulary.is_name, words)),
                vocabulary.is_name(before) or vocabulary.is_name(after),
                before in lexicon.DETERMINERS,
                before in _SUBJECTS,
                before in _LINKS,
                after in lexicon.DETERMINERS or after in lexicon.PRONOUNS,
                "-" in (before, after),
                before in "\"'" and after in "\"'",
                not is_word(before),
                not is_word(after),
                any(len(m.places) > len(words) and m.shape <= Shape.JOINED for m in rivals),
                any(len(m.places) > len(words) and glossary.entries[m.senses[0]].use == "always" for m in rivals),
                any(len(m.places) == len(words) and m.strain < match.strain for m in rivals),
                any(len(m.places) < len(words) for m in rivals),
            ]
        )
    return rows


@lru_cache(maxsize=10_000)
def _entry_features(senses: tuple[Entry, ...], headword: str) -> tuple[float, ...]:
    likeliest = min(senses, key=lambda sense: USES.index(sense.use))
    return (
        *(likeliest.use == use and likeliest.grade == grade for use in USES for grade in (1, 2)),
        sum(sense.grade == 2 for sense in senses) / len(senses),
        min(len(senses), 3),
        *(any(sense.pos == pos for sense in senses) for pos in PARTS_OF_SPEECH),
        bool(set(likeliest.regions) - {"net"}),
        "net" in likeliest.regions,
        *(tag in likeliest.tags for tag in ("insult", "slur", "vulgar")),
        bool(likeliest.plain),
        min(map(zipf, headword.split())),
    )


def evidence_features(counts: np.ndarray) -> np.ndarray:
    """From `Evidence.look_up` of each match's keys, as (match, key, grade)."""
    none, easy, hard = counts[..., 0], counts[..., 1], counts[..., 2]
    odds = [np.log((easy + hard + 0.5) / (none + 0.5)), np.log((hard + 0.5) / (easy + 0.5))]
    return np.concatenate([np.log1p(none), np.log1p(easy), np.log1p(hard), *odds], 1)
