"""Distilling: another model's reader labels text for this one. The two need not share a tokeniser."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from rich.progress import track

from nativelike.model.compute.logistic import sigmoid, softmax
from nativelike.model.errors import NativelikeError
from nativelike.model.manifest import Manifest
from nativelike.model.ranking import NONE
from nativelike.model.ranking.marks import sensitivity, token_logits
from nativelike.model.reading.pieces import Splitter
from nativelike.model.scanning.parts import Parts
from nativelike.model.text.passages import to_passages
from nativelike.model.text.sentences import split_sentences
from nativelike.model.training.lessons import PLAIN_SHARE, Lesson
from nativelike.model.training.loop import Run


def taught_lessons(teacher: Path, texts: Sequence[str], splitter: Splitter, run: Run) -> list[Lesson]:
    manifest = Manifest.read(teacher)
    manifest.verify()
    parts = Parts(manifest, run.device)
    if not parts.tags:
        raise NativelikeError(f"{teacher} cannot teach: its reader marks no spans, so train its context stage again")
    passages = [passage for text in texts for passage, _ in to_passages(text, split_sentences(text))]
    lessons = []
    for first in track(range(0, len(passages), 512), "Labelling with the teacher"):
        batch = passages[first : first + 512]
        pieces = [parts.splitter.encode(passage.written) for passage in batch]
        for passage, own, outputs in zip(batch, pieces, parts.reader.read([one.ids for one in pieces]), strict=True):
            grades = softmax(token_logits(outputs, own)[:, :3]).astype(np.float32)
            sensitive = float(sigmoid(sensitivity(outputs)))
            chance = PLAIN_SHARE + 4 * max(sensitive, 1 - float(grades[:, NONE].min()))
            tokens = tuple(token for sentence in passage.sentences for token in sentence)
            lessons.append(Lesson(tokens, splitter.encode(passage.written), grades, (), sensitive, chance=chance))
    return lessons
