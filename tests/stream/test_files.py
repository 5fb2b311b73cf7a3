import csv
import gzip
import json
from threading import Event

import pytest
import zstandard
from hypothesis import given, settings
from hypothesis import strategies as st

from nativelike.model import NativelikeError
from nativelike.stream.parsing import FIELD_NAMES, Parser
from nativelike.stream.records import Comment, Unreadable
from nativelike.stream.sources.files import FileSource, read_records
from tests.support.services import wait_for

LINE = b'{"id": "a", "body": "Hi, you"}\n'


def read(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    return list(read_records(tmp_path / name))


def long_window(data):
    options = zstandard.ZstdCompressionParameters(window_log=31, hash_log=10, chain_log=10)
    compressor = zstandard.ZstdCompressor(compression_params=options).compressobj()
    return compressor.compress(data) + compressor.flush()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("c.jsonl", b"\xef\xbb\xbf\r\n" + LINE.strip()),
        ("c.jsonl.gz", gzip.compress(LINE, mtime=0)),
        ("RC_2023-02.zst", long_window(LINE[:9]) + long_window(LINE[9:])),
        ("c.json", b"[\n" + LINE + b"]"),
        ("c.csv", b'id,text\r\na,"Hi, you"\r\n,\r\n'),
        ("c.csv", b"Our comments;\n\n ID;Body \na;Hi, you\n"),
        ("c.tsv", b"id\ttext\na\tHi, you\n"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_every_format_gives_the_same_comment(tmp_path, name, content):
    assert read(tmp_path, name, content) == [Comment("a", "Hi, you")]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b'{"id": 1', "not valid JSON"),
        (b"[1]", "not a JSON object"),
        (b'{"id": 1}', 'no "text" or "body"'),
        (b'{"text": 5}', "not a string"),
        (b'{"text": "caf\xe9"}', "UTF-8"),
        (b'{"text": "' + b"x" * 50_001 + b'"}', "limit is 50,000"),
        (b"x" * 5_000_000, "over the limit"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_line_is_named_and_its_neighbours_are_read(tmp_path, line, cause):
    first, bad, last = read(tmp_path, "c.jsonl", LINE + line + b"\n" + LINE)
    assert first == last == Comment("a", "Hi, you")
    assert bad.place.endswith("c.jsonl:2")
    assert cause in bad.cause


def test_a_stray_quote_costs_one_csv_row(tmp_path):
    bad, good = read(tmp_path, "c.csv", b'id,text\na,"oops\nb,fine\n')
    assert (bad.place[-7:], good) == ("c.csv:2", Comment("b", "fine"))


@pytest.mark.parametrize(("name", "compress"), [("c.gz", gzip.compress), ("c.zst", long_window)])
def test_a_download_cut_short_is_an_error(tmp_path, name, compress):
    with pytest.raises(NativelikeError, match="cannot be read"):
        read(tmp_path, name, compress(LINE * 50)[:-6])


def test_records_without_ids_get_distinct_stable_ones(tmp_path):
    first = read(tmp_path, "c.txt", b"same\n\nsame\n")
    assert len({comment.id for comment in first}) == 2
    assert first == read(tmp_path, "c.txt", b"same\n\nsame\n")


def test_a_reddit_post_is_its_title_and_selftext():
    post = {
        "id": "p",
        "title": "Help",
        "selftext": "Why?",
        "subreddit": "AskUK",
        "permalink": "/r/AskUK/p",
        "edited": 7,
    }
    link = "https://www.reddit.com/r/AskUK/p"
    assert Parser().from_object(post, "f:1") == Comment("p", "Help\n\nWhy?", "askuk", link=link, version=7)


def test_following_waits_for_whole_lines_and_survives_rotation(tmp_path):
    path, seen = tmp_path / "live.jsonl", []
    path.write_bytes(LINE + b'{"id": "b", ')
    batches = FileSource([path], follow=True).batches(Event())

    def arrived(ids):
        return wait_for(lambda: seen.extend(item.id for item in next(batches).items) or seen == list(ids))

    assert arrived("a")
    with path.open("ab") as file:
        file.write(b'"text": "x"}\n')
    assert arrived("ab")
    path.rename(tmp_path / "old")
    path.write_text('{"id": "c", "text": "x"}\n')
    assert arrived("abc")
    batches.close()


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.text(st.sampled_from('a ,;"\n\r\t😀'), max_size=8).map("x{}".format), max_size=4))
def test_any_text_survives_csv(tmp_path_factory, texts):
    path = tmp_path_factory.getbasetemp() / "any.csv"
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("id", "text"), *enumerate(texts)])
    assert [comment.text for comment in read_records(path)] == texts


VALUES = st.recursive(st.none() | st.booleans() | st.floats() | st.integers() | st.text(), st.lists, max_leaves=2)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.dictionaries(st.sampled_from([name for names in FIELD_NAMES.values() for name in names]), VALUES))
def test_any_object_is_a_storable_comment_or_unreadable(data):
    record = Parser().from_json(json.dumps({"text": "x"} | data), "f:1")
    assert isinstance(record, Unreadable) or Comment.from_json(record.to_json()) == record
