"""A self-contained web page that shades words and runs by the network's attention."""

from collections.abc import Iterable, Iterator, Sequence
from html import escape

from nativelike.model.l1.documents import Document
from nativelike.model.l1.identifier import Identifier, Prediction
from nativelike.model.l1.recipe import Kind
from nativelike.model.l1.text import WeighedRun

_HEAD = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>First-language predictions</title>
<style>
body { max-width: 50rem; margin: 2rem auto; padding: 0 1rem; font: 1rem/1.6 system-ui; color: #111; background: #fff }
section { margin-top: 2rem; border-top: 1px solid #ccc; overflow-wrap: anywhere; content-visibility: auto }
h2 { margin-bottom: 0; font-size: 1.1rem }
h2 + p { margin-top: 0; color: #555 }
.run { border-left: 1.5rem solid rgb(30 100 200 / var(--shade)); padding-left: .6rem }
.run span { background: rgb(255 150 0 / var(--shade)); border-radius: .2rem }
</style>
<h1>First-language predictions</h1>
<p>Each line is a run of text. The bluer its bar, the more attention the network gave it within the document. The more
orange a word, the more attention it had within the document. Hover for the figures. Attention shows where the network
looked, not which language a word spoke for.</p>
"""
_HYBRID = "<p>This model is a hybrid. Its predictions also rest on n-grams, which the shading does not show.</p>\n"


def explain(model: Identifier, predicted: Iterable[tuple[Document, Prediction]]) -> Iterator[str]:
    """The page, in pieces. The model must have a network."""
    assert model.han
    yield _HEAD + (_HYBRID if model.kind is Kind.HYBRID else "")
    for document, prediction in predicted:
        likeliest = ", ".join(f"{label} {score:.0%}" for label, score in list(prediction.scores.items())[:3])
        known = f". Labelled {document.label}" if document.label else ""
        yield f"<section><h2>{escape(document.id)}: {escape(prediction.label)}</h2><p>{escape(likeliest + known)}</p>\n"
        yield from _shaded(document.text, model.han.attention(document.text))
        yield "</section>\n"
    yield "</html>\n"


def _shaded(text: str, runs: Sequence[WeighedRun]) -> Iterator[str]:
    top_run = max((run.weight for run in runs), default=1)
    top_word = max((run.weight * max(run.token_weights) for run in runs), default=1)
    for run in runs:
        parts, end = [], run.tokens[0].start
        for token, weight in zip(run.tokens, run.token_weights, strict=True):
            shading = f'style="--shade:{run.weight * weight / top_word:.2f}" title="{weight:.0%} of the run"'
            parts += [" " * (token.start > end), f"<span {shading}>{escape(text[token.start : token.end])}</span>"]
            end = token.end
        shading = f'style="--shade:{run.weight / top_run:.2f}" title="{run.weight:.0%} of the document"'
        yield f'<div class="run" {shading}>{"".join(parts)}</div>\n'
