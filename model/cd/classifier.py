"""The nativeness classifier of Harust, Murawaki and Kurohashi (2020)."""

from collections.abc import Mapping, Sequence
from typing import cast

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence, pad_sequence


class Classifier(nn.Module):
    """Embeddings, a BiLSTM, the mean over tokens, Linear, tanh, Linear: y = (native, neutral, L2)."""

    def __init__(self, embeddings: Tensor, hidden: int = 200) -> None:
        super().__init__()
        self.embeddings: Tensor
        self.register_buffer("embeddings", embeddings)
        self.lstm = nn.LSTM(embeddings.shape[1], hidden, bidirectional=True, batch_first=True)
        self.inner = nn.Linear(2 * hidden, hidden)
        self.outer = nn.Linear(hidden, 3)

    @classmethod
    def from_tensors(cls, tensors: Mapping[str, Tensor]) -> "Classifier":
        network = cls(tensors["embeddings"].float(), tensors["lstm.weight_hh_l0"].shape[1])
        network.load_state_dict({name: tensors[name] for name in network.state_dict()})
        return network.eval().requires_grad_(False)

    def direction(self, which: int) -> tuple[Tensor, Tensor, Tensor]:
        """W, V and the summed bias of the forward (0) or backward (1) LSTM, with gates in the order i, f, g, o."""
        inputs, recurrent, input_bias, recurrent_bias = cast(list[list[Tensor]], self.lstm.all_weights)[which]
        return inputs, recurrent, input_bias + recurrent_bias

    def head(self, pooled: Tensor) -> Tensor:
        return self.outer(torch.tanh(self.inner(pooled)))

    def states(self, sentences: Sequence[Sequence[int]]) -> Tensor:
        """The BiLSTM's output for each token, as (sentence, token, unit), zero past a sentence's end."""
        ids = pad_sequence([torch.tensor(ids) for ids in sentences], batch_first=True).to(self.embeddings.device)
        lengths = torch.tensor([len(ids) for ids in sentences])
        packed = pack_padded_sequence(self.embeddings[ids], lengths, batch_first=True, enforce_sorted=False)
        return pad_packed_sequence(self.lstm(packed)[0], batch_first=True)[0]

    def forward(self, sentences: Sequence[Sequence[int]]) -> Tensor:
        lengths = self.embeddings.new_tensor([len(ids) for ids in sentences])
        return self.head(self.states(sentences).sum(1) / lengths[:, None])
