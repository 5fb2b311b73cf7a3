"""Fetch a pretrained encoder. Only training does this; a trained model folder needs no download."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import torch
from torch import Tensor, nn

from nativelike.model.errors import NativelikeError
from nativelike.model.reading import MOST_PIECES
from nativelike.model.reading.network import Encoder
from nativelike.model.reading.shape import TRANSFORMERS, Shape

BERT = "google-bert/bert-base-uncased"
MINILM = "sentence-transformers/all-MiniLM-L6-v2"
ROBERTA = "FacebookAI/roberta-base"
_FIRST_POSITION = {"bert": 0, "distilbert": 0, "electra": 0, "roberta": 2, "xlm-roberta": 2, "camembert": 2}
"""The families whose sums are BERT's."""
_LAYER = {
    "query": r"attention\.(self\.query|q_lin)",
    "key": r"attention\.(self\.key|k_lin)",
    "value": r"attention\.(self\.value|v_lin)",
    "mix": r"attention\.(output\.dense|out_lin)",
    "attention_norm": r"(attention\.output\.LayerNorm|sa_layer_norm)",
    "up": r"(intermediate\.dense|ffn\.lin1)",
    "down": r"(output\.dense|ffn\.lin2)",
    "output_norm": r"(output\.LayerNorm|output_layer_norm)",
}


@contextmanager
def _loading(name: str) -> Iterator[Any]:
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        yield transformers
    except (OSError, ValueError) as error:
        raise NativelikeError(f"cannot load the pretrained model {name}: {str(error).splitlines()[0]}") from error


def load_pretrained(name: str) -> Any:
    """`name` is a Hugging Face model or a local folder."""
    with _loading(name) as transformers:
        return transformers.AutoModel.from_pretrained(name, dtype=torch.float32)


def load_tokenizer(name: str) -> Any:
    with _loading(name) as transformers:
        return transformers.AutoTokenizer.from_pretrained(name)


def pretrained_encoder(name: str, most_layers: int | None) -> tuple[Shape, nn.Module]:
    """A BERT-shaped model becomes an `Encoder` of its lowest layers. Any other stays whole, in its own code."""
    model = load_pretrained(name)
    config, words = model.config, model.get_input_embeddings().weight
    if config.is_encoder_decoder or getattr(config, "max_position_embeddings", MOST_PIECES + 2) < MOST_PIECES + 2:
        raise NativelikeError(f"{name} is not an encoder that reads {MOST_PIECES} word pieces")
    shape = Shape(len(words), MOST_PIECES, config.hidden_size, 0, config.num_attention_heads, config.num_hidden_layers)
    activation = getattr(config, "hidden_act", None) or getattr(config, "activation", None)
    if config.model_type not in _FIRST_POSITION or words.shape[1] != shape.width or activation != "gelu":
        from nativelike.model.reading.foreign import ForeignEncoder

        words.requires_grad_(False)
        return replace(shape, architecture=TRANSFORMERS), ForeignEncoder(model)
    tensors = _renamed(model.state_dict(), _FIRST_POSITION[config.model_type], min(shape.layers, most_layers or 999))
    shape = replace(
        shape,
        inner=len(tensors["layers.0.up.bias"]),
        layers=min(shape.layers, most_layers or shape.layers),
        epsilon=getattr(config, "layer_norm_eps", 1e-12),
    )
    encoder = Encoder(shape)
    encoder.load_state_dict(tensors)
    return shape, encoder


def _renamed(theirs: dict[str, Tensor], first_position: int, layers: int) -> dict[str, Tensor]:
    def find(pattern: str) -> Tensor:
        return next(tensor for name, tensor in theirs.items() if re.fullmatch(pattern, name))

    positions = theirs["embeddings.position_embeddings.weight"][first_position:][:MOST_PIECES]
    kinds = theirs.get("embeddings.token_type_embeddings.weight", torch.zeros(1))
    ours = {"words": theirs["embeddings.word_embeddings.weight"], "positions": positions + kinds[0]}
    for part in ("weight", "bias"):
        ours[f"norm.{part}"] = theirs[f"embeddings.LayerNorm.{part}"]
        for number in range(layers):
            layer = {name: find(rf"\w+\.layer\.{number}\.{pattern}\.{part}") for name, pattern in _LAYER.items()}
            layer["query_key_value"] = torch.cat([layer.pop(name) for name in ("query", "key", "value")])
            ours |= {f"layers.{number}.{name}.{part}": tensor for name, tensor in layer.items()}
    return ours
