"""What needs no server."""

import json
import random
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import ValidationError

from nativelike.model.text.markup import to_prose
from nativelike.stream.platforms.matrix import PLATFORM
from nativelike.stream.platforms.matrix.events import Event, written
from nativelike.stream.platforms.matrix.settings import MatrixSettings

STYLE = PLATFORM.posting.style
REPLY = {"m.relates_to": {"m.in_reply_to": {"event_id": "$above"}}}


def event(content, kind="m.room.message"):
    return Event.of({"event_id": "$e", "type": kind, "sender": "@a:x", "origin_server_ts": 1000, "content": content})


def text(body, html=None, **more):
    formatted = {"format": "org.matrix.custom.html", "formatted_body": html} if html else {}
    return event({"msgtype": "m.text", "body": body} | formatted | more)


@pytest.mark.parametrize(
    "message",
    [
        text("> <@b:x> I am skint\n> skint, I say\n\nSo naff", **REPLY),
        text("> * <@b:x> is skint\n\nSo naff", "<mx-reply><blockquote>skint</blockquote></mx-reply>So naff", **REPLY),
        text("> skint\nSo naff `skint`"),
        text("Skint Sam: so naff", '<a href="https://matrix.to/#/@b:x">Skint Sam</a>: so <em>naff</em>'),
        text(
            "skint naff", "<blockquote>skint</blockquote><span data-mx-spoiler>skint</span>&lt; naff <code>skint</code>"
        ),
        event({"msgtype": "m.image", "body": "so naff", "filename": "skint.png"}),
    ],
)
def test_only_the_writers_own_words_are_scored_at_their_place_in_the_stored_text(message):
    comment = message.comment("!r", "@bot:x")
    prose = to_prose(comment.text, comment.markup)
    assert "skint" not in prose.text
    assert comment.text[prose.starts[prose.text.index("naff")] :].startswith("naff")
    assert not (message.replies_to and "skint" in comment.text)


@pytest.mark.parametrize(
    ("body", "command"),
    [
        ("!define fob off", ("define", "fob off")),
        ("!Check one\ntwo", ("check", "one\ntwo")),
        ("> <@b:x> !define naff\n\n!explain this please", ("explain", "")),
        ("!nativelike mode auto", ("mode", "auto")),
        ("!nativelike define naff", ("define", "naff")),
        ("!nativelike", ("help", "")),
        *((body, None) for body in ("!checkout main", "try !define", "`!define x`", "> !explain", "> <@b:x> !explain")),
    ],
)
def test_a_command_opens_its_message_and_is_not_scored(body, command):
    assert text(body).command == command
    assert not (command and text(body).comment("!r", "@bot:x").text)
    assert text(body, msgtype="m.notice").command is None


KEYS = "msgtype body format formatted_body filename m.relates_to rel_type event_id key m.in_reply_to redacts".split()
LEAVES = [None, 7, [], "m.text", "m.replace", "m.thread", "m.annotation", "org.matrix.custom.html", "$a", "..", "❓"]


def junk(rng, depth):
    return {key: junk(rng, depth - 1) if depth and rng.random() < 0.3 else rng.choice(LEAVES) for key in KEYS}


@pytest.mark.parametrize("kind", ["m.room.message", "m.reaction", "m.room.redaction"])
def test_content_of_any_shape_gives_text_and_well_formed_ids(kind):
    rng, ids = random.Random(0), set()
    for _ in range(1000):
        found = event(junk(rng, 2), kind)
        comment = found.comment("!r", "@bot:x")
        assert isinstance(comment.text, str)
        ids |= {comment.thread, comment.parent, found.redacts}
    assert ids == {None, "$a"}


@settings(derandomize=True, max_examples=60)
@given(st.lists(st.sampled_from(["@room", "<b>", "<a href=x>", "&lt;", "&", "https://matrix.to/#/@a:x", " ", "é"])))
def test_anyones_text_stays_text_and_pings_nobody(parts):
    words = " ".join("".join(["x", *parts]).split())
    content = written(STYLE.compose(words, [(words, words)]))
    assert content["body"].replace("\u200b", "") == f"{words}\n\n• {words}: {words}"
    assert re.findall("<[^>]*>", content["formatted_body"]) == ["<br>", "<br>", "<b>", "</b>"]
    assert content["m.mentions"] == {} and not re.search(r"@\w|://", content["body"] + content["formatted_body"])


def test_the_longest_edit_fits_an_event():
    content = written(STYLE.compose("\x01" * 10_000))
    assert len(json.dumps([content, content["body"]])) < 60_000


def test_a_room_is_named_by_its_id_its_address_or_a_link():
    links = ["!aB:x.org", "#r:x.org:8448", "https://matrix.to/#/%23r%3Ax.org", "https://matrix.to/#/!aB/$e?via=x.org"]
    assert MatrixSettings(matrix_rooms=links).matrix_rooms == ("!aB:x.org", "#r:x.org:8448", "#r:x.org", "!aB")


@pytest.mark.parametrize(
    "given",
    [{"matrix_rooms": ["general"]}, {"matrix_homeserver": "https://bot:hunter2@x.org"}, {"matrix_token": "hunter2\n2"}],
)
def test_a_bad_setting_is_refused_without_its_secret(given):
    with pytest.raises(ValidationError) as refusal:
        MatrixSettings(**given)
    assert "hunter2" not in str(refusal.value)
