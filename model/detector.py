"""Texts in, flags out."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from nativelike.model.cd.search import span_scores
from nativelike.model.compute.device import Device
from nativelike.model.compute.switch import Switch
from nativelike.model.compute.timing import Stopwatch
from nativelike.model.errors import NativelikeError, TextTooLongError
from nativelike.model.glossary import Glossary
from nativelike.model.glossary.community import Community
from nativelike.model.manifest import Levels, Manifest
from nativelike.model.results import LABELS, MAX_CHARACTERS, Level, Markup, Method, Result, Sentence, WordScore
from nativelike.model.scanning import cache as caching
from nativelike.model.scanning.feeder import Feeder
from nativelike.model.scanning.flagging import to_flags
from nativelike.model.scanning.methods import find
from nativelike.model.scanning.parts import Parts
from nativelike.model.scanning.preparing import WARM_UP
from nativelike.model.scanning.windows import Found, Window, Words
from nativelike.model.text.passages import Passage, to_passages
from nativelike.model.text.sensitive import has_sensitive_phrase
from nativelike.model.text.sentences import Tokens, is_word

if TYPE_CHECKING:
    import torch

LONG_SCAN = 100_000
"""Characters. So much text repays the loading of torch and the tuned kernels."""


class Detector:
    """Not safe to share between threads."""

    def __init__(self, manifest: Manifest, device: "Device | torch.device", preparers: int | None = 0) -> None:
        self.manifest = manifest
        self.version = manifest.version
        self.parts = Parts(manifest, device)
        self.feeder = Feeder(self.parts, preparers)

    @classmethod
    def load(
        cls, path: Path | str | None = None, device: str = "auto", threads: int | None = None, preparers: int | None = 0
    ) -> "Detector":
        """The shipped model, or the one in the folder `path`. `threads` holds for the whole process.

        `preparers` are processes that prepare text while this one scores; None means two on a GPU and none on a CPU.
        As with any use of `multiprocessing`, the main module must then be safe to import.
        """
        manifest = Manifest.read(path)
        manifest.verify()
        return cls(manifest, Device(device, threads), preparers)

    @property
    def device(self) -> str:
        return str(self.parts.device)

    @property
    def engines(self) -> tuple[Switch, ...]:
        """Those of the classifier, the trained search and the reader."""
        return self.parts.classifier, self.parts.search.engine, self.parts.reader

    def warm_up(self) -> None:
        """Load every part and switch to the tuned kernels now, so that no later scan has to wait."""
        for engine in self.engines:
            engine.warm_up()
        self.scan([WARM_UP])
        self.feeder.warm_up()

    def expect(self, characters: int) -> None:
        """Say how much text is coming, so that a long scan uses the tuned kernels from its start, as a worker does."""
        if characters >= LONG_SCAN:
            self.parts.meter.fill()

    @property
    def fell_back(self) -> bool:
        """A tuned kernel failed its check, and the slower eager path is in use."""
        return any(engine.fell_back for engine in self.engines)

    def scan(
        self,
        texts: Sequence[str],
        *,
        method: Method | str = Method.DEFAULT,
        strict: bool = False,
        asked: bool = False,
        markups: Sequence[Markup] | None = None,
        communities: Sequence[Community | None] | None = None,
        cache: caching.Cache | None = None,
        explain: bool = False,
        on_stage: Callable[[str, float], None] | None = None,
        sentences: bool = True,
        pause: Callable[[], None] | None = None,
        pause_after: int = 150,
    ) -> list[Result]:
        """A result for each text. `markups` and `communities` have an item for each text too.

        `strict` gives only the surest flags, and `asked` what a reader who asked would want: both grades.
        With a `cache`, or with `sentences=False`, results have no `sentences`, which is faster. `on_stage` is told each
        stage's name and seconds. `pause` is called after about every `pause_after` tokens, and may itself scan.
        """
        if isinstance(texts, str):
            raise TypeError("scan takes a list of texts")
        texts, method = list(texts), Method(method)
        levels, level = self._level(method, strict=strict, asked=asked)
        for number, text in enumerate(texts, 1):
            if len(text) > MAX_CHARACTERS:
                raise TextTooLongError(f"text {number} has {len(text):,} characters; the limit is {MAX_CHARACTERS:,}")
        self.expect(sum(map(len, texts)))
        watch = Stopwatch()
        classify = sentences and cache is None
        split = self.feeder.sentences(list(zip(texts, markups or [Markup.REDDIT] * len(texts), strict=True)), watch)
        with watch("text"):
            passages = list(map(to_passages, texts, split))
            distinct = list(dict.fromkeys(passage for own in passages for passage, _ in own))

        kind = level if asked else method
        keys = {} if cache is None else {p: caching.cache_key(self.version, kind, p) for p in distinct}
        found: dict[Passage, Found] = {}
        if cache is not None and keys:
            with watch("cache"):
                cached = zip(keys, cache.get_many(list(keys.values())), strict=True)
                found = {passage: caching.decode(value) for passage, value in cached if value is not None}
        fresh = sorted((passage for passage in distinct if passage not in found), key=lambda p: len(p.written))
        outputs: dict[Words, np.ndarray] = {}
        for number, part in enumerate(self.feeder.passes(fresh, method, watch, pause_after if pause else None)):
            if pause and number:
                pause()
            more, classified = find(self.parts, part, method, watch, classify=classify, thorough=asked)
            found |= more
            outputs |= classified
        if cache is not None and fresh:
            with watch("cache"):
                cache.put_many({keys[passage]: caching.encode(found[passage]) for passage in fresh})

        results = []
        glossary = self.parts.glossary if method is Method.DEFAULT else Glossary(())
        with watch("flags"):
            for text, whole, own, community in zip(
                texts, split, passages, communities or [None] * len(texts), strict=True
            ):
                findings = [(tokens, found[passage].findings) for passage, tokens in own]
                results.append(
                    Result(
                        to_flags(text, findings, glossary, levels, level, community),
                        tuple(_classified(sentence, outputs) for sentence in whole) if classify else (),
                        self._heat([w for sentence in whole for w in sentence.windows()], method) if explain else (),
                        any(found[passage].sensitive for passage, _ in own) or has_sensitive_phrase(text),
                    )
                )
        if on_stage:
            for stage, seconds in watch.seconds.items():
                on_stage(stage, seconds)
        return results

    def _level(self, method: Method, *, strict: bool, asked: bool) -> tuple[Levels, Level]:
        if strict and asked:
            raise NativelikeError("strict and asked are opposite levels; choose one")
        if asked and method is not Method.DEFAULT:
            raise NativelikeError(f"the {method} method gives no meanings, so it has no level for a reader who asked")
        level = Level.STRICT if strict else Level.ASKED if asked else Level.DEFAULT
        if method is Method.PAPER:
            if strict:
                raise NativelikeError("the paper's rule has one fixed threshold, so it has no strict level")
            return Levels(0, 0), level
        return self.manifest.cd_levels if method is Method.CD else self.manifest.levels, level

    def _heat(self, own: Sequence[Tokens], method: Method) -> tuple[WordScore, ...]:
        windows = [Window(window.tokens, self.parts.vocabulary.encode(window.tokens)) for window in own]
        words = [[(i, i + 1) for i, token in enumerate(window.tokens) if is_word(token)] for window in own]
        paper = method is Method.PAPER
        scores = (
            span_scores(self.parts.classifier, windows, words) if paper else self.parts.search.scores(windows, words)
        )
        heat = {
            window.offsets(*span): round(float(score), 2)
            for window, spans, values in zip(own, words, scores, strict=True)
            for span, score in zip(spans, values, strict=True)
        }
        return tuple(WordScore(*place, score) for place, score in sorted(heat.items()))


def _classified(sentence: Tokens, outputs: dict[Words, np.ndarray]) -> Sentence:
    """A long sentence gets the mean of its windows' outputs."""
    rows = [outputs[window.tokens] for window in sentence.windows()]
    y = rows[0] if len(rows) == 1 else np.mean(rows, 0)
    weights = np.exp(y - y.max()).tolist()
    scores = {label: round(weight / sum(weights), 3) for label, weight in zip(LABELS, weights, strict=True)}
    return Sentence(sentence.starts[0], sentence.ends[-1], LABELS[y.argmax()], scores)
