import pytest
from tokenizers import Tokenizer, models, pre_tokenizers, processors

from nativelike.model.reading.pieces import Splitter


@pytest.mark.parametrize(("count", "each"), [(3, 4), (60, 1)])
def test_only_a_wall_of_emoji_is_cut_short(tmp_path, count, each):
    alphabet = ["<s>", "</s>", *pre_tokenizers.ByteLevel.alphabet()]
    tokenizer = Tokenizer(models.BPE({piece: number for number, piece in enumerate(alphabet)}, []))
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.post_processor = processors.RobertaProcessing(("</s>", 1), ("<s>", 0))
    tokenizer.save(str(tmp_path / "tokenizer.json"))
    pieces = Splitter(tmp_path / "tokenizer.json").encode(["🐙"] * count)
    assert pieces.bounds == tuple(range(1, 2 + each * count, each))
