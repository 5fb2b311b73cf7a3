"""Texts in, flags out."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from nativelike.model import cache as caching
from nativelike.model.cd.search import span_scores
from nativelike.model.community import Community
from nativelike.model.device import Device
from nativelike.model.errors import NativelikeError, TextTooLongError
from nativelike.model.feeder import Feeder
from nativelike.model.flagging import to_flags
from nativelike.model.glossary import Glossary
from nativelike.model.manifest import Manifest
from nativelike.model.methods import find
from nativelike.model.parts import Parts
from nativelike.model.preparing import WARM_UP
from nativelike.model.results import LABELS, MAX_CHARACTERS, Markup, Method, Result, Sentence, WordScore
from nativelike.model.switch import Switch
from nativelike.model.text.sentences import Tokens, is_word
from nativelike.model.timing import Stopwatch
from nativelike.model.windows import Finding, Window, Words

if TYPE_CHECKING:
    import torch

LONG_SCAN = 100_000
"""Characters. So much text repays the loading of torch and the tuned kernels."""
WINDOWS_PER_PAUSE = 8


class Detector:
    """Not safe to share between threads."""

    def __init__(self, manifest: Manifest, device: "Device | torch.device", preparers: int | None = 0) -> None:
        self.manifest = manifest
        self.version = manifest.version
        self.parts = Parts(manifest.folder, device)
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
        """Those of the classifier, the trained search and the context reader."""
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
        markups: Sequence[Markup] | None = None,
        communities: Sequence[Community | None] | None = None,
        cache: caching.Cache | None = None,
        explain: bool = False,
        on_stage: Callable[[str, float], None] | None = None,
        sentences: bool = True,
        pause: Callable[[], None] | None = None,
    ) -> list[Result]:
        """A result for each text. `markups` and `communities` have an item for each text too.

        With a `cache`, or with `sentences=False`, results have no `sentences`, which is faster. `on_stage` is told each
        stage's name and seconds. `pause` is called every few sentences, and may itself scan.
        """
        if isinstance(texts, str):
            raise TypeError("scan takes a list of texts")
        texts, method = list(texts), Method(method)
        level = self._level(method, strict=strict)
        for number, text in enumerate(texts, 1):
            if len(text) > MAX_CHARACTERS:
                raise TextTooLongError(f"text {number} has {len(text):,} characters; the limit is {MAX_CHARACTERS:,}")
        self.expect(sum(map(len, texts)))
        watch = Stopwatch()
        classify = sentences and cache is None
        split = self.feeder.sentences(list(zip(texts, markups or [Markup.REDDIT] * len(texts), strict=True)), watch)
        with watch("text"):
            windows = [[window for sentence in own for window in sentence.windows()] for own in split]
            distinct = list(dict.fromkeys(window.tokens for own in windows for window in own))

        keys = {} if cache is None else {w: caching.cache_key(self.version, method, w) for w in distinct}
        findings: dict[Words, list[Finding]] = {}
        if cache is not None and keys:
            with watch("cache"):
                cached = zip(keys, cache.get_many(list(keys.values())), strict=True)
                findings = {words: caching.decode(value) for words, value in cached if value is not None}
        fresh = sorted((words for words in distinct if words not in findings), key=len)
        outputs: dict[Words, np.ndarray] = {}
        for number, part in enumerate(self.feeder.passes(fresh, method, watch, WINDOWS_PER_PAUSE if pause else None)):
            if pause and number:
                pause()
            found, classified = find(self.parts, part, method, watch, classify=classify)
            findings |= found
            outputs |= classified
        if cache is not None and fresh:
            with watch("cache"):
                cache.put_many({keys[words]: caching.encode(findings[words]) for words in fresh})

        results = []
        glossary = self.parts.glossary if method is Method.DEFAULT else Glossary(())
        with watch("flags"):
            for text, whole, own, community in zip(
                texts, split, windows, communities or [None] * len(texts), strict=True
            ):
                results.append(
                    Result(
                        to_flags(text, [(w, findings[w.tokens]) for w in own], glossary, level, community),
                        tuple(_classified(sentence, outputs) for sentence in whole) if classify else (),
                        self._heat(own, method) if explain else (),
                        tuple(dict.fromkeys(keys[w.tokens] for w in own)) if keys else (),
                    )
                )
        if on_stage:
            for stage, seconds in watch.seconds.items():
                on_stage(stage, seconds)
        return results

    def _level(self, method: Method, *, strict: bool) -> float:
        if method is Method.PAPER:
            if strict:
                raise NativelikeError("the paper's rule has one fixed threshold, so it has no strict level")
            return 0.0
        levels = self.manifest.cd_levels if method is Method.CD else self.manifest.levels
        return levels.strict if strict else levels.default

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
