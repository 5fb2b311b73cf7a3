"""Plain meanings as vectors, so that two wordings of one sense are close. Only training embeds them."""

from collections.abc import Iterable, Sequence

import numpy as np
import torch
from rich.progress import track
from scipy.sparse import csr_array
from sklearn.linear_model import Ridge
from torch import Tensor
from torch.nn import functional

from nativelike.model.ranking.meanings import meaning_pieces
from nativelike.model.text.vocabulary import Vocabulary
from nativelike.model.training.loop import Run
from nativelike.model.training.pretrained import load_pretrained, load_tokenizer

LENGTH = 128


class Meanings:
    """A sentence encoder's vectors. Those that it has worked out are kept among the checkpoints."""

    def __init__(self, name: str, run: Run) -> None:
        self._name, self._run, self._path = name, run, run.checkpoints / "meanings.pt"
        self._known: dict[str, np.ndarray] = {}
        if self._path.exists():
            texts, vectors = torch.load(self._path, weights_only=True)
            self._known = dict(zip(texts, vectors.numpy(), strict=True))

    def whole(self, texts: Sequence[str]) -> Tensor:
        """A unit vector for each text."""
        if fresh := sorted(set(texts) - self._known.keys(), key=lambda text: (len(text), text)):
            self._known |= zip(fresh, self._embed(fresh), strict=True)
            part = self._path.with_suffix(".part")
            torch.save((list(self._known), torch.from_numpy(np.stack(list(self._known.values())))), part)
            part.replace(self._path)
        return torch.from_numpy(np.stack([self._known[text] for text in texts])).float()

    def basis(self, texts: Iterable[str]) -> Tensor:
        """The mean of these meanings, and then the directions in which they differ most."""
        vectors = self.whole(sorted(set(texts)) or [""])
        mean = vectors.mean(0, keepdim=True)
        _, directions = torch.linalg.eigh((vectors - mean).T @ (vectors - mean))
        return torch.cat([mean, directions.T.flip(0)[:LENGTH]])

    def short(self, texts: Sequence[str], basis: Tensor) -> Tensor:
        return functional.normalize((self.whole(texts) - basis[0]) @ basis[1:].T, dim=1)

    def table(self, texts: Iterable[str], basis: Tensor, vocabulary: Vocabulary) -> np.ndarray:
        """A vector for each word piece, such that the sum of a meaning's pieces points as its short vector does."""
        distinct = [text for text in sorted(set(texts)) if meaning_pieces(text, vocabulary)]
        pieces = [meaning_pieces(text, vocabulary) for text in distinct]
        rows = np.repeat(np.arange(len(pieces)), list(map(len, pieces)))
        weights = np.repeat([len(own) ** -0.5 for own in pieces], list(map(len, pieces)))
        bags = csr_array((weights, (rows, np.concatenate(pieces))), (len(pieces), vocabulary.size), np.float32)
        ridge = Ridge(0.3, fit_intercept=False, solver="sparse_cg", tol=1e-3)
        return ridge.fit(bags, self.short(distinct, basis).numpy()).coef_.T.astype(np.float32)

    @torch.no_grad()
    def _embed(self, texts: Sequence[str]) -> np.ndarray:
        model, tokenizer = load_pretrained(self._name).to(self._run.device), load_tokenizer(self._name)
        vectors = []
        for first in track(range(0, len(texts), 256), "Embedding meanings"):
            batch = tokenizer(texts[first : first + 256], padding=True, truncation=True, return_tensors="pt")
            batch = batch.to(self._run.device)
            with self._run.autocast():
                states = model(**batch).last_hidden_state.float()
            vectors.append(functional.normalize((states * batch["attention_mask"][..., None]).sum(1), dim=1))
        return torch.cat(vectors).half().cpu().numpy()
