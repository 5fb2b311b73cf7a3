"""`train`: from text and labels to a model folder. Every stage saves its work, so a stopped run resumes."""

import json
import shutil
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.torch
import torch

from nativelike.model.device import choose_device
from nativelike.model.errors import NativelikeError
from nativelike.model.glossary import Glossary
from nativelike.model.labels import Labelled
from nativelike.model.manifest import FORMAT, GLOSSARY, PINNED, Manifest
from nativelike.model.parts import Parts
from nativelike.model.ranking.prior import Prior
from nativelike.model.training import corpus as corpora
from nativelike.model.training import ranker
from nativelike.model.training.context import train_reader
from nativelike.model.training.corpus import Corpus, CorpusFile
from nativelike.model.training.examples import Example, build_examples
from nativelike.model.training.loop import Run
from nativelike.model.training.nativeness import (
    NativenessSettings,
    measure_classifier,
    pretrained_embeddings,
    train_classifier,
)
from nativelike.model.training.pretrained import BERT, MINILM
from nativelike.model.training.prior import FittedPrior, fit_prior
from nativelike.model.training.report import report
from nativelike.model.training.silver import gold_sentences, silver_sentences
from nativelike.model.training.spans import SpanSettings, train_spans
from nativelike.model.training.topics import Topics

STAGES = ("classifier", "spans", "context", "ranker")
FEWEST_LABELS = 100


@dataclass(frozen=True)
class Recipe:
    files: Sequence[CorpusFile] = ()
    labelled: Sequence[Labelled] = ()
    """Graded sentences, and literal and idiomatic uses."""
    exclude: Sequence[str] = ()
    """Other texts to keep out of the corpus, such as a test set."""
    stages: Sequence[str] = STAGES
    base: Path | None = None
    """The model that supplies the glossary and whatever is not trained. By default the shipped one."""
    nativeness: NativenessSettings = field(default_factory=NativenessSettings)
    spans: SpanSettings = field(default_factory=SpanSettings)
    context_epochs: int = 3
    embeddings: str = BERT
    encoder: str = MINILM
    seed: int = 0


def train(recipe: Recipe, out: Path, device: str = "auto", jobs: int = 1) -> Mapping[str, Any]:
    """Write a complete model to `out`, and return its figures. Checkpoints go to `out/checkpoints`."""
    base = Manifest.read(recipe.base)
    base.verify()
    _check(recipe)
    _prepare(recipe, base, out)
    # Denormal numbers appear once the loss is small, and slow a CPU several times over.
    torch.set_flush_denormal(True)
    training = Training(recipe, out, Run(out / "checkpoints", choose_device(device), recipe.seed), jobs)
    figures: dict[str, Any] = {
        "levels": asdict(base.levels),
        "cd_levels": asdict(base.cd_levels),
        "classifier": base.figures.get("classifier"),
    }
    for stage in STAGES:
        if stage in recipe.stages:
            figures |= training.once(stage)
    levels, cd_levels = (replace(base.levels, **figures.pop(name)) for name in ("levels", "cd_levels"))
    Manifest.write(out, levels, cd_levels, figures)
    return figures


def _check(recipe: Recipe) -> None:
    if "classifier" in recipe.stages and {file.native for file in recipe.files} != {False, True}:
        raise NativelikeError("the classifier needs both native and L2 text")
    labels = sum(len(row.labels) for row in recipe.labelled if row.literal is None and not row.enriched)
    if set(recipe.stages) - {"classifier"} and labels < FEWEST_LABELS:
        raise NativelikeError(f"training the ranker needs {FEWEST_LABELS} labelled spans or more; there are {labels}")


def _prepare(recipe: Recipe, base: Manifest, out: Path) -> None:
    """Start `out` as a copy of the base model, unless it holds an earlier attempt at this very recipe."""
    try:
        inputs = (
            recipe,
            base.version,
            [(file.path.stat().st_size, file.path.stat().st_mtime) for file in recipe.files],
        )
        identity, stamp = str(corpora.fingerprint([ascii(inputs)])), out / "checkpoints" / "recipe"
        if stamp.exists():
            if stamp.read_text() != identity:
                raise NativelikeError(f"{out} holds a run with other data or settings; choose another folder")
            return
        if out.exists() and any(out.iterdir()):
            raise NativelikeError(f"{out} is not empty; choose another folder")
        stamp.parent.mkdir(parents=True)
        for name in (*PINNED, GLOSSARY):
            shutil.copyfile(base.folder / name, out / name)
        stamp.write_text(identity)
    except OSError as error:
        raise NativelikeError(f"{error.filename}: {error.strerror}") from error


