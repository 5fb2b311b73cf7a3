"""The figures as a picture."""

from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from nativelike.workers.bench.figures import Figures, Worker
from nativelike.workers.bench.tables import SEARCH_ROWS

BLUE, GREY = "#2b6cb0", "#a0aec0"


def plot(figures: Figures, path: Path) -> None:
    panels = 3 if figures.worker else 2
    figure = Figure(figsize=(5 * panels, 4), layout="constrained")
    figure.suptitle(f"{figures.setup.processor}; device: {figures.setup.device}; {figures.setup.path}")
    axes = figure.subplots(1, panels)
    _search(axes[0], figures)
    _stages(axes[1], figures)
    if figures.worker:
        _latency(axes[2], figures.worker)
    for own in axes:
        own.spines[["top", "right"]].set_visible(False)
    figure.savefig(path, dpi=110)


def _search(axes: Axes, figures: Figures) -> None:
    rates = figures.search.rates
    costs = [rates["bare"].median / rates[name].median for name in SEARCH_ROWS]
    colours = [BLUE if name.startswith("tuned") else GREY for name in SEARCH_ROWS]
    bars = axes.barh(list(SEARCH_ROWS.values()), costs, color=colours, log=True)
    axes.bar_label(bars, [f"{cost:,.0f}" if cost >= 10 else f"{cost:.2g}" for cost in costs], padding=3)
    axes.set(
        title="A sentence of 20 tokens", xlabel="Cost in bare forward passes", xlim=(min(costs) / 2, 5 * max(costs))
    )
    axes.invert_yaxis()


def _stages(axes: Axes, figures: Figures) -> None:
    columns = [pipeline.stages for pipeline in figures.pipelines.values()]
    bottom = np.zeros(len(columns))
    for stage in dict.fromkeys(stage for column in columns for stage in column):
        heights = [column.get(stage, 0) for column in columns]
        axes.bar(list(figures.pipelines), heights, bottom=bottom, label=stage)
        bottom += heights
    axes.set(title="Each method's stages", ylabel="Milliseconds a sentence", ylim=(0, 1.05 * bottom.max()))
    axes.legend(frameon=False, reverse=True, loc="upper left", bbox_to_anchor=(1, 1))


def _latency(axes: Axes, worker: Worker) -> None:
    axes.bar_label(axes.bar(list(worker.latency_ms), list(worker.latency_ms.values()), color=BLUE), fmt="%.0f")
    axes.set(title=f"One worker at {worker.offered:,.0f} comments a second", ylabel="Latency, milliseconds")
