"""How predictions compare with the true labels: figures, a table and a plot."""

import io
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np


@dataclass(frozen=True)
class Confusion:
    """`counts[t, p]` documents have the true label `labels[t]` and were given `labels[p]`."""

    labels: tuple[str, ...]
    counts: np.ndarray

    @classmethod
    def of(cls, true: Sequence[str], predicted: Sequence[str]) -> Self:
        labels = tuple(sorted({*true, *predicted}))
        counts = np.zeros((len(labels), len(labels)), int)
        for truth, guess in zip(true, predicted, strict=True):
            counts[labels.index(truth), labels.index(guess)] += 1
        return cls(labels, counts)

    def figures(self) -> dict[str, Any]:
        """Shares from 0 to 1. One that would divide by zero is 0."""
        right, true, given = self.counts.diagonal(), self.counts.sum(1), self.counts.sum(0)
        shares = {"precision": right / given.clip(1), "recall": right / true.clip(1), "f1": 2 * right / (true + given)}
        return {
            "documents": int(true.sum()),
            "accuracy": round(float(right.sum() / true.sum()), 4),
            "macro_f1": round(float(shares["f1"].mean()), 4),
            "classes": {
                label: {name: round(float(each[row]), 4) for name, each in shares.items()} | {"support": int(true[row])}
                for row, label in enumerate(self.labels)
            },
            "labels": list(self.labels),
            "confusion": self.counts.tolist(),
        }

    def table(self) -> str:
        figures, width = self.figures(), max(map(len, (*self.labels, "Label")))
        lines = [f"{'Label':<{width}}  Precision  Recall      F1  Documents"]
        lines += [
            f"{label:<{width}}  {row['precision']:9.1%}  {row['recall']:6.1%}  {row['f1']:6.1%}  {row['support']:9,}"
            for label, row in figures["classes"].items()
        ]
        total = "Accuracy {accuracy:.1%} and macro F1 {macro_f1:.1%} on {documents:,} documents".format(**figures)
        return "\n".join([*lines, "", total])

    def plot(self, format: str = "png") -> bytes:
        """Cells show counts, and are shaded by their share of the row."""
        from matplotlib.figure import Figure

        side = min(3 + 0.45 * len(self.labels), 30)
        figure = Figure(figsize=(side, side), layout="constrained")
        axes = figure.subplots()
        shares = self.counts / self.counts.sum(1, keepdims=True).clip(1)
        axes.imshow(shares, cmap="Blues", vmin=0, vmax=1)
        ticks, names = range(len(self.labels)), [label[:30] for label in self.labels]
        axes.set_xticks(ticks, names, rotation=45, ha="right", rotation_mode="anchor", parse_math=False)
        axes.set_yticks(ticks, names, parse_math=False)
        axes.set(xlabel="Predicted", ylabel="True", title=f"Accuracy {self.figures()['accuracy']:.1%}")
        for row, column in np.argwhere(self.counts):
            colour = "white" if shares[row, column] > 0.55 else "black"
            axes.text(column, row, str(self.counts[row, column]), ha="center", va="center", color=colour, size=9)
        image = io.BytesIO()
        figure.savefig(image, format=format, dpi=120)
        return image.getvalue()
