"""The files that moderators have: chat exports, spreadsheets and notes."""

import json
import zipfile
from pathlib import Path

import pytest

from nativelike.model import NativelikeError
from nativelike.stream.parsing import Parser
from nativelike.stream.platforms.files.source import read_records

SAMPLES = Path(__file__).parents[2] / "data" / "exports"
EXPRESSIONS = ["fobbed us off", "pipe dream", "ballpark figure"]


def flagged(detector, comments):
    results = detector.scan([c.text for c in comments], markups=[c.markup for c in comments], asked=True)
    return [(c.text[f.start : f.end], f.start) for c, r in zip(comments, results, strict=True) for f in r.flags]


@pytest.mark.parametrize("path", sorted(SAMPLES.iterdir()), ids=lambda path: path.name)
def test_each_sample_gives_its_three_expressions(detector, path):
    found = flagged(detector, list(read_records(path)))
    assert len(found) == 3 and all(wanted in text for wanted, (text, _) in zip(EXPRESSIONS, found, strict=True))


@pytest.mark.parametrize(
    ("name", "id_", "community", "markup"),
    [
        ("discord-export.json", "discord:300", "discord:100", "discord"),
        ("discord-export.csv", "discord-export.csv:2:", "default", "discord"),
        ("slack-day.json", "slack:exports:1772360000.000100", "default", "slack"),
        ("telegram-export.json", "telegram:100:1", "telegram:100", "plain"),
    ],
)
def test_an_export_gives_its_ids_community_and_markup(name, id_, community, markup):
    first = next(read_records(SAMPLES / name))
    assert first.id.startswith(id_) and first.created and first.platform == "file"
    assert (first.community, first.markup) == (community, markup)


def test_what_the_user_names_wins_over_an_export():
    first = next(read_records(SAMPLES / "slack-day.json", parser=Parser(community="ours", fields={"id": "ts"})))
    assert (first.id, first.community, first.markup) == ("1772360000.000100", "ours", "slack")


def test_indented_lines_keep_their_offsets_and_their_markup(detector, tmp_path):
    (file := tmp_path / "notes.txt").write_text("    They fobbed us off.\n\tType `ballpark figure` here.\n")
    assert flagged(detector, list(read_records(file))) == [("fobbed us off", 9)]


def test_a_whole_telegram_account_is_read_without_its_spoilers(detector, tmp_path):
    text = [{"type": "spoiler", "text": "A ballpark figure."}, " They fobbed us off."]
    message = {"id": 1, "type": "message", "date": "2026-03-01T10:00:00", "text": text}
    chats = [{"type": "private_group", "id": id_, "messages": [message]} for id_ in (5, 6)]
    (file := tmp_path / "result.json").write_text(json.dumps({"about": "An export", "chats": {"list": chats}}))
    comments = list(read_records(file))
    assert [comment.id for comment in comments] == ["telegram:5:1", "telegram:6:1"]
    assert flagged(detector, comments) == [("fobbed us off", 24)] * 2


@pytest.mark.parametrize("top", ["", "Our export/"])
def test_a_slack_export_reads_the_same_zipped_and_unpacked(tmp_path, top):
    day = json.loads((SAMPLES / "slack-day.json").read_text())
    day[1] |= {"thread_ts": day[0]["ts"], "team": "TOUTSIDE"}
    day.append({"type": "message", "subtype": "channel_join", "ts": "1.0", "text": "<@U01> has joined"})
    with zipfile.ZipFile(file := tmp_path / "export.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(f"{top}channels.json", '[{"id": "C7", "name": "general"}]')
        archive.writestr(f"{top}users.json", '[{"id": "U01", "team_id": "T1"}]')
        archive.writestr(f"{top}general/2026-02-28.json", "[{")
        archive.writestr(f"{top}general/2026-03-01.json", json.dumps(day))
        archive.writestr(f"__MACOSX/{top}general/2026-03-01.json", "\0")
        archive.extractall(tmp_path)
    damaged, *comments = read_records(file)
    assert damaged.place.endswith("general/2026-02-28.json") and "not valid JSON" in damaged.cause
    assert [(c.id, c.community) for c in comments] == [(f"slack:C7:{m['ts']}", "slack:T1") for m in day[:3]]
    assert comments[1].thread == day[0]["ts"]
    assert comments == list(read_records(tmp_path / top / "general" / "2026-03-01.json"))


def test_any_other_zip_file_is_refused(tmp_path):
    with zipfile.ZipFile(file := tmp_path / "other.zip", "w") as archive:
        archive.writestr("comments.csv", "id,text")
    with pytest.raises(NativelikeError, match="not a Slack export"):
        list(read_records(file))


def test_a_web_page_is_one_comment_in_html(detector, tmp_path):
    (file := tmp_path / "page.html").write_text("<code>a ballpark figure</code>\n    <p>They fobbed us off.</p>")
    assert flagged(detector, list(read_records(file))) == [("fobbed us off", 43)]
