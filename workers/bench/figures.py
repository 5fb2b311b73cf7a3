"""What a run measures. `dataclasses.asdict(Figures)` is the JSON that `bench` writes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

FORMAT = 1
TUNED = "Tuned"


@dataclass(frozen=True)
class Rate:
    """Sentences a second, over the repeats; for a reader, word pieces."""

    median: float
    lowest: float
    highest: float


@dataclass(frozen=True)
class Setup:
    processor: str
    cores: int
    device: str
    path: str
    fell_back: bool
    torch: str
    model: str
    batch_size: int
    quick: bool
    file: str
    comments: int
    sentences_per_comment: float
    pieces_per_sentence: float
    reader: str = ""
    """The context reader's path."""
    preparers: int = 0


@dataclass(frozen=True)
class Search:
    """On sentences of 20 tokens."""

    rates: Mapping[str, Rate]
    limits: Mapping[str, float]
    """The rate if nothing but a row's matrix products took time."""
    multiply_adds_per_second: float
    difference: float
    """The greatest between a tuned score and the reference's."""
    rounded_multiply_adds_per_second: float = 0.0
    """In int16, where that is used; otherwise the same."""


@dataclass(frozen=True)
class Pipeline:
    rate: Rate
    bare: Rate
    """The baseline, timed in turn with it."""
    stages: Mapping[str, float]
    """Milliseconds a sentence."""
    limit: float | None = None
    """The rate if nothing but the matrix products took time."""


@dataclass(frozen=True)
class Reading:
    rate: Rate
    error: float
    """The root mean square, from float32, of the log-odds that a piece is hard."""


@dataclass(frozen=True)
class Agreement:
    comments: int
    flags: int
    """Raised by either path."""
    same: int


@dataclass(frozen=True)
class Worker:
    in_process: Rate
    one: Rate
    two: Rate
    offered: float
    """Comments a second, while latency was measured."""
    latency_samples: int
    latency_ms: Mapping[str, float]
    peak_megabytes: float | None
    """With its preparers. Only Linux tells."""
    stolen: float = 0.0
    """The share of a core that a virtual machine's host withheld while latency was measured."""
    requests: int = 0
    request_ms: Mapping[str, float] = field(default_factory=dict)
    """Of a reader's requests, while the queue is full."""


@dataclass(frozen=True)
class Storage:
    comments: int
    flagged_share: float
    bytes_per_comment: float
    comments_per_second: float
    """For each second of Redis's processor time."""
    flags: int
    """The flagged comments that a page had to pass over."""
    page_ms: Mapping[str, float]
    glossary_builds: int
    reloads: int


@dataclass(frozen=True)
class Figures:
    setup: Setup
    search: Search
    pipelines: Mapping[str, Pipeline]
    agreement: Mapping[str, Agreement]
    worker: Worker | None
    scan_seconds: float
    notes: Sequence[str]
    storage: Storage | None = None
    readers: Mapping[str, Reading] = field(default_factory=dict)
    awkward_characters: int = 0
    awkward: Mapping[str, float] = field(default_factory=dict)
    """The time of each kind of text, as a multiple of ordinary text's."""
    installed_megabytes: Mapping[str, float] = field(default_factory=dict)
    """With the extras of the `image`, and with `all`."""
    format: int = FORMAT
