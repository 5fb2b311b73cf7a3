"""Cutting a batch into parts for the tuned kernels, and running the parts side by side."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise, starmap
from typing import Any, TypeVar

import numpy as np
import torch

T = TypeVar("T")


def equal_parts(shares: np.ndarray) -> Iterator[slice]:
    """Runs of items of about equal size, given the share of a part's room that each item takes."""
    total = shares.sum()
    if total <= 1:
        return iter([slice(0, len(shares))])
    part = ((np.cumsum(shares) - shares) * (np.ceil(total) / total)).astype(np.int64)
    return (slice(*bounds) for bounds in pairwise(np.flatnonzero(np.diff(part, prepend=-1, append=-1)).tolist()))


def on_threads(kernel: Callable[..., T], parts: Sequence[tuple[Any, ...]]) -> Iterator[T]:
    """On as many threads as torch may use. The kernel must call no torch operation: each would start yet more."""
    threads = min(torch.get_num_threads(), len(parts))
    if threads == 1:
        yield from starmap(kernel, parts)
        return
    with ThreadPoolExecutor(threads) as pool:
        yield from pool.map(lambda part: kernel(*part), parts)
