"""The context reader in NumPy. It needs no torch, and the tuned reader replaces only its arithmetic."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from itertools import chain, pairwise

import numpy as np

from nativelike.model.ranking.excerpts import NO_SENSE, Answer, Excerpt, Question, Sense

Linear = Callable[[np.ndarray], np.ndarray]
ERF = (-4.93086822e-8, 2.59795946e-6, -4.54281201e-5, -6.45912016e-5, 3.63748048e-2, 7.97869499e-1)
"""A minimax fit on [-6, 6]: erf(x / sqrt 2) is tanh of x times this polynomial in x squared. GELU is off by 1e-6."""
_LINEAR = ("query_key_value", "mix", "up", "down", "use", "meaning", "judge.0", "judge.2")


class LightReader:
    """The same sums as `ContextReader`, from its stored arrays. A batch's tokens are one matrix, with no padding."""

    name = "NumPy"

    def __init__(self, arrays: Mapping[str, np.ndarray]) -> None:
        *_, self.heads, self._layers = arrays["shape"].tolist()
        self._words = arrays["encoder.words"]
        self._linear = {
            layer: self.linear(weight.astype(np.float32), arrays[f"{layer}.bias"].astype(np.float32))
            for name, weight in arrays.items()
            if (layer := name.removesuffix(".weight")).endswith(_LINEAR)
        }
        self._small = {
            name: array.astype(np.float32)
            for name, array in arrays.items()
            if array is not self._words and name.rpartition(".")[0] not in self._linear
        }
        self._meaning = lru_cache(maxsize=4096)(self._embed)

    def answers(self, batch: Sequence[Excerpt]) -> list[Answer]:
        bounds = np.cumsum([0, *(len(excerpt.ids) for excerpt in batch)])
        questions = [question for excerpt in batch for question in excerpt.questions]
        rows = [
            np.add(q.pieces, first) for excerpt, first in zip(batch, bounds, strict=False) for q in excerpt.questions
        ]
        wanted, places = np.unique(np.concatenate(rows), return_inverse=True)
        states = self._encode(np.fromiter(chain.from_iterable(e.ids for e in batch), np.int64), bounds, wanted)[places]
        sizes = np.array([len(own) for own in rows])
        firsts = np.cumsum(sizes) - sizes
        span = np.add.reduceat(states, firsts) / sizes[:, None].astype(np.float32)
        use = _normalized(self._linear["use"](span))
        seen, similarities, senses = zip(*map(self._weigh_senses, questions, use), strict=True)
        inner = self._linear["judge.0"](np.hstack([span, states[firsts], states[firsts + sizes - 1], seen]))
        answers = self._linear["judge.2"](self.gelu(inner)).tolist()
        return [Answer(row[:3], row[3], *rest) for row, *rest in zip(answers, similarities, senses, strict=True)]

    def _encode(self, ids: np.ndarray, bounds: np.ndarray, wanted: np.ndarray) -> np.ndarray:
        def norm(name: str, x: np.ndarray, change: np.ndarray) -> np.ndarray:
            return self.norm(x, change, self._small[f"{name}.weight"], self._small[f"{name}.bias"])

        positions = np.arange(len(ids)) - np.repeat(bounds[:-1], np.diff(bounds))
        x = norm("encoder.norm", self._words[ids].astype(np.float32), self._small["encoder.positions"][positions])
        for number in range(self._layers):
            layer = f"encoder.layers.{number}."
            attended = self.attend(self._linear[layer + "query_key_value"](x), bounds)
            if number == self._layers - 1:
                x, attended = x[wanted], attended[wanted]
            x = norm(layer + "attention_norm", x, self._linear[layer + "mix"](attended))
            change = self._linear[layer + "down"](self.gelu(self._linear[layer + "up"](x)))
            x = norm(layer + "output_norm", x, change)
        return x

    def _weigh_senses(self, question: Question, use: np.ndarray) -> tuple[np.ndarray, float, int]:
        """What the judge sees of the senses; and the likeliest one's similarity, and its number."""
        senses = question.senses or (NO_SENSE,)
        meanings = np.array([self._meaning(sense) for sense in senses])
        traits = np.array([(*sense.traits, n == 0) for n, sense in enumerate(senses)], np.float32)
        similarity = 20 * meanings @ use
        weights = _softmax(similarity + 3 * traits @ self._small["sense_prior.weight"][0])
        fit, best = use * (weights @ meanings), int(weights.argmax())
        return np.hstack([100 * fit, 5 * fit.sum(), weights @ traits[:, :-1]]), float(similarity[best]), best

    def _embed(self, sense: Sense) -> np.ndarray:
        words = 10 * _normalized(self._words[list(sense.ids)].sum(0, np.float32))
        return _normalized(self._linear["meaning"](np.hstack([words, sense.traits], dtype=np.float32)[None])[0])

    def linear(self, weight: np.ndarray, bias: np.ndarray) -> Linear:
        return lambda x: x @ weight.T + bias

    def gelu(self, x: np.ndarray) -> np.ndarray:
        """May overwrite `x`."""
        near = x.clip(-6, 6)
        return x / 2 * (1 + np.tanh(near * np.polyval(np.array(ERF, np.float32), near * near)))

    def norm(self, x: np.ndarray, change: np.ndarray, weight: np.ndarray, bias: np.ndarray) -> np.ndarray:
        """Layer normalisation of `x + change`. May overwrite `change`."""
        x = x + change
        return (x - x.mean(1, keepdims=True)) / np.sqrt(x.var(1, keepdims=True) + 1e-12) * weight + bias

    def attend(self, query_key_value: np.ndarray, bounds: np.ndarray) -> np.ndarray:
        """Self-attention within each run of rows from one bound to the next."""
        attended = []
        for first, last in pairwise(bounds):
            query, key, value = (
                query_key_value[first:last].reshape(last - first, 3, self.heads, -1).transpose(1, 2, 0, 3)
            )
            weights = _softmax(query @ key.mT / query.shape[2] ** 0.5)
            attended.append((weights @ value).transpose(1, 0, 2).reshape(last - first, -1))
        return np.concatenate(attended)


def _normalized(x: np.ndarray) -> np.ndarray:
    return x / np.sqrt((x * x).sum(-1, keepdims=True)).clip(1e-12)


def _softmax(x: np.ndarray) -> np.ndarray:
    weights = np.exp(x - x.max(-1, keepdims=True))
    return weights / weights.sum(-1, keepdims=True)
