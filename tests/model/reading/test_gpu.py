"""On a GPU if the machine has one, and otherwise the same float16 sums on its CPU."""

import numpy as np
import pytest
import torch

from nativelike.model.reading.eager import EagerReader, load_network
from nativelike.model.reading.light import LightReader
from tests.model.reading.test_reader import random_passages, random_reader


def test_half_precision_agrees_with_float32_at_every_exit():
    stored, batch = random_reader(layers=3), random_passages([3, 17, 9])
    network = load_network(stored, torch.device("cuda" if torch.cuda.is_available() else "cpu"))
    readers = EagerReader(network, torch.float16), EagerReader(network), LightReader(stored)
    half, full, light = (
        np.concatenate([own.ravel() for own in reader.read(batch, lambda exit_, row, _: row > exit_)])
        for reader in readers
    )
    assert half == pytest.approx(light, abs=0.02)
    assert not np.array_equal(half, full)
