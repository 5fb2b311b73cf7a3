import lzma
from collections import Counter

import pytest

from nativelike.model import NativelikeError
from nativelike.model.l1.documents import Document
from nativelike.model.l1.inli import read_folder
from nativelike.model.l1.reddit import split_by_author


def test_every_elements_text_is_read_in_any_declared_encoding(tmp_path):
    xml = '<?xml version="1.0" encoding="{}"?><w id="9"><c>Café &amp; <b>tea</b> time</c>\n<x><![CDATA[a<b]]></x></w>'
    for encoding in ("utf-8", "utf-16", "iso-8859-1"):
        (tmp_path / f"{encoding}.XML").write_bytes(xml.format(encoding).encode(encoding))
    (tmp_path / "._utf-8.xml").write_bytes(b"\0\5")
    documents, errors = read_folder(tmp_path)
    assert ([document.text for document in documents], errors) == (["Café &\ntea\ntime\na<b"] * 3, [])


def test_labels_come_from_the_key_or_else_the_subfolder_or_the_name(tmp_path):
    (tmp_path / "Odia").mkdir()
    for name in ("Odia/1.xml", "ta_2.xml", "test.xml"):
        (tmp_path / name).write_text("<a>text</a>")
    assert [document.label for document in read_folder(tmp_path)[0]] == ["Odia", "TA", None]
    (tmp_path / "key").write_bytes(b"\xef\xbb\xbf1.xml\tBE\r\n\r\ntest\tHI \r\n")
    assert [document.label for document in read_folder(tmp_path, tmp_path / "key")[0]] == ["BE", None, "HI"]
    (tmp_path / "key").write_text("1.xml\tBE\n1.xml\tHI\n")
    with pytest.raises(NativelikeError, match=r"key:2: 1\.xml already has the label BE"):
        read_folder(tmp_path, tmp_path / "key")


@pytest.mark.parametrize(
    ("xml", "message"),
    [
        ('<!DOCTYPE a [<!ENTITY x "y"><!ENTITY z "&x;&x;">]><a>&z;</a>', "declares entities"),
        ('<!DOCTYPE a [<!ENTITY x SYSTEM "good.xml">]><a>&x;</a>', "declares entities"),
        ("<a>\nfish & chips</a>", "line 2"),
        ('<?xml version="1.0" encoding="nope"?><a/>', "encoding"),
        (f"<a>{'x' * 50_001}</a>", "the limit is 50,000"),
        (" " * 2_000_001, "over the limit"),
    ],
    ids=range(6),
)
def test_a_bad_xml_file_is_named_and_the_rest_are_read(tmp_path, xml, message):
    (tmp_path / "bad.xml").write_text(xml)
    (tmp_path / "good.xml").write_text("<a>fine</a>")
    documents, (error,) = read_folder(tmp_path)
    assert documents == [Document("good.xml", "fine")]
    assert "bad.xml" in error and message in error


def test_reddit_sets_are_balanced_capped_and_share_no_author(tmp_path):
    sizes = {"UK": 12, "Germany": 5, "Austria": 5, "Spain": 4}
    for part in ("europe", "other"):
        (tmp_path / part).mkdir()
        for country, size in sizes.items():
            authors = [f"{country}{n}" for n in (range(size) if part == "europe" else (0, 99))]
            lines = "".join(f"{author}\ti do n't know {n},\n" for author in authors for n in range(9))
            (tmp_path / part / f"{country}.tsv.xz").write_bytes(lzma.compress(lines.encode()))

    sets = split_by_author(tmp_path, languages=2, authors=100, sentences=3, seed=0)
    assert {name: Counter(d.label for d in documents) for name, documents in sets.items()} == {
        "train": {"English": 6, "German": 6},
        "test-europe": {"English": 2, "German": 2},
        "test-other": {"English": 2, "German": 2},
    }
    documents = [document for each in sets.values() for document in each]
    assert len({document.id for document in documents}) == len(documents)
    assert all(d.text.count("don't") == 3 and "," not in d.text for d in documents)
