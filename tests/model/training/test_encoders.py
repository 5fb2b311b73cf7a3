import numpy as np
import pytest
import torch
import transformers

from nativelike.model import NativelikeError
from nativelike.model.manifest import SHIPPED, Manifest
from nativelike.model.reading import OUTPUTS
from nativelike.model.scanning.parts import Parts
from nativelike.model.training.folder import save_reader, start_folder
from nativelike.model.training.pretrained import pretrained_encoder
from nativelike.model.training.reader import new_network
from tests.model.format1.test_released_folder import FOLDER

SMALL = {"vocab_size": 40, "hidden_size": 32, "num_hidden_layers": 3, "num_attention_heads": 2, "pad_token_id": 1}
FAMILIES = {
    "bert": "bert",
    "roberta": "bert",
    "xlm-roberta": "bert",
    "distilbert": "bert",
    "electra": "transformers",
    "albert": "transformers",
    "mpnet": "transformers",
    "deberta-v2": "transformers",
    "modernbert": "transformers",
}
IDS = [[5, 9, 7, 20, 6], [5, 30, 6]]


def pretrained(family, folder, **settings):
    torch.manual_seed(0)
    inner = {"hidden_dim" if family == "distilbert" else "intermediate_size": 48}
    config = transformers.AutoConfig.for_model(family, **SMALL | inner | settings)
    model = transformers.AutoModel.from_config(config).eval()
    model.save_pretrained(folder)
    return model


@pytest.mark.parametrize(("family", "architecture"), FAMILIES.items())
def test_a_saved_reader_computes_what_transformers_does(tmp_path, family, architecture):
    model = pretrained(family, tmp_path / "encoder")
    network = new_network(str(tmp_path / "encoder"), None, meaning=4, seed=0)
    assert network.shape.architecture == architecture
    start_folder(Manifest.read(FOLDER), tmp_path / "out", "")
    manifest = save_reader(Manifest.read(tmp_path / "out"), network, np.zeros((2, 4)), SHIPPED / "vocab.txt")
    manifest.verify()
    for ids, outputs in zip(IDS, Parts(manifest, "cpu").reader.read(IDS), strict=True):
        with torch.no_grad():
            expected = network.use(model(input_ids=torch.tensor([ids])).last_hidden_state[0])
        assert outputs[:, OUTPUTS:] == pytest.approx(expected.numpy(), abs=1e-4)


def test_only_the_lowest_layers_are_kept(tmp_path):
    pretrained("roberta", tmp_path)
    shape, encoder = pretrained_encoder(str(tmp_path), 2)
    assert shape.layers == len(encoder.layers) == 2


def test_an_encoder_that_reads_too_little_is_refused(tmp_path):
    pretrained("bert", tmp_path, max_position_embeddings=64)
    with pytest.raises(NativelikeError, match="reads 192 word pieces"):
        pretrained_encoder(str(tmp_path), None)
