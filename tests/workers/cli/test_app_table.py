"""`glossary export --format app`. The app's own tests read the shipped table."""

import json

import pytest
from typer.testing import CliRunner

from nativelike.model import NativelikeError
from nativelike.model.glossary.translations import stamp
from nativelike.workers.cli import build_app

HEADER = "form,meaning,pos,variants,id,rating,origin\n"
ROWS = [
    "duck,zero in cricket,n,,s00000001,w5 h8 o0,labels\n",
    "duck,avoid a question,v,,s00000002,w7 h6 o2,\n",
    "yeet someone out,throw out,v,yoink,s00000003,w9 h9 o9,\n",
    "b'y,boy,n,,s00000004,w9 h9 o8,\n",
]


@pytest.fixture
def export(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*words, rows=ROWS):
        (tmp_path / "glossary.csv").write_text(HEADER + "".join(rows))
        command = ["glossary", "export", *words, "--set", f"model={tmp_path}"]
        return CliRunner().invoke(build_app(), command, catch_exceptions=False)

    return run


def test_the_table_keeps_nothing_of_the_glossarys_order_or_origins(export):
    table = export("--format", "app").stdout
    assert table == export("--format", "app", rows=ROWS[::-1]).stdout and "labels" not in table
    assert [row.split("\t")[2] for row in json.loads(table)["senses"]][1:3] == ["avoid a question", "zero in cricket"]


def test_it_has_the_patterns_and_their_inflections(export):
    table = json.loads(export("--format", "app").stdout)
    assert table["index"]["yeet"] == "yeet @someone out\t3"
    assert {"yoink", "b'y"} <= set(table["index"]) and "by" not in table["index"]
    assert (table["words"]["yeeted"], table["words"]["ducking"]) == (" yeet:v", "v duck:v")


def test_it_has_fresh_translations_and_the_bots_sentences(export, tmp_path):
    (tmp_path / "translations").mkdir()
    rows = f"id,english,translation\ns00000003,{stamp('throw out')},echar\ns00000004,{stamp('girl')},chica\n"
    (tmp_path / "translations" / "es.csv").write_text(rows)
    spanish = json.loads(export("--format", "app").stdout)["languages"]["es"]
    assert spanish["meanings"] == "s00000003\techar"
    assert "{meaning}" in spanish["messages"]["may mean: {meaning}"]


def test_only_the_other_formats_take_a_community(export):
    with pytest.raises(NativelikeError, match="same for every community"):
        export("r/a", "--format", "app")
    assert export().exit_code == 2
