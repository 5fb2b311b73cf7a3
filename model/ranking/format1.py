"""What a model folder of format 1 left unsaid: its reader's architecture, and the order of its features."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from safetensors import SafetensorError, safe_open

from nativelike.model.errors import ModelError
from nativelike.model.manifest import EXCERPTS
from nativelike.model.reading.shape import Shape

_PRIOR = """
    always_1 always_2 mixed_1 mixed_2 rarely_1 rarely_2 share_grade_2 senses pos_v pos_n pos_adj pos_adv pos_x regional
    internet insult slur vulgar has_plain headword_frequency whole joined passive headless swapped variant inserted
    unfilled inflected misinflected hyphen_added hyphen_dropped gap pronoun_in_gap one_word words content_words letters
    phrasal lowest_frequency mean_frequency joint_frequency holds_name beside_name after_determiner after_subject
    after_link before_object beside_hyphen quoted opens closes longer_rival longer_fixed_rival closer_rival
    shorter_rival
"""
_RANKER = """
    unlisted prior_marked prior_hard context_marked context_hard literal sense_fit sense_hard sense_rare cd hint native
    one_word partial seen
"""


def described(folder: Path) -> dict[str, Any]:
    weights = folder / "context.safetensors"
    try:
        with safe_open(weights, "numpy") as file:
            vocabulary, positions, width, inner, heads, layers = file.get_tensor("shape").tolist()
    except (OSError, SafetensorError) as error:
        raise ModelError(f"{weights} is damaged or missing: {error}") from error
    shape = Shape(vocabulary, positions, width, inner, heads, layers, exits=(layers,), meaning=width)
    counts = [
        f"{view}_{figure}"
        for figure in ("none", "easy", "hard", "marked_odds", "hard_odds")
        for view in ("headword", "wording", "before", "after")
    ]
    return {
        "reader": {"heads": EXCERPTS, "tokenizer": "vocab.txt", "weights": [weights.name], "shape": asdict(shape)},
        "features": {"prior": [*_PRIOR.split(), *counts], "ranker": _RANKER.split()},
    }
