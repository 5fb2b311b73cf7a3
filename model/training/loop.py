"""The optimisation loop that every network shares: seeded, with a progress bar, checkpoints and resume."""

import random
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import torch
from rich.progress import MofNCompleteColumn, Progress, TextColumn
from torch import Tensor, nn

T = TypeVar("T")
CHECKPOINT_SECONDS = 120


@dataclass(frozen=True)
class Run:
    """Where and how one training runs."""

    checkpoints: Path
    device: torch.device
    seed: int

    def autocast(self) -> torch.autocast:
        """bfloat16 where the hardware has it; emulated, it is slower than float32."""
        fast = torch.cuda.is_bf16_supported() if self.device.type == "cuda" else torch.cpu._is_avx512_bf16_supported()
        return torch.autocast(self.device.type, torch.bfloat16, enabled=fast)


def batches_by_length(items: Sequence[T], length: Callable[[T], int], size: int, rng: random.Random) -> list[list[T]]:
    """Shuffled batches whose items are about equally long, so that little is padding."""
    ordered = sorted(items, key=lambda item: length(item) + 2 * rng.random())
    batches = [ordered[first : first + size] for first in range(0, len(ordered), size)]
    return rng.sample(batches, len(batches))


def warm_then_decay(progress: float) -> float:
    return min(progress / 0.03 + 0.01, 1.0, 2 * (1 - progress))


@contextmanager
def _without_denormals() -> Iterator[None]:
    """They appear once the loss is small, and slow a CPU several times over. The switch affects all arithmetic."""
    torch.set_flush_denormal(True)
    try:
        yield
    finally:
        torch.set_flush_denormal(False)


@_without_denormals()
def fit(
    name: str,
    network: nn.Module,
    optimizer: torch.optim.Optimizer,
    loss_at: Callable[[int], Tensor],
    steps: int,
    run: Run,
    schedule: Callable[[float], float] = warm_then_decay,
) -> None:
    """Minimise `loss_at(step)`. If that depends only on the step, a resumed run ends where an unbroken one would."""
    path = run.checkpoints / f"{name}.pt"
    rates = [group["lr"] for group in optimizer.param_groups]
    done = 0
    if path.exists():
        saved = torch.load(path, map_location=run.device, weights_only=True)
        network.load_state_dict(saved["network"])
        optimizer.load_state_dict(saved["optimizer"])
        done = saved["step"]

    network.train()
    saved_at, average = time.monotonic(), None
    with Progress(*Progress.get_default_columns(), MofNCompleteColumn(), TextColumn("{task.fields[loss]}")) as bar:
        task = bar.add_task(f"Training {name}", total=steps, completed=done, loss="")
        for step in range(done, steps):
            torch.manual_seed(run.seed * 1_000_003 + step)
            for group, rate in zip(optimizer.param_groups, rates, strict=True):
                group["lr"] = rate * schedule(step / steps)
            loss = loss_at(step)
            optimizer.zero_grad()
            loss.backward()
            nn.utils.clip_grad_norm_(network.parameters(), 1.0)
            optimizer.step()
            average = loss.item() if average is None else 0.99 * average + 0.01 * loss.item()
            bar.update(task, advance=1, loss=f"loss {average:.4f}")
            if step + 1 == steps or time.monotonic() - saved_at > CHECKPOINT_SECONDS:
                state = {"network": network.state_dict(), "optimizer": optimizer.state_dict(), "step": step + 1}
                torch.save(state, path.with_suffix(".part"))
                path.with_suffix(".part").replace(path)
                saved_at = time.monotonic()
                if not bar.console.is_terminal:
                    print(f"{name}: step {step + 1} of {steps}, loss {average:.4f}", flush=True)
    network.eval()
