"""Fetch a pretrained encoder. Only training does this; a trained model folder needs no download."""

from typing import Any

from nativelike.model.errors import NativelikeError

BERT = "google-bert/bert-base-uncased"
MINILM = "sentence-transformers/all-MiniLM-L6-v2"


def load_pretrained(name: str) -> Any:
    """`name` is a Hugging Face model or a local folder, with BERT's uncased vocabulary."""
    from transformers import AutoModel, logging

    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        return AutoModel.from_pretrained(name)
    except (OSError, ValueError) as error:
        raise NativelikeError(f"cannot load the pretrained model {name}: {str(error).splitlines()[0]}") from error
