"""A model folder, loaded onto a device. Each part is read when a method first needs it."""

from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import safetensors.numpy

from nativelike.model.cd.engine import Engine
from nativelike.model.cd.search import TrainedSearch
from nativelike.model.compute.device import Device, Weights
from nativelike.model.compute.switch import Meter
from nativelike.model.glossary import Glossary
from nativelike.model.manifest import TAGGER, Manifest
from nativelike.model.ranking.evidence import Evidence
from nativelike.model.ranking.excerpts import Excerpts, with_bare_states
from nativelike.model.ranking.meanings import MeaningVectors
from nativelike.model.ranking.perceptron import Perceptron
from nativelike.model.ranking.prior import Prior
from nativelike.model.ranking.searching import CD_FEATURES
from nativelike.model.ranking.senses import SenseChooser
from nativelike.model.ranking.tagging import Gatherer, Tagging
from nativelike.model.reading.engine import ReaderEngine
from nativelike.model.reading.pieces import Splitter
from nativelike.model.reading.stored import SCALE, Stored
from nativelike.model.scanning.preparing import Preparer
from nativelike.model.text.vocabulary import Vocabulary

if TYPE_CHECKING:
    import torch


class Parts:
    def __init__(self, manifest: Manifest, device: "Device | torch.device") -> None:
        self.manifest, self.folder = manifest, manifest.folder
        self._device = device if isinstance(device, Device) else Device(str(device))
        self.vocabulary = Vocabulary(self.folder)
        self.meter = Meter()
        self.tags = manifest.reader.heads == TAGGER

    @property
    def device(self) -> "torch.device":
        """Imports torch."""
        return self._device.chosen

    @cached_property
    def glossary(self) -> Glossary:
        return Glossary.load(self.folder)

    @cached_property
    def classifier(self) -> Engine:
        return Engine(self.bilstm("classifier"), meter=self.meter)

    @cached_property
    def search(self) -> TrainedSearch:
        return TrainedSearch(self.bilstm("spans"), self.meter)

    @cached_property
    def reader(self) -> ReaderEngine:
        files = self.manifest.reader
        arrays = self._arrays(*files.weights)
        stored = Stored(files.shape, arrays if self.tags else with_bare_states(arrays), files.config)
        return ReaderEngine(stored, self._device, meter=self.meter)

    @cached_property
    def splitter(self) -> Splitter:
        return Splitter(self.folder / self.manifest.reader.tokenizer)

    @cached_property
    def preparer(self) -> Preparer:
        evidence = Evidence.from_arrays(self._ranker_arrays)
        prior = Prior(self.glossary, self.vocabulary, evidence, self._network("prior"))
        return Preparer(prior, self.splitter if self.tags else None)

    @cached_property
    def gatherer(self) -> Gatherer:
        return Gatherer(self.glossary, self.vocabulary, MeaningVectors(self.reader.stored, self.vocabulary))

    @cached_property
    def context(self) -> Tagging | Excerpts:
        if not self.tags:
            return Excerpts(self.reader, self.glossary, self.vocabulary)
        evidence = Evidence.from_arrays(self._ranker_arrays, "sense_evidence")
        chooser = SenseChooser(self.glossary, evidence, self._network("senses"))
        return Tagging(self.reader, self.gatherer, chooser, self.manifest.levels)

    @cached_property
    def ranker(self) -> Perceptron:
        return self._network("ranker")

    @property
    def weighs_cd(self) -> bool:
        """The ranker takes the CD search and the classifier into account."""
        return not set(CD_FEATURES).isdisjoint(self.ranker.names)

    def bilstm(self, name: str) -> Weights:
        arrays = self._arrays(f"{name}.safetensors")
        if (scale := arrays.pop("embeddings" + SCALE, None)) is not None:
            arrays["embeddings"] = arrays["embeddings"] * scale[:, None]
        return Weights(arrays, self._device)

    def _network(self, name: str) -> Perceptron:
        return Perceptron.from_arrays(self._ranker_arrays, name, self.manifest.features[name])

    @cached_property
    def _ranker_arrays(self) -> dict[str, np.ndarray]:
        return self._arrays("ranker.safetensors")

    def _arrays(self, *files: str) -> dict[str, np.ndarray]:
        return {name: a for file in files for name, a in safetensors.numpy.load_file(self.folder / file).items()}
