import csv
import io
import json
import re
import subprocess
import sys
from html import unescape
from pathlib import Path

import pytest
from typer.testing import CliRunner

from nativelike.model import NativelikeError
from nativelike.model.l1 import folder
from nativelike.workers.cli import build_app

ROOT = Path(__file__).parents[3]


@pytest.fixture
def l1(tmp_path, monkeypatch, models):
    """Runs a command in this process, beside a trained model of each kind."""
    monkeypatch.chdir(tmp_path)
    for kind, model in models.items():
        folder.save(model, tmp_path / kind)
    return lambda *args: CliRunner().invoke(build_app(), ["l1", *map(str, args)], catch_exceptions=False)


def jsonl(path, *rows):
    Path(path).write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def rows(documents):
    return [{"id": d.id, "l1": d.label, "text": d.text} for d in documents]


def test_train_evaluate_and_predict_as_real_processes(cli, tmp_path, documents, unseen):
    jsonl(tmp_path / "train.jsonl", *rows(documents))
    (tmp_path / "xml").mkdir()
    for document in unseen:
        (tmp_path / "xml" / f"{document.id}.xml").write_text(f"<doc><comment>{document.text}</comment></doc>")
    key = sorted(f"{document.id}.xml\t{document.label[:2].upper()}" for document in unseen)
    (tmp_path / "key.txt").write_text("\n".join(key))

    assert cli.run("l1", "train", "train.jsonl", "--model", "ngram", "--out", "m").returncode == 0
    figures = json.loads(cli.run("l1", "evaluate", "m", "xml", "--labels", "key.txt", "--json").stdout)
    assert (figures["accuracy"], figures["confusion"]) == (1, [[10, 0, 0], [0, 10, 0], [0, 0, 10]])
    assert (tmp_path / "m" / "confusion.png").read_bytes().startswith(b"\x89PNG")
    predicted = cli.run("l1", "predict", "m", "xml", "--format", "inli")
    assert predicted.stdout.splitlines() == key
    assert "10  33.3%  Tamil" in predicted.stderr


def test_a_network_trains_on_a_spreadsheet_and_the_users_vectors(l1, documents):
    with Path("data.csv").open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file, delimiter=";").writerows([["Essay", "Tongue"], *([d.text, d.label] for d in documents)])
    Path("v.txt").write_text("kindly 1 0 0\nindeed 0 1 0\nsimply 0 0 1\n")
    fields = ["--field", "text=essay", "--field", "label=tongue"]
    options = ["--vectors", "v.txt", "--embeddings", "tuned", "--units", 8, "--epochs", 1]
    trained = l1("train", "data.csv", "--out", "m", *fields, *options)
    assert "Epoch 1: validation loss" in trained.stderr
    assert json.loads(trained.stdout)["labels"] == ["Bengali", "Hindi", "Tamil"]
    assert folder.load(Path("m")).han.network.table.weight.shape[1] == 3
    assert "Accuracy 100.0%" in l1("evaluate", "m", "data.csv", *fields).stdout


def test_bad_rows_are_named_and_the_rest_are_measured(l1, unseen):
    odd = [{"id": "blank", "l1": "Tamil", "text": " "}, {"id": "bare", "text": "hi", "subreddit": "x"}, [1]]
    jsonl("d.jsonl", *rows(unseen), *odd, {"l1": r"$\Odia$", "text": "hello"})
    result = l1("evaluate", "hybrid", "d.jsonl", "--json", "--plot", "p.svg")
    assert result.exit_code == 1
    for message in ("blank has no text", "bare has no label", "d.jsonl:33", r"not trained on $\Odia$"):
        assert message in result.stderr
    assert json.loads(result.stdout)["accuracy"] == round(30 / 31, 4)
    assert "<svg" in Path("p.svg").read_text()


def test_spellings_of_one_label_are_one_label(l1, unseen):
    jsonl("d.jsonl", *({"l1": label, "text": "we saw"} for label in ("HINDI", "hi", "Ｈｉｎｄｉ")), *rows(unseen))
    trained = l1("train", "d.jsonl", "--model", "ngram", "--view", "words", "--out", "m")
    assert json.loads(trained.stdout)["labels"] == ["Bengali", "Hindi", "Tamil"]


def test_text_stays_text_in_the_page_and_the_spreadsheet(l1):
    text = '<script>alert("x")</script> &amp; Kindly, 😀 <b>home'
    jsonl("d.jsonl", {"id": "=1+<i>", "text": text})
    result = l1("predict", "han", "d.jsonl", "--format", "csv", "--explain", "page.html")
    assert list(csv.reader(io.StringIO(result.stdout)))[1][0] == "'=1+<i>"
    page = Path("page.html").read_text(encoding="utf-8")
    assert not re.search("<(script|b|i)>", page)
    runs = re.findall(r'<div class="run" style="--shade:([\d.]+)".*?>(.*)</div>', page)
    assert " ".join(unescape(re.sub("<.*?>", "", run)) for _, run in runs) == text
    assert max(shade for shade, _ in runs) == "1.00"


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("predict ngram d.jsonl --explain p.html", "an ngram model lacks"),
        ("predict ngram d.jsonl --out d.jsonl", "would be overwritten"),
        ("predict nowhere d.jsonl", "no first-language model in nowhere"),
        ("predict han d.jsonl --device tpu", "unknown device"),
        ("predict han missing.jsonl", "missing.jsonl: cannot be read"),
        ("predict han han", "no .xml files"),
        ("evaluate ngram d.jsonl --plot p.doc", "must end in .png"),
        ("evaluate ngram d.jsonl --field label=tongue", "no labels"),
        ("train d.jsonl --out d.jsonl/m", "cannot write in this folder"),
        ("train d.jsonl --out m --view verbs", "'verbs' is not one of"),
        ("train d.jsonl --out m --model ngram --vectors v.txt", "unused"),
        ("cross-validate d.jsonl --folds 11", "at least 11 documents"),
    ],
)
def test_mistakes_get_a_one_line_error(l1, unseen, command, message):
    jsonl("d.jsonl", *rows(unseen))
    with pytest.raises(NativelikeError, match=message):
        l1(*command.split())


def test_nothing_but_its_own_commands_names_the_package():
    importing = re.compile(r"model\.l1|\bl1_files\b|commands\.l1|from \.+l1|import .*\bl1\b")
    sources = [path for top in ("model", "stream", "workers") for path in (ROOT / top).rglob("*.py")]
    users = {path.relative_to(ROOT).as_posix() for path in sources if importing.search(path.read_text("utf-8"))}
    assert {path for path in users if not path.startswith("model/l1/")} == {
        "workers/cli/commands/l1.py",
        "workers/cli/l1_files.py",
    }


def test_starting_any_command_leaves_the_package_unloaded():
    code = "import sys, nativelike.workers.cli as cli; cli.build_app(); print('nativelike.model.l1' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
