import csv
import json

from nativelike.model.glossary import read_entries

TEXT = "They fobbed us off with a ballpark figure."


def test_scan_gives_a_result_for_each_good_record_and_names_the_bad_ones(cli, tmp_path):
    lines = [{"id": "a", "body": TEXT}, {"id": "b"}, {"id": "c", "text": "x" * 50_001}, {"id": "d", "text": "Hello."}]
    (tmp_path / "in.jsonl").write_text("\n".join([*map(json.dumps, lines), "{broken"]))
    done = cli.run("scan", "in.jsonl", "--format", "jsonl", "--plain")
    first, last = map(json.loads, done.stdout.splitlines())
    assert (first["id"], last["id"], last["flags"]) == ("a", "d", [])
    assert first["flags"][1].keys() >= {"start", "end", "text", "form", "meaning", "score", "cd_score"}
    assert first["sentences"][0]["scores"].keys() == {"native", "neutral", "l2"}
    assert "ballpark" not in first["plain"]
    assert [line.split(":")[2] for line in done.stderr.splitlines()] == ["2", "3", "5"]
    assert done.returncode == 1


def test_the_terminal_view_and_the_heat_map_keep_text_as_text(cli, tmp_path):
    done = cli.run("scan", "--explain", "heat.html", stdin=f"<script>alert(1)</script> \x1b[2J [red] {TEXT}\n")
    assert "→ ballpark figure: a rough estimate" in done.stdout
    assert "[red]" in done.stdout
    assert "\x1b" not in done.stdout
    page = (tmp_path / "heat.html").read_text()
    assert "<script" not in page
    assert page.count('class="flag"') == 5


def test_explain_will_not_overwrite_the_input(cli, tmp_path):
    (tmp_path / "in.txt").write_text(TEXT)
    assert "will not overwrite" in cli.run("scan", "--explain", "in.txt").stderr
    assert (tmp_path / "in.txt").read_text() == TEXT


def test_a_missing_model_is_one_line(cli):
    done = cli.run("scan", "--model", "nowhere", stdin=TEXT)
    assert done.stderr.startswith("error: no model in nowhere")
    assert len(done.stderr.splitlines()) == 1


def test_evaluate_measures_against_labels(cli, tmp_path):
    row = {"id": 1, "text": TEXT, "spans": [{"start": 26, "end": 41, "grades": [2], "required": True}]}
    (tmp_path / "gold.jsonl").write_text(json.dumps(row) + '\n{"text": "no spans"}')
    done = cli.run("evaluate", "gold.jsonl")
    assert json.loads(done.stdout).items() >= {"flags": 2, "precision": 0.5, "recall": 1.0}.items()
    assert "gold.jsonl:2: the field 'spans' is missing" in done.stderr


def test_discover_lists_unknown_slang_but_not_names_or_known_entries(cli, tmp_path, redis_url):
    from nativelike.workers.runtime import open_store
    from nativelike.workers.settings import Settings

    comments = [
        "=That update is total glorpage, as I told Zanthrop.",
        "I am sick of this glorpage and so is Zanthrop.",
        "More glorpage from the devs, and I was gobsmacked.",
        "We were all gobsmacked by it.",
    ]
    done = cli.run(
        "discover", "--out", "new.csv", "--community", "games", stdin="\n".join(comments), redis_url=redis_url
    )
    assert done.returncode == 0, done.stderr
    rows = list(csv.DictReader((tmp_path / "new.csv").open(newline="")))
    assert [(row["form"], row["count"]) for row in rows] == [("glorpage", "3")]
    assert rows[0]["examples"].startswith("'=That update")
    with open_store(Settings(redis_url=redis_url)) as store:
        assert [suggestion.form for suggestion in store.suggestions.pending("games")] == ["glorpage"]
    (tmp_path / "new.csv").write_text((tmp_path / "new.csv").read_text().replace("glorpage,,", "glorpage,nonsense,"))
    assert [entry.meaning for entry in read_entries(tmp_path / "new.csv")[0]] == ["nonsense"]
