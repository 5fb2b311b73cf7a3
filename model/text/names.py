"""Names, by their capitals: "at the Red Herring"."""

from itertools import groupby

from nativelike.model.text.passages import Passage


def named_places(passage: Passage, shortest: int = 2) -> set[int]:
    """The tokens of each run of capitalised words. A sentence's first word does not count, nor does a headline."""
    places = set()
    for first, tokens in passage.located():
        cased = passage.cased[first : first + len(tokens)]
        if sum([len(word) > 2 and word.islower() for word in cased]) >= 2:
            for titled, group in groupby(enumerate(cased[1:], first + 1), lambda pair: _is_titled(pair[1])):
                if titled and len(run := list(group)) >= shortest:
                    places.update([place for place, _ in run])
    return places


def _is_titled(word: str) -> bool:
    return len(word) > 1 and word[0].isupper() and word[1].islower()
