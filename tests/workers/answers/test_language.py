"""Answers in a reader's own language."""

import ast
import json
import re
from pathlib import Path

import polib
import pytest

from nativelike.model.glossary.translations import LANGUAGES, stamp
from nativelike.workers.answers.language import CATALOGUES, accepted_language, translator

WORKERS = Path(__file__).parents[3] / "workers"


def sentences():
    sources = [*WORKERS.glob("answers/*.py"), WORKERS / "bot/chat.py"]
    calls = (n for path in sources for n in ast.walk(ast.parse(path.read_text("utf-8"))) if isinstance(n, ast.Call))
    marked = (call.args[0] for call in calls if re.search(r"(\.say|^translatable)$", ast.unparse(call.func)))
    return {argument.value for argument in marked if isinstance(argument, ast.Constant)}


@pytest.mark.parametrize("language", LANGUAGES)
def test_each_catalogue_has_exactly_the_bots_sentences_with_their_slots(language):
    catalogue = polib.pofile(str(CATALOGUES / f"{language}.po"))
    assert {entry.msgid for entry in catalogue.translated_entries()} == sentences()
    for entry in catalogue:
        assert translator(language)(entry.msgid) == entry.msgstr
        assert re.findall(r"\{.*?\}", entry.msgstr) == re.findall(r"\{.*?\}", entry.msgid)


@pytest.mark.parametrize(
    ("header", "language"),
    [
        ("pt-BR,pt;q=0.9,en;q=0.8", "pt-BR"),
        ("en-US,en;q=0.9,es;q=0.8", None),
        ("en;q=0.2, nl, DE;q=0.8", "de"),
        ("fr;q=0, ja;q=x, *", None),
        ("", None),
    ],
)
def test_accept_language_gives_the_first_choice_that_is_offered(header, language):
    assert accepted_language(header) == language


def test_the_define_command_teaches_beside_the_english(cli, tmp_path):
    (tmp_path / "model/translations").mkdir(parents=True)
    rows = "knackered,very tired,uk,,k1,I'm knackered.\nknackered,broken,uk; au,vulgar,k2,\n"
    (tmp_path / "model/glossary.csv").write_text(f"form,meaning,regions,tags,id,example\n{rows}")
    rows = f"k1,{stamp('very tired')},todmüde\nk2,{stamp('worn out')},kaputt\n"
    (tmp_path / "model/translations/de.csv").write_text(f"id,english,translation\n{rows}", "utf-8")

    def define(*words):
        return cli.run("define", "--model", "model", *words)

    assert define("what", "is", "knackered?", "--language", "de").stdout.splitlines() == [
        "knackered: very tired · todmüde (britisch; unbedenklich)",
        "  Beispiel: I'm knackered.",
        "knackered: broken (britisch, australisch; vulgär, kann Anstoß erregen)",
    ]
    first = {"form": "knackered", "meaning": "very tired", "example": "I'm knackered.", "regions": ["uk"], "tags": []}
    assert json.loads(define("nackered", "--format", "jsonl").stdout)["senses"][0] == first | {"translation": None}
    refused = define("knackered", "--language", "xx")
    assert refused.returncode == 1 and "the languages are es, pt-BR" in refused.stderr
