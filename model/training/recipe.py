"""`train`: from text and labels to a model folder. Every stage saves its work, so a stopped run resumes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from nativelike.model.compute.device import choose_device
from nativelike.model.detector import Detector
from nativelike.model.errors import NativelikeError
from nativelike.model.manifest import Levels, Manifest
from nativelike.model.ranking.searching import CD_FEATURES
from nativelike.model.results import Level, Method
from nativelike.model.scanning.parts import Parts
from nativelike.model.text.sentences import split_sentences
from nativelike.model.training import corpus as corpora
from nativelike.model.training import folder, levels, ranker, report
from nativelike.model.training.context import ReaderSettings, train_reader
from nativelike.model.training.corpus import Corpus, CorpusFile
from nativelike.model.training.labels import IDIOM_TEST_FOLD, Labelled
from nativelike.model.training.loop import Run
from nativelike.model.training.meanings import Meanings
from nativelike.model.training.nativeness import (
    NativenessSettings,
    measure_classifier,
    pretrained_embeddings,
    train_classifier,
)
from nativelike.model.training.pretrained import BERT
from nativelike.model.training.prior import fit_prior
from nativelike.model.training.silver import gold_sentences, silver_sentences
from nativelike.model.training.spans import SpanSettings, train_spans
from nativelike.model.training.survey import survey
from nativelike.model.training.topics import Topics

STAGES = ("classifier", "spans", "context", "ranker")
FEWEST_LABELS = 100
CD_EARNS = 0.005
"""The F1 that the CD search and the classifier must add for the default method to run them."""


@dataclass(frozen=True)
class Recipe:
    files: Sequence[CorpusFile] = ()
    labelled: Sequence[Labelled] = ()
    warm_ups: Sequence[Sequence[Labelled]] = ()
    """The reader reads each once, in order, before `labelled`."""
    idioms: Sequence[Labelled] = ()
    """Literal and idiomatic uses. They join the reader's first round."""
    exclude: Sequence[str] = ()
    """Other texts to keep out of the corpus, such as a test set."""
    stages: Sequence[str] = STAGES
    base: Path | None = None
    """The model that supplies the glossary and whatever is not trained. By default the shipped one."""
    further: bool = False
    """The classifier and the CD scores start from the base's, not afresh."""
    unlabelled: Sequence[str] = ()
    """Texts that the glossary labels for the CD scores, and a teacher for the reader."""
    nativeness: NativenessSettings = field(default_factory=NativenessSettings)
    spans: SpanSettings = field(default_factory=SpanSettings)
    reader: ReaderSettings = field(default_factory=ReaderSettings)
    embeddings: str = BERT
    seed: int = 0


def train(recipe: Recipe, out: Path, device: str = "auto", jobs: int = 1) -> Mapping[str, Any]:
    """Write a complete model to `out`, and return its figures. Checkpoints go to `out/checkpoints`."""
    base = Manifest.read(recipe.base)
    base.verify()
    _check(recipe)
    try:
        sizes = [(file.path.stat().st_size, file.path.stat().st_mtime) for file in recipe.files]
    except OSError as error:
        raise NativelikeError(f"{error.filename}: {error.strerror}") from error
    folder.start_folder(base, out, str(corpora.fingerprint([ascii((recipe, base.version, sizes))])))
    training = Training(recipe, out, Run(out / "checkpoints", choose_device(device), recipe.seed), jobs)
    for stage in STAGES:
        # A ranker means nothing beside a reader that it was not fitted to.
        wanted = stage in recipe.stages or (stage == "ranker" and "context" in recipe.stages)
        if wanted and not (done := out / "checkpoints" / f"{stage}.finished").exists():
            getattr(training, stage)().write()
            done.touch()
    if any(row.held_out and row.labels for row in recipe.labelled):
        training.searches().write()
    return Manifest.read(out).figures


