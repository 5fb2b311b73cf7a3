"""PyTorch's answers are patched, as no one machine has every fault."""

import pytest
import torch

from nativelike.model import NativelikeError
from nativelike.model.compute import device


def failing(message):
    def fail(*args, **options):
        raise RuntimeError(message)

    return fail


@pytest.fixture
def one_gpu(monkeypatch):
    monkeypatch.setattr(torch.backends.cuda, "is_built", lambda: True)
    monkeypatch.setattr(torch.cuda, "init", lambda: None)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 1)
    monkeypatch.setattr(torch, "ones", lambda size, device: torch.zeros(size))


@pytest.mark.parametrize(
    ("target", "replacement", "cause"),
    [
        ("torch.backends.cuda.is_built", lambda: False, "built without CUDA"),
        ("torch.cuda.init", failing("The NVIDIA driver on your system is too old"), "too old .this PyTorch needs"),
        ("torch.cuda.device_count", lambda: 0, "sees 0 GPUs"),
        ("torch.ones", failing("CUDA error: no kernel image is available\nAdvice"), "is available .this PyTorch"),
    ],
)
def test_a_gpu_that_cannot_be_used_is_explained(one_gpu, monkeypatch, caplog, tmp_path, target, replacement, cause):
    monkeypatch.setattr(target, replacement)
    with pytest.raises(NativelikeError, match=cause) as refusal:
        device.choose_device("cuda")
    monkeypatch.setattr(device, "NVIDIA_DEVICE", tmp_path / "nvidiactl")
    assert (device.choose_device("auto").type, caplog.records) == ("cpu", [])
    device.NVIDIA_DEVICE.touch()
    assert device.choose_device("auto").type == "cpu"
    assert [record.cause in str(refusal.value) for record in caplog.records] == [True]


def test_a_gpu_that_works_is_chosen_unless_the_cpu_is_named(one_gpu):
    assert [str(device.choose_device(name)) for name in ("auto", "cuda:0", "cpu")] == ["cuda", "cuda:0", "cpu"]
