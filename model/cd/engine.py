"""Runs one classifier on one device: its plain pass, and the CD scores of spans."""

from collections.abc import Iterator, Sequence

import numpy as np
import torch

from nativelike.model.cd import batched
from nativelike.model.classifier import NATIVE, Classifier

Sentences = Sequence[Sequence[int]]


class Engine:
    def __init__(self, network: Classifier) -> None:
        self.network = network
        self.fell_back = False
        """The tuned path failed its check against the eager one, and is not in use."""

    def warm_up(self) -> None:
        """Get ready for a long run."""
        self.scores([[0, 1]], np.array([[0, 0, 1]]))

    @torch.inference_mode()
    def states(self, sentences: Sentences) -> torch.Tensor:
        """The BiLSTM's output, with a row for each token, sentence after sentence."""
        lengths = torch.tensor([len(ids) for ids in sentences])
        padded = self.network.states(sentences)
        return padded[torch.arange(padded.shape[1]) < lengths[:, None]]

    @torch.inference_mode()
    def outputs(self, sentences: Sentences) -> np.ndarray:
        """y for each sentence."""
        return self.network(sentences).cpu().numpy()

    @torch.inference_mode()
    def scores(self, sentences: Sentences, spans: np.ndarray) -> np.ndarray:
        """beta of y_native for each row (sentence, start, end) of `spans`, which must be ordered by sentence."""
        parts = [batched.decompose(self.network, *part)[0][:, NATIVE].cpu().numpy() for part in _parts(sentences, spans)]
        return np.concatenate(parts) if parts else np.empty(0, np.float32)


def _parts(sentences: Sentences, spans: np.ndarray, rows: int = 512) -> Iterator[tuple[Sentences, np.ndarray]]:
    """Few enough spans at a time to stay in the processor's cache, with only the sentences that they need."""
    for first in range(0, len(spans), rows):
        part = spans[first : first + rows].copy()
        needed, part[:, 0] = np.unique(part[:, 0], return_inverse=True)
        yield [sentences[s] for s in needed], part
