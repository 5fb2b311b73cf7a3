"""Random classifiers and batches, and the reference's answers for them."""

import os
import shutil

# Triton reads this when it is first imported, which any test might do.
if not shutil.which("nvidia-smi"):
    os.environ.setdefault("TRITON_INTERPRET", "1")


def random_network(hidden=24, width=10, vocabulary=60, seed=0, gain=2.0):
    import torch

    from nativelike.model.cd.classifier import Classifier

    torch.manual_seed(seed)
    network = Classifier(torch.randn(vocabulary, width), hidden).eval().requires_grad_(False)
    for parameter in network.parameters():
        parameter *= gain
    return network


def random_sentences(lengths, vocabulary=60, seed=0):
    import numpy as np

    random = np.random.default_rng(seed)
    return [random.integers(vocabulary, size=length).tolist() for length in lengths]


def every_span(sentences, longest=5):
    import numpy as np

    return np.array(
        [
            (number, start, end)
            for number, ids in enumerate(sentences)
            for start in range(len(ids))
            for end in range(start + 1, min(start + longest, len(ids)) + 1)
        ]
    )


def reference_scores(network, sentences, spans):
    from nativelike.model.cd import reference

    return [float(reference.decompose(network, sentences[n], start, end)[0][0]) for n, start, end in spans]


def scattered_spans(seed):
    """Sentences, and spans that may be repeated, empty and out of order."""
    import numpy as np

    random = np.random.default_rng(seed)
    sentences = random_sentences(random.integers(1, 9, 5), seed=seed)
    spans = np.array(
        [(n, *np.sort(random.integers(len(sentences[n]) + 1, size=2))) for n in random.integers(4, size=30)]
    )
    return sentences, spans[np.argsort(spans[:, 0])] if seed % 2 else spans


def weights_of(network):
    from nativelike.model.compute.device import Device, Weights

    return Weights({name: tensor.numpy() for name, tensor in network.state_dict().items()}, Device("cpu"))