@dataclass
class Training:
    """Each stage writes its file into `out`, and returns its figures."""

    recipe: Recipe
    out: Path
    run: Run
    jobs: int

    def once(self, stage: str) -> dict[str, Any]:
        record = self.run.checkpoints / f"{stage}.json"
        if not record.exists():
            figures = getattr(self, stage)()
            _write_whole(record, lambda path: path.write_text(json.dumps(figures)))
        return json.loads(record.read_text())

    def classifier(self) -> dict[str, Any]:
        embeddings = pretrained_embeddings(self.recipe.embeddings)
        classifier = train_classifier(self._corpus, embeddings, self.recipe.nativeness, self.run)
        self.save("classifier", classifier.state_dict())
        return {"classifier": measure_classifier(classifier, self._corpus)}

    def spans(self) -> dict[str, Any]:
        recipe, parts, fitted = self.recipe, self._parts(), self._prior
        sentences, nativeness = gold_sentences(self._examples), None
        if recipe.files:
            # The teacher knows nothing that only the held-out sentences could have told it.
            known = {
                n
                for e in self._examples
                if not e.held_out
                for m, a in zip(e.matches, e.answers, strict=True)
                if a
                for n in m.senses
            }
            entries = (
                entry for n, entry in enumerate(parts.glossary.entries) if entry.origin != "labels" or n in known
            )
            teacher = Prior(Glossary(entries), parts.vocabulary, fitted.unspoilt_evidence, fitted.network)
            unlabelled = corpora.native_sentences(recipe.files, recipe.spans.silver)
            sentences += silver_sentences(unlabelled, recipe.spans.silver, teacher, self._excluded, recipe.seed)
            nativeness = self._corpus, Topics(self._corpus, pretrained_embeddings(recipe.embeddings), recipe.seed)
        network = train_spans(sentences, parts.classifier.network, parts.vocabulary, nativeness, recipe.spans, self.run)
        self.save("spans", network.tensors())
        return {}

    def context(self) -> dict[str, Any]:
        parts, recipe = self._parts(), self.recipe
        reader = train_reader(
            self._examples,
            self._prior,
            parts.glossary,
            parts.vocabulary,
            recipe.encoder,
            recipe.context_epochs,
            self.run,
        )
        self.save("context", reader.state_dict(), half="")
        return {}

    def ranker(self) -> dict[str, Any]:
        parts, prior, seed = self._parts(), self._prior, self.recipe.seed
        held_out = ranker.gather_held_out(self._examples, prior, parts)
        arrays = (
            prior.evidence.arrays() | prior.network.arrays("prior") | ranker.fit_ranker(held_out, seed).arrays("ranker")
        )
        self.save("ranker", {name: torch.from_numpy(array) for name, array in arrays.items()})
        return report(held_out, self._parts(), [row for row in self.recipe.labelled if row.literal is not None], seed)

    def save(self, name: str, tensors: Mapping[str, torch.Tensor], half: str = "embeddings") -> None:
        """Tensors whose name starts with `half` are stored in half precision."""
        stored = {
            key: (value.half() if key.startswith(half) and value.is_floating_point() else value)
            .cpu()
            .contiguous()
            .clone()
            for key, value in tensors.items()
        }
        # Not save_file, whose result only its owner can read.
        (self.out / f"{name}.safetensors").write_bytes(safetensors.torch.save(stored, {"format": str(FORMAT)}))

    def _parts(self) -> Parts:
        """The model as it stands now."""
        return Parts(self.out, self.run.device)

    @cached_property
    def _excluded(self) -> set[int]:
        return corpora.fingerprints(
            [*self.recipe.exclude, *(r.text for r in self.recipe.labelled if r.literal is None)]
        )

    @cached_property
    def _corpus(self) -> Corpus:
        path = self.run.checkpoints / "corpus.npz"
        if not path.exists():
            corpus = corpora.build_corpus(self.recipe.files, self.out, self._excluded, self.recipe.seed, self.jobs)
            _write_whole(path, lambda part: np.savez(part, **vars(corpus)))
        return Corpus(**np.load(path))

    @cached_property
    def _examples(self) -> list[Example]:
        return build_examples(self.recipe.labelled, self._parts().glossary)

    @cached_property
    def _prior(self) -> FittedPrior:
        parts = self._parts()
        return fit_prior(self._examples, parts.glossary, parts.vocabulary, self.recipe.seed)


def _write_whole(path: Path, write: Callable[[Path], object]) -> None:
    part = path.with_stem("unfinished")
    write(part)
    part.replace(path)