def _check(recipe: Recipe) -> None:
    if "classifier" in recipe.stages and {file.native for file in recipe.files} != {False, True}:
        raise NativelikeError("the classifier needs both native and L2 text")
    labels = sum(len(row.labels) for row in recipe.labelled if not row.enriched)
    if set(recipe.stages) - {"classifier"} and labels < FEWEST_LABELS:
        raise NativelikeError(f"training the ranker needs {FEWEST_LABELS} labelled spans or more; there are {labels}")


@dataclass
class Training:
    """Each stage writes its files into `out`, and returns the manifest as it leaves it."""

    recipe: Recipe
    out: Path
    run: Run
    jobs: int

    def classifier(self) -> Manifest:
        embeddings = pretrained_embeddings(self.recipe.embeddings)
        start = self._parts().classifier.network if self.recipe.further else None
        classifier = train_classifier(self._corpus, embeddings, self.recipe.nativeness, self.run, start)
        folder.save_bilstm(self.out / "classifier.safetensors", classifier.state_dict())
        return self._after_bilstm({"classifier": measure_classifier(classifier, self._corpus)})

    def spans(self) -> Manifest:
        recipe, parts = self.recipe, self._parts()
        unlabelled = [window for text in recipe.unlabelled for s in split_sentences(text) for window in s.windows()]
        nativeness = None
        if recipe.files:
            unlabelled += corpora.native_sentences(recipe.files, recipe.spans.silver) if recipe.spans.silver else ()
            nativeness = self._corpus, Topics(self._corpus, pretrained_embeddings(recipe.embeddings), recipe.seed)
        sentences = gold_sentences(self._graded, recipe.seed)
        if unlabelled:
            assert parts.preparer.prior
            sentences += silver_sentences(unlabelled, parts.preparer.prior, self._excluded, recipe.seed)
        start = parts.bilstm("spans" if recipe.further else "classifier").tensors()
        network = train_spans(sentences, start, parts.vocabulary, nativeness, recipe.spans, self.run)
        folder.save_bilstm(self.out / "spans.safetensors", network.tensors())
        return self._after_bilstm({})

    def context(self) -> Manifest:
        recipe, parts = self.recipe, self._parts()
        first, *later = *recipe.warm_ups, recipe.labelled
        network, basis = train_reader([[*first, *recipe.idioms], *later], recipe.unlabelled, recipe.reader, self.run)
        texts = [entry.meaning for entry in parts.glossary.entries]
        texts += [label.meaning for row in self._graded for label in row.labels]
        table = Meanings(recipe.reader.meanings, self.run).table(texts, basis, parts.vocabulary)
        manifest = folder.save_reader(self._manifest({}), network, table, self.run.checkpoints / folder.TOKENIZER)
        return replace(manifest, levels=replace(manifest.levels, sensitive=levels.NEVER, gates=()))

    def ranker(self) -> Manifest:
        parts, seed = self._parts(), self.recipe.seed
        rows = [row for row in self._graded if not row.written] + [row for row in self.recipe.idioms if row.held_out]
        fit = ranker.meaning_fit(parts.gatherer.meanings if parts.tags else None)
        found = survey(rows, parts.glossary, parts.vocabulary, fit)
        prior = fit_prior(rows, found, parts.glossary, seed)
        held_out = ranker.read_held_out(found.held_out, prior, parts)
        networks = {"prior": prior.network}
        if parts.tags:
            networks["senses"] = ranker.fit_chooser(held_out, prior, parts, fit, seed)
        ranking = ranker.Ranking(held_out, seed)
        without, chosen, figures = _compare(ranking, held_out, parts)
        networks["ranker"] = ranking.fit(without)
        arrays = prior.evidence.arrays() | prior.senses.whole.arrays("sense_evidence")
        for name, network in networks.items():
            arrays |= network.arrays(name)
        folder.save_arrays(self.out / "ranker.safetensors", arrays)

        features = {name: network.names for name, network in networks.items()}
        manifest = replace(self._manifest({"held_out": figures}), levels=chosen, features=features)
        tested = [row for row in self.recipe.idioms if row.fold == IDIOM_TEST_FOLD]
        uses = report.idiom_figures(Detector(manifest, self.run.device), tested)
        return replace(manifest, figures={**manifest.figures, "idiom_uses": uses})

    def searches(self) -> Manifest:
        """The levels of the trained search, and its figures and those of the paper's rule, whatever was trained."""
        parts, rows = self._parts(), [row for row in self._graded if row.held_out]
        cd, paper = (report.searched(rows, parts, method) for method in (Method.CD, Method.PAPER))
        chosen = levels.choose_cd_levels(cd)
        figures = {
            "cd": report.figures_at(cd, parts.glossary, chosen),
            "paper": report.figures_at(paper, parts.glossary, Levels(0, 0)),
        }
        return replace(parts.manifest, cd_levels=chosen, figures={**parts.manifest.figures, "searches": figures})

    def _manifest(self, figures: Mapping[str, Any] | None = None) -> Manifest:
        """Given `figures`, they replace all but the classifier's."""
        manifest = Manifest.read(self.out)
        kept = {"classifier": manifest.figures.get("classifier")}
        return manifest if figures is None else replace(manifest, figures={**kept, **figures})

    def _after_bilstm(self, figures: Mapping[str, Any]) -> Manifest:
        """The ranker's figures still hold, unless it weighs what the BiLSTMs say."""
        manifest = self._manifest({} if self._parts().weighs_cd else None)
        return replace(manifest, figures={**manifest.figures, **figures})

    def _parts(self) -> Parts:
        """The model as it stands now."""
        return Parts(self._manifest(), self.run.device)

    @cached_property
    def _graded(self) -> list[Labelled]:
        """The labelled texts; then those of the warm-ups that are not among them, which never calibrate."""
        known = {row.text for row in self.recipe.labelled}
        earlier = {row.text: row for rows in self.recipe.warm_ups for row in rows if row.text not in known}
        return [*self.recipe.labelled, *(replace(row, enriched=True) for row in earlier.values())]

    @cached_property
    def _excluded(self) -> set[int]:
        return corpora.fingerprints([*self.recipe.exclude, *(row.text for row in self._graded)])

    @cached_property
    def _corpus(self) -> Corpus:
        path = self.run.checkpoints / "corpus.npz"
        if not path.exists():
            corpus = corpora.build_corpus(self.recipe.files, self.out, self._excluded, self.recipe.seed, self.jobs)
            folder.write_whole(path, lambda part: np.savez(part, **vars(corpus)))
        return Corpus(**np.load(path))


