"""An encoder whose sums are not BERT's, such as ModernBERT or DeBERTa. transformers runs it, whole."""

from collections.abc import Mapping
from typing import Any, Self

import torch
from torch import Tensor, nn
from transformers import AutoConfig, AutoModel


class ForeignEncoder(nn.Module):
    def __init__(self, model: Any) -> None:
        super().__init__()
        self.model = model

    @classmethod
    def from_config(cls, config: Mapping[str, Any]) -> Self:
        return cls(AutoModel.from_config(AutoConfig.for_model(**config), dtype=torch.float32))

    def forward(self, ids: Tensor, present: Tensor, first: int, last: int) -> Tensor:
        return self.model(input_ids=ids, attention_mask=present.long()).last_hidden_state
