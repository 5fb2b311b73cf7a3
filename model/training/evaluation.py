"""The measure of flag quality."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Protocol

from nativelike.model.scanning.windows import dice


class Placed(Protocol):
    @property
    def start(self) -> int: ...
    @property
    def end(self) -> int: ...


class Explained(Placed, Protocol):
    @property
    def meaning(self) -> str | None: ...


@dataclass(frozen=True, slots=True)
class Label:
    start: int
    end: int
    grades: tuple[int, ...]
    """From each labelling pass, with 0 where one did not mark it."""
    required: bool
    meaning: str = ""
    form: str = ""

    @property
    def grade(self) -> int:
        return max(self.grades)


MATCHING = 0.4


def overlaps(a: Placed, b: Placed) -> bool:
    return dice((a.start, a.end), (b.start, b.end)) >= MATCHING


def measure(pairs: Iterable[tuple[Sequence[Label], Sequence[Explained]]]) -> dict[str, float]:
    """A flag is a hit if it matches a grade 2 label, easy if a grade 1 label, and otherwise wrong.

    A label is credited once. Easy flags neither help nor hurt precision. Recall is over required labels, and
    `covered` is the same over the labels of either grade that every pass marked.
    """
    total = hits = easy = explained = required = found = agreed = covered = 0
    for labels, flags in pairs:
        unclaimed = list(labels)
        for flag in flags:
            if label := next((label for label in unclaimed if overlaps(flag, label)), None):
                unclaimed.remove(label)
                hits += label.grade == 2
                easy += label.grade != 2
                explained += label.grade == 2 and bool(flag.meaning)
        total += len(flags)
        required += sum(label.required for label in labels)
        found += sum(label.required and any(overlaps(flag, label) for flag in flags) for label in labels)
        marked = [label for label in labels if min(label.grades)]
        agreed += len(marked)
        covered += sum(any(overlaps(flag, label) for flag in flags) for label in marked)
    precision, recall = hits / max(total - easy, 1), found / max(required, 1)
    return {
        "flags": total,
        "precision": round(precision, 3),
        "recall": round(recall, 3),
        "f1": round(2 * precision * recall / (precision + recall or 1), 3),
        "covered": round(covered / max(agreed, 1), 3),
        "wrong": round((total - hits - easy) / max(total, 1), 3),
        "easy": round(easy / max(total, 1), 3),
        "explained": round(explained / max(hits, 1), 3),
    }


def measure_sensitive(pairs: Iterable[tuple[bool | None, bool]]) -> dict[str, float]:
    """From (labelled, judged): the shares of sensitive and of other messages that the bot keeps away from."""
    judged: dict[bool | None, list[bool]] = {True: [], False: [], None: []}
    for labelled, verdict in pairs:
        judged[labelled].append(verdict)
    shares = {"sensitive_recall": judged[True], "sensitive_false": judged[False]}
    return {name: round(sum(own) / len(own), 3) for name, own in shares.items() if own}
