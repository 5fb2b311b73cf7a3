"""Linear SVMs, and stacking: weighing several by how they do on documents that they were not fitted on."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from rich.console import Console
from rich.progress import track
from scipy import optimize, sparse, special

from nativelike.model.l1.documents import TrainingSet

FOLDS = 5
_COST = 1.0
_TOLERANCE = 0.05
_PRIOR_VARIANCE = 10.0


@dataclass(frozen=True)
class Member:
    """One SVM of a stack. It reads these columns, times `scale`."""

    name: str
    columns: slice
    scale: float = 1.0
    naive_bayes: bool = False
    """Weigh each feature by how much likelier it is under the label than under the others (NB-SVM)."""


@dataclass(frozen=True)
class Stack:
    """A weighted sum of linear models is one linear model. Its scores are logits."""

    weights: np.ndarray
    bias: np.ndarray
    out_of_fold: np.ndarray
    """Each training document's logits, from SVMs that were fitted without it."""
    shares: dict[str, float]


def fit_stack(features: sparse.csr_matrix, members: Sequence[Member], data: TrainingSet, seed: int) -> Stack:
    """The first member is the main one: it keeps some weight even where the data is too little to show its worth."""
    truth = np.eye(len(data.labels), dtype=bool)[data.targets]
    scores = np.zeros((*truth.shape, len(members)))
    folds, final = data.folds(FOLDS, seed), []
    for number, member in track(list(enumerate(members)), "Fitting SVMs", console=Console(stderr=True)):
        block = features[:, member.columns]
        for held in folds:
            weights, bias = _fit(block[~held], truth[~held], member, seed)
            scores[held, :, number] = block[held] @ weights + bias
        final.append(_fit(block, truth, member, seed))

    shares = weigh(scores, data.targets)
    weights, bias = np.zeros((features.shape[1], len(data.labels)), np.float32), np.zeros(len(data.labels), np.float32)
    for member, share, (member_weights, member_bias) in zip(members, shares, final, strict=True):
        weights[member.columns] += share * member_weights
        bias += share * member_bias
    return Stack(weights, bias, scores @ shares, {m.name: float(s) for m, s in zip(members, shares, strict=True)})


def weigh(scores: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """The weights, none negative, under which softmax(scores[document] @ weights) best predicts the targets."""
    rows = np.arange(len(targets))
    prior = np.eye(scores.shape[2])[0]

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        logs = special.log_softmax(scores @ weights, axis=1)
        slope = np.einsum("dl,dlm->m", np.exp(logs), scores) - scores[rows, targets].sum(0)
        pull = (weights - prior) / _PRIOR_VARIANCE
        return -logs[rows, targets].sum() + pull @ (weights - prior) / 2, slope + pull

    return optimize.minimize(loss, prior, jac=True, bounds=[(least, None) for least in prior / 4]).x


def _fit(block: sparse.csr_matrix, truth: np.ndarray, member: Member, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """One label against the rest, for each label. The weights apply to the unscaled block."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.svm import LinearSVC

    scales = np.full((truth.shape[1], block.shape[1]), member.scale)
    if member.naive_bayes:
        scales *= _log_count_ratios(block, truth)
    weights, bias = [], []
    for wanted, scale in zip(truth.T, scales, strict=True):
        scaled = sparse.csr_matrix((block.data * scale[block.indices], block.indices, block.indptr), block.shape)
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            svm = LinearSVC(C=_COST, dual=True, tol=_TOLERANCE, random_state=seed).fit(scaled, wanted)
        weights.append(svm.coef_[0] * scale)
        bias.append(svm.intercept_[0])
    return np.array(weights).T, np.array(bias)


def _log_count_ratios(block: sparse.csr_matrix, truth: np.ndarray) -> np.ndarray:
    counts = ((block > 0).T @ truth.astype(float)).T
    inside, outside = counts + 1, (counts.sum(0) - counts) / (len(counts) - 1) + 1
    return np.log(inside / inside.sum(1, keepdims=True)) - np.log(outside / outside.sum(1, keepdims=True))
