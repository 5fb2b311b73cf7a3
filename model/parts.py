"""A model folder, loaded onto a device. Each part is read when a method first needs it."""

from functools import cached_property
from pathlib import Path

import numpy as np
import safetensors.numpy
import safetensors.torch
import torch

from nativelike.model.cd.engine import Engine
from nativelike.model.cd.search import TrainedSearch
from nativelike.model.classifier import Classifier
from nativelike.model.errors import NativelikeError
from nativelike.model.glossary import Glossary
from nativelike.model.ranking.candidates import Gatherer
from nativelike.model.ranking.context import ContextReader
from nativelike.model.ranking.evidence import Evidence
from nativelike.model.ranking.perceptron import Perceptron
from nativelike.model.ranking.prior import Prior
from nativelike.model.text.vocabulary import Vocabulary


def choose_device(name: str) -> torch.device:
    """`auto` is a CUDA GPU if there is one, and otherwise the CPU."""
    if name == "auto":
        name = "cuda" if torch.cuda.is_available() else "cpu"
    kind, _, number = name.partition(":")
    if kind not in ("cpu", "cuda") or not (number or "0").isdecimal():
        raise NativelikeError(f"unknown device {name!r}; use auto, cpu, cuda or cuda:N")
    if kind == "cuda" and int(number or 0) >= torch.cuda.device_count():
        raise NativelikeError(f"device {name} is not available: torch sees {torch.cuda.device_count()} GPUs")
    return torch.device(name)


class Parts:
    def __init__(self, folder: Path, device: torch.device) -> None:
        self.folder, self.device = folder, device
        self.vocabulary = Vocabulary(folder)

    def tensors(self, name: str) -> dict[str, torch.Tensor]:
        return safetensors.torch.load_file(self.folder / f"{name}.safetensors")

    @cached_property
    def glossary(self) -> Glossary:
        return Glossary.load(self.folder)

    @cached_property
    def classifier(self) -> Engine:
        return Engine(Classifier.from_tensors(self.tensors("classifier")).to(self.device))

    @cached_property
    def search(self) -> TrainedSearch:
        return TrainedSearch(self.tensors("spans"), self.device)

    @cached_property
    def gatherer(self) -> Gatherer:
        reader = ContextReader.from_tensors(self.tensors("context")).to(self.device)
        reader.encoder.pack()
        return Gatherer(self.glossary, self.vocabulary, self.search, reader)

    @cached_property
    def prior(self) -> Prior:
        arrays = self._ranker_arrays
        return Prior(
            self.glossary, self.vocabulary, Evidence.from_arrays(arrays), Perceptron.from_arrays(arrays, "prior")
        )

    @cached_property
    def ranker(self) -> Perceptron:
        return Perceptron.from_arrays(self._ranker_arrays, "ranker")

    @cached_property
    def _ranker_arrays(self) -> dict[str, np.ndarray]:
        return safetensors.numpy.load_file(self.folder / "ranker.safetensors")
