"""The `context` stage: the reader, from a pretrained encoder, in rounds."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor

from nativelike.model.reading.network import Network
from nativelike.model.reading.pieces import Splitter
from nativelike.model.training.labels import Labelled
from nativelike.model.training.lessons import build_lessons
from nativelike.model.training.loop import Run
from nativelike.model.training.meanings import Meanings
from nativelike.model.training.pretrained import MINILM, ROBERTA, load_tokenizer
from nativelike.model.training.reader import Round, new_network, train_round
from nativelike.model.training.teacher import taught_lessons


@dataclass(frozen=True)
class ReaderSettings:
    encoder: str = ROBERTA
    layers: int | None = 10
    """Only so many of the encoder's lowest layers are kept."""
    epochs: float = 1
    meanings: str = MINILM
    teacher: Path | None = None


def train_reader(
    rounds: Sequence[Sequence[Labelled]], unlabelled: Sequence[str], settings: ReaderSettings, run: Run
) -> tuple[Network, Tensor]:
    """The network, and the basis of its meanings. A teacher labels `unlabelled` for the last round.

    A round's checkpoint is named for all that led to it.
    """
    tokenizer = run.checkpoints / "tokenizer.json"
    load_tokenizer(settings.encoder).backend_tokenizer.save(str(tokenizer), pretty=False)
    splitter, meanings = Splitter(tokenizer), Meanings(settings.meanings, run)
    basis = meanings.basis(label.meaning for row in rounds[0] for label in row.labels)
    network = new_network(settings.encoder, settings.layers, len(basis) - 1, run.seed).to(run.device)
    history = hashlib.sha256(ascii((settings.encoder, settings.layers, settings.meanings, run.seed)).encode())
    for number, rows in enumerate(rounds, 1):
        last = number == len(rounds)
        epochs = settings.epochs if last else 1
        history.update(ascii((rows, (settings, unlabelled) if last else None)).encode())
        name = f"context-{number}-{history.hexdigest()[:8]}"
        if (done := run.checkpoints / f"{name}.done").exists():
            weights, basis = torch.load(done, weights_only=True)
            network.load_state_dict(weights)
            continue
        known = {row.text for earlier in rounds[:-1] for row in earlier} if last else set()
        lessons = build_lessons(rows, splitter, known)
        if last and settings.teacher:
            lessons += taught_lessons(settings.teacher, unlabelled, splitter, run)
        train_round(network, Round(name, lessons, epochs, last), meanings, basis, run)
        torch.save((network.state_dict(), basis), done.with_suffix(".part"))
        done.with_suffix(".part").replace(done)
        done.with_suffix(".pt").unlink()
    return network.eval(), basis
