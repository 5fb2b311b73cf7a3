"""In Triton's interpreter, unless the machine has a GPU."""

import os
import subprocess
import sys

import numpy as np
import pytest
import torch

from nativelike.model.cd.eager import Eager
from nativelike.model.cd.tuned import Tuned
from tests.support.kernels import every_span, random_network, random_sentences, reference_scores

DEVICE = "cpu" if os.environ.get("TRITON_INTERPRET") == "1" else "cuda"
pytestmark = [
    pytest.mark.skipif(sys.platform != "linux", reason="Triton is for Linux"),
    pytest.mark.skipif(DEVICE == "cuda" and not torch.cuda.is_available(), reason="set TRITON_INTERPRET=1"),
]
HALF = 3e-3

COMPILE = """
import triton
from triton.backends.compiler import GPUTarget
from triton.compiler import ASTSource
from nativelike.model.cd.gpu_kernels import plain_step, span_step

kinds = {"*fp16": "V table h new_h", "*i32": "ids stop steps after parent", "i32": "stride left live"}
kinds = {name: kind for kind, names in kinds.items() for name in names.split()}
for kernel, constants in (plain_step, {"STATES": False, "TRACE": True, "states": None}), (span_step, {}):
    constants["WIDTH"] = 224
    signature = {name: "constexpr" if name in constants else kinds.get(name, "*fp32") for name in kernel.arg_names}
    aligned = {(n,): [["tt.divisibility", 16]] for n, kind in enumerate(signature.values()) if "*" in kind}
    built = triton.compile(ASTSource(kernel, signature, constants, aligned), GPUTarget("cuda", 90, 32))
    print(len(built.asm["cubin"]) > 0, "mma" in built.asm["ptx"])
"""


def on_gpu(network, memory=2**30):
    from nativelike.model.cd.gpu import GpuKernels

    return Tuned(network.to(DEVICE), GpuKernels(network, memory))


@pytest.mark.parametrize(("hidden", "lengths"), [(200, [3]), (40, [7, 1, 6, 7, 2])])
def test_scores_agree_with_the_reference(hidden, lengths):
    network, sentences = random_network(hidden), random_sentences(lengths)
    spans = every_span(sentences)
    expected = reference_scores(network, sentences, spans)
    assert on_gpu(network).scores(sentences, spans).tolist() == pytest.approx(expected, abs=HALF)


def test_repeated_and_empty_spans_agree_with_the_reference():
    network, sentences = random_network(), random_sentences([4, 2, 5])
    spans = np.array([(0, 1, 3), (0, 1, 3), (0, 1, 1), (0, 4, 4), (2, 0, 5), (2, 0, 0), (2, 0, 2)])
    expected = reference_scores(network, sentences, spans)
    assert on_gpu(network).scores(sentences, spans).tolist() == pytest.approx(expected, abs=HALF)


def test_the_plain_pass_agrees_with_torch():
    network, sentences = random_network(), random_sentences([2, 5, 1, 3] * 17)
    states, outputs = Eager(network).states(sentences), network(sentences)
    tuned = on_gpu(network)
    assert torch.allclose(tuned.states(sentences).cpu(), states, atol=HALF)
    assert torch.allclose(tuned.outputs(sentences).cpu(), outputs, atol=HALF)


def test_a_batch_is_cut_to_fit_the_memory():
    network, sentences = random_network(), random_sentences([3, 2, 3, 3])
    spans, parts = every_span(sentences), []
    expected = reference_scores(network, sentences, spans)
    tuned = on_gpu(network, memory=20_000)
    span_sums = tuned.kernels.span_sums
    tuned.kernels.span_sums = lambda *part: parts.append(part) or span_sums(*part)
    assert tuned.scores(sentences, spans).tolist() == pytest.approx(expected, abs=HALF)
    assert len(parts) == 3


def test_the_kernels_compile_to_tensor_core_code_for_an_h100(tmp_path):
    variables = os.environ | {"TRITON_INTERPRET": "0", "TRITON_CACHE_DIR": str(tmp_path)}
    done = subprocess.run([sys.executable, "-c", COMPILE], env=variables, capture_output=True, text=True, timeout=300)
    assert done.stdout == "True True\n" * 2, done.stderr
