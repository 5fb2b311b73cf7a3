import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nativelike.model import NativelikeError
from nativelike.model.glossary import Entry, read_entries, write_entries
from nativelike.model.text.spreadsheet import original_cell, safe_cell


@pytest.fixture
def read(tmp_path):
    def read(content):
        (tmp_path / "g.csv").write_bytes(content.encode() if isinstance(content, str) else content)
        return read_entries(tmp_path / "g.csv")

    return read


@pytest.mark.parametrize(
    "content",
    [
        'form,meaning\nwon\'t wash,"is weak, as an excuse"\n',
        "\ufeffOur glossary;\r\n\r\nMeaning;Form;Grade\r\nis weak, as an excuse; Won’t  wash ;2,0\r\n;;\r\n",
        "form\tnotes\tmeaning\nwon't wash\tany\tis weak, as an excuse",
    ],
)
def test_files_as_people_save_them_give_the_same_entries(read, content):
    assert read(content) == ([Entry("won't wash", "is weak, as an excuse")], [])


def test_bad_rows_are_named_and_good_ones_kept(read):
    entries, errors = read("form,meaning,grade\nno meaning,\nodd,strange,7\nfine,good\ncomma,one,2,two\n")
    assert entries == [Entry("fine", "good")]
    assert [error.split(":")[1] for error in errors] == ["2", "3", "5"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("a,b\n1,2", "no header"),
        (b"form,meaning\ncaf\xe9,x", "UTF-8.*--encoding"),
        ("# nativelike glossary, format 2\n", "format 2"),
    ],
)
def test_unreadable_files_are_refused_with_the_cause(read, content, cause):
    with pytest.raises(NativelikeError, match=cause):
        read(content)


def test_an_unclosed_quote_costs_only_its_row(read):
    entries, errors = read('form,meaning\none,"the first\ntwo,the second\nthree,"the third, quoted"\nfour,"the last\n')
    assert [entry.form for entry in entries] == ["two", "three"]
    assert [error.split(":")[1] for error in errors] == ["2", "5"]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-le"])
def test_another_encoding_can_be_named(tmp_path, encoding):
    (tmp_path / "g.csv").write_text("form,meaning\r\npassé,old\r\n", encoding)
    assert read_entries(tmp_path / "g.csv", encoding)[0][0].form == "passé"


def test_written_entries_read_back_whole_and_start_no_formula(read):
    entries = [Entry("+1", '=HYPERLINK("x")', "n", 1, "mixed", "-a", ("uk", "ie"), ("insult",), ("plus one", "a, b"))]
    write_entries(entries, file := io.StringIO())
    assert "\n'+1,\"'=HYPERLINK" in file.getvalue()
    assert read(file.getvalue()) == (entries, [])


@settings(derandomize=True)
@given(st.text("'=+-@ \ta", max_size=5))
def test_safe_cells_can_be_undone(text):
    assert original_cell(safe_cell(text)) == text
    assert not safe_cell(text).lstrip().startswith(("=", "+", "-", "@"))
