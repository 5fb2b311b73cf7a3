"""From labelled documents to an Identifier."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from nativelike.model.errors import NativelikeError
from nativelike.model.l1.documents import Document, TrainingSet
from nativelike.model.l1.identifier import Identifier, Linear, linear_features
from nativelike.model.l1.ngrams import Vectoriser
from nativelike.model.l1.recipe import Embeddings, Kind, Recipe
from nativelike.model.l1.svm import Member, fit_stack, weigh

if TYPE_CHECKING:
    from nativelike.model.l1.han import Han


def train(documents: Sequence[Document], recipe: Recipe) -> Identifier:
    data = TrainingSet.of(documents)
    if recipe.kind is Kind.NGRAM:
        return _fit_linear(data, recipe, None)[0]

    from nativelike.model.l1.han import train_han

    held = data.held_out(recipe.validation_share, recipe.seed)
    return from_network(data, held, train_han(data, held, recipe), recipe)


def from_network(data: TrainingSet, held: np.ndarray, han: "Han", recipe: Recipe) -> Identifier:
    """The network alone or in a hybrid, as the recipe says. It was trained without the documents in the mask `held`."""
    logits, targets = han.logits([data.texts[row] for row in np.flatnonzero(held).tolist()]), data.targets[held]
    figures = {"network_validation_accuracy": _accuracy(logits, targets)}
    if recipe.kind is Kind.HAN:
        weight = float(weigh(logits[..., None], targets)[0])
        return Identifier(Kind.HAN, data.labels, None, han, weight, figures)

    # Vectors that were trained have seen the labels, so their out-of-fold scores would look too good.
    model, out_of_fold = _fit_linear(data, recipe, han if recipe.embeddings is Embeddings.FIXED else None)
    shares = weigh(np.stack([out_of_fold[held], logits], axis=2), targets)
    assert model.linear
    linear = replace(
        model.linear, weights=float(shares[0]) * model.linear.weights, bias=float(shares[0]) * model.linear.bias
    )
    return replace(model, linear=linear, han=han, han_weight=float(shares[1]), figures={**model.figures, **figures})


def cross_validate(documents: Sequence[Document], recipe: Recipe, folds: int) -> list[str]:
    """Each document's label, as predicted by a model that was trained from the start without its fold."""
    predicted = [""] * len(documents)
    for held in TrainingSet.of(documents, fewest=max(folds, 4)).folds(folds, recipe.seed):
        model = train([documents[row] for row in np.flatnonzero(~held).tolist()], recipe)
        rows = np.flatnonzero(held).tolist()
        for row, prediction in zip(rows, model.predict([documents[row].text for row in rows]), strict=True):
            predicted[row] = prediction.label
    return predicted


def _fit_linear(data: TrainingSet, recipe: Recipe, pool: "Han | None") -> tuple[Identifier, np.ndarray]:
    """The model, and the training documents' out-of-fold logits."""
    vectoriser = Vectoriser.fit(data.texts, recipe.views)
    views = vectoriser.columns()
    if not views:
        raise NativelikeError("too little text: no n-gram occurs in two documents")
    ngrams = slice(0, max(columns.stop for columns in views.values()))
    members = [Member("ngrams", ngrams)]
    if recipe.kind is Kind.HYBRID:
        members.append(Member("naive-bayes", ngrams, naive_bayes=True))
        members += [Member(view.value, columns, scale=len(views) ** 0.5) for view, columns in views.items()]
    if pool:
        members.append(Member("vectors", slice(ngrams.stop, None), scale=2))

    stack = fit_stack(linear_features(data.texts, vectoriser, pool), members, data, recipe.seed)
    linear = Linear(vectoriser, pool is not None, stack.weights, stack.bias)
    figures = {
        "svm_out_of_fold_accuracy": _accuracy(stack.out_of_fold, data.targets),
        "svm_weights": {name: round(share, 3) for name, share in stack.shares.items()},
    }
    return Identifier(recipe.kind, data.labels, linear, figures=figures), stack.out_of_fold


def _accuracy(logits: np.ndarray, targets: np.ndarray) -> float:
    return round(float(np.mean(logits.argmax(1) == targets)), 4)
