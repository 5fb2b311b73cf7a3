"""What the prior knows about a glossary match. A model folder names the features that it uses, so add, never change."""

from collections.abc import Sequence
from functools import lru_cache

from nativelike.model.glossary import Entry, Glossary, Match
from nativelike.model.glossary import words as lexicon
from nativelike.model.glossary.entry import PARTS_OF_SPEECH, USES
from nativelike.model.glossary.patterns import Shape
from nativelike.model.text.sentences import is_word
from nativelike.model.text.vocabulary import Vocabulary

SUBJECTS = frozenset("i you he she we they to will would can could should don't didn't just".split())
LINKS = frozenset("is are was were be so very too pretty it's that's i'm he's she's they're you're bit".split())
_USES = tuple((f"{use}_{grade}", use, grade) for use in USES for grade in (1, 2))


@lru_cache(maxsize=20_000)
def zipf(word: str) -> float:
    """How common a word is: 3 is once in a million words, 6 once in a thousand."""
    from wordfreq import zipf_frequency

    return zipf_frequency(word, "en")


def match_features(
    tokens: Sequence[str], cased: Sequence[str], matches: Sequence[Match], glossary: Glossary, vocabulary: Vocabulary
) -> list[dict[str, float]]:
    """For each match of one sentence."""
    entries = [_entry_features(tuple([glossary.entries[n] for n in m.senses]), m.headword) for m in matches]
    at: dict[int, list[int]] = {}
    for number, match in enumerate(matches):
        for place in match.places:
            at.setdefault(place, []).append(number)
    rows = []
    for number, match in enumerate(matches):
        others = {other for place in match.places for other in at[place]} - {number}
        rivals, size = [matches[other] for other in others], len(match.places)
        longer = [other for other in others if len(matches[other].places) > size and matches[other].exact]
        rows.append(
            {
                **entries[number],
                **_shape_features(tokens, match),
                **word_features(tokens, cased, match.places, match.end, vocabulary),
                "longer_rival": any(len(m.places) > size and m.shape <= Shape.JOINED for m in rivals),
                "longer_fixed_rival": any(
                    len(m.places) > size and glossary.entries[m.senses[0]].use == "always" for m in rivals
                ),
                "closer_rival": any(len(m.places) == size and m.strain < match.strain for m in rivals),
                "shorter_rival": any(len(m.places) < size for m in rivals),
                "longer_rival_rating": max((entries[other]["rated_marked"] for other in longer), default=0),
            }
        )
    return rows


def word_features(
    tokens: Sequence[str], cased: Sequence[str], places: Sequence[int], end: int, vocabulary: Vocabulary
) -> dict[str, float]:
    """Those that need no glossary."""
    first, words = places[0], [tokens[place] for place in places]
    frequencies = [zipf(word) for word in words]
    before, after = tokens[first - 1] if first else ".", tokens[end] if end < len(tokens) else "."
    capitals = [cased[place].isupper() and len(cased[place]) > 1 for place in places]
    titles = [cased[place].istitle() for place in places if place and tokens[place] != "i"]
    near = [cased[place] for place in (first - 1, end) if 0 < place < len(tokens) and len(tokens[place]) > 1]
    return {
        "one_word": len(words) == 1,
        "words": min(len(words), 5),
        "content_words": min(sum([word not in lexicon.FUNCTION_WORDS for word in words]), 4),
        "letters": min(len("".join(words)), 20),
        "phrasal": len(words) == 2 and words[1] in lexicon.PARTICLES,
        "lowest_frequency": min(frequencies),
        "mean_frequency": sum(frequencies) / len(words),
        "joint_frequency": max(sum(frequencies) - 7.5 * len(words), -12),
        "holds_name": any(map(vocabulary.is_name, words)),
        "beside_name": vocabulary.is_name(before) or vocabulary.is_name(after),
        "after_determiner": before in lexicon.DETERMINERS,
        "after_subject": before in SUBJECTS,
        "after_link": before in LINKS,
        "before_object": after in lexicon.DETERMINERS or after in lexicon.PRONOUNS,
        "beside_hyphen": "-" in (before, after),
        "quoted": before in "\"'" and after in "\"'",
        "opens": not is_word(before),
        "closes": not is_word(after),
        "capitals": sum(capitals) / len(words),
        "titled": sum(titles) / max(len(titles), 1),
        "beside_capitals": any(map(str.isupper, near)),
        "beside_titled": any(map(str.istitle, near)),
        "alone": len(tokens) <= len(words) + 2,
    }


def _shape_features(tokens: Sequence[str], match: Match) -> dict[str, float]:
    gap = match.places[-1] - match.places[0] + 1 - len(match.places)
    return {
        "whole": match.shape is Shape.WHOLE,
        "joined": match.shape is Shape.JOINED,
        "passive": match.shape is Shape.PASSIVE,
        "headless": match.shape is Shape.HEADLESS,
        "swapped": match.shape is Shape.SWAPPED,
        "partial": match.shape > Shape.JOINED,
        "variant": match.variant,
        "inserted": match.inserted,
        "unfilled": match.unfilled,
        "other_article": match.other_article,
        "inflected": match.inflected,
        "misinflected": match.misinflected,
        "hyphen_added": match.hyphen_added,
        "hyphen_dropped": match.hyphen_dropped,
        "gap": min(gap, 4),
        "pronoun_in_gap": gap == 1 and tokens[match.places[0] + 1] in lexicon.PRONOUNS,
    }


@lru_cache(maxsize=4096)
def _entry_features(senses: tuple[Entry, ...], headword: str) -> dict[str, float]:
    likeliest = min(senses, key=lambda sense: USES.index(sense.use))
    ratings = [sense.rated for sense in senses]
    marked = [rating.worth * rating.often for rating in ratings]
    best = ratings[marked.index(max(marked))]
    return {
        **{name: likeliest.use == use and likeliest.grade == grade for name, use, grade in _USES},
        "share_grade_2": sum(sense.grade == 2 for sense in senses) / len(senses),
        "senses": min(len(senses), 3),
        **{f"pos_{pos}": any(sense.pos == pos for sense in senses) for pos in PARTS_OF_SPEECH},
        "regional": bool(set(likeliest.regions) - {"net"}),
        "internet": "net" in likeliest.regions,
        **{tag: tag in likeliest.tags for tag in ("insult", "slur", "vulgar")},
        "has_plain": bool(likeliest.plain),
        "headword_frequency": min(map(zipf, headword.split())),
        "from_labels": all(sense.origin == "labels" for sense in senses),
        "worth": best.worth,
        "hardness": best.hard,
        "often": best.often,
        "rated_marked": min(sum(marked), 1),
        "rated_hard": min(sum(m * rating.hard for m, rating in zip(marked, ratings, strict=True)), 1),
    }
