"""How much an operator's language model adds to Explain, on labelled messages."""

import statistics
import time
from collections.abc import Sequence

from nativelike.model import Result
from nativelike.model.results import Markup
from nativelike.model.training.evaluation import Label, measure
from nativelike.model.training.labels import Labelled
from nativelike.workers.answers.explainer import Explainer, ExplainerError, merged
from nativelike.workers.answers.records import Gloss
from nativelike.workers.answers.reference import Reference
from nativelike.workers.settings import Settings

FAILURES_AT_FIRST = 5


def measure_explainer(settings: Settings, rows: Sequence[Labelled], results: Sequence[Result]) -> dict[str, float]:
    """`measure`'s figures for the answers that readers would get. They judge the spans, and not the meanings."""
    explainer, reference = Explainer(settings), Reference(settings.model)
    answers: list[tuple[Sequence[Label], list[Gloss]]] = []
    seconds, failed = [], 0
    for row, result in zip(rows, results, strict=True):
        # Unlike in an answer, each use of an expression counts.
        glosses = [gloss for flag in result.flags for gloss in reference.glosses([flag])]
        started = time.perf_counter()
        try:
            glosses = merged(row.text, glosses, explainer.explain(row.text, Markup.REDDIT, glosses, None), reference)
        except ExplainerError as error:
            if (failed := failed + 1) == len(answers) + 1 == min(FAILURES_AT_FIRST, len(rows)):
                raise ExplainerError(f"the explainer answered none of the first {failed} messages: {error}") from None
        seconds.append(time.perf_counter() - started)
        answers.append((row.labels, glosses))
    return measure(answers) | {"failed": failed, "median_seconds": round(statistics.median(seconds), 2)}
