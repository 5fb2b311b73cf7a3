"""A model folder, loaded onto a device. Each part is read when a method first needs it."""

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import safetensors.numpy

from nativelike.model.cd.engine import Engine
from nativelike.model.cd.search import TrainedSearch
from nativelike.model.device import Device, Weights
from nativelike.model.glossary import Glossary
from nativelike.model.ranking.candidates import Gatherer
from nativelike.model.ranking.evidence import Evidence
from nativelike.model.ranking.perceptron import Perceptron
from nativelike.model.ranking.prior import Prior
from nativelike.model.ranking.reader import ReaderEngine
from nativelike.model.switch import Meter
from nativelike.model.text.vocabulary import Vocabulary

if TYPE_CHECKING:
    import torch


class Parts:
    def __init__(self, folder: Path, device: "Device | torch.device") -> None:
        self.folder, self._device = folder, device if isinstance(device, Device) else Device(str(device))
        self.vocabulary = Vocabulary(folder)
        self.meter = Meter()

    @property
    def device(self) -> "torch.device":
        """Imports torch."""
        return self._device.chosen

    @cached_property
    def glossary(self) -> Glossary:
        return Glossary.load(self.folder)

    @cached_property
    def classifier(self) -> Engine:
        return Engine(self._weights("classifier"), meter=self.meter)

    @cached_property
    def search(self) -> TrainedSearch:
        return TrainedSearch(self._weights("spans"), self.meter)

    @cached_property
    def reader(self) -> ReaderEngine:
        return ReaderEngine(self._weights("context"), meter=self.meter)

    @cached_property
    def gatherer(self) -> Gatherer:
        return Gatherer(self.glossary, self.vocabulary, self.search, self.reader, self.classifier)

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
        return self._weights("ranker").arrays

    def _weights(self, name: str) -> Weights:
        return Weights(safetensors.numpy.load_file(self.folder / f"{name}.safetensors"), self._device)