def _compare(
    ranking: ranker.Ranking, held_out: ranker.HeldOut, parts: Parts
) -> tuple[set[str], Levels, dict[str, Any]]:
    """The features to do without, the levels, and the figures of the ranker with and without each source."""
    read = {name for name in ranking.names if name.startswith(("read_", "context_", "sense_", "literal", "unlisted"))}
    trials = {"glossary": {*read, *CD_FEATURES}, "glossary_and_reader": {*CD_FEATURES}, "all_three": set()}
    findings = {name: ranking.cross_validate(without) for name, without in trials.items()}
    scored = {name: report.graded(held_out.examples, own) for name, own in findings.items()}
    chosen = {name: levels.choose_levels(own) for name, own in scored.items()}
    figures: dict[str, Any] = {name: report.figures_at(scored[name], parts.glossary, chosen[name]) for name in trials}
    earns = figures["all_three"]["f1"] - figures["glossary_and_reader"]["f1"] >= CD_EARNS
    best = "all_three" if earns else "glossary_and_reader"
    figures |= {level.value: report.figures_at(scored[best], parts.glossary, chosen[best], level) for level in Level}
    figures["texts"] = len({id(example.row) for example, _ in scored[best]})
    final = replace(chosen[best], sensitive=levels.choose_sensitive(held_out, parts.manifest.levels.sensitive))
    return trials[best], levels.choose_gates(held_out, findings[best], final), figures
