import csv
import gzip
import json
import tracemalloc
from threading import Event

import pytest
import zstandard
from hypothesis import given, settings
from hypothesis import strategies as st

from nativelike.model import NativelikeError
from nativelike.stream.parsing import FIELD_NAMES, Parser
from nativelike.stream.platforms.files.source import FileSource, read_records
from nativelike.stream.records import Comment
from nativelike.stream.store import Store
from tests.support.ingesting import stored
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
        ("c.csv", b'Title,March\nComment,By hand\n\nid,title,comment\na,Monday,"Hi, you"\n'),
        ("c.json", b'{"message": "ok", "users": [{"id": 1}], "data": {"items": [' + LINE.strip() + b"]}}"),
        ("c.json", b'{"title": "Ours", "data": [\n' + LINE + b"]}"),
        ("c.json", b'{\n"files": [{"text": "x"}], "id": "a", "text": "Hi, you"}'),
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
        (b'{"id": 1, "remark": "It is here"}', '"remark"; choose with --field'),
        (b'{"comment": "a", "message": "b"}', '"comment" or "message"'),
        *((b'{"text": 5, "x": ' + b"[" * n + b"]" * n + b"}", "nested") for n in (100, 900, 940, 990, 5000)),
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


def test_quotes_left_open_on_every_line_are_not_followed_again_and_again(tmp_path):
    *bad, good = read(tmp_path, "c.csv", b"id,text\n" + b'x","y\n' * 30_000 + b'b,"two\nlines"\n')
    assert [record.place.rpartition(":")[2] for record in bad] == [str(line) for line in range(2, 30_002)]
    assert good == Comment("b", "two\nlines")


@pytest.mark.parametrize(
    ("name", "content", "candidates"),
    [
        ("c.csv", b"id,comment,message\n1,a,b\n", '"comment" or "message"'),
        ("c.csv", b"id,title,remark\n1,Monday,ok\n2,Friday,They fobbed us off\n", '"title" or "remark"'),
        ("c.csv", b"Ours\nid,remark\n1,Hello\n", "'id', 'remark'"),
        ("c.json", b'{"posts": [{"text": "a"}], "replies": [{"text": "b"}]}', "'posts' and 'replies'"),
    ],
)
def test_text_that_could_be_in_several_places_is_refused_with_their_names(tmp_path, name, content, candidates):
    with pytest.raises(NativelikeError, match=candidates):
        read(tmp_path, name, content)


def test_a_title_is_the_text_if_nothing_else_could_be(tmp_path):
    comments = read(tmp_path, "c.csv", b"id,title,score\n1,A pipe dream,5\n2,Text,7\n")
    assert [comment.text for comment in comments] == ["A pipe dream", "Text"]


@pytest.mark.parametrize("shape", ["%s", '{"count": 1, "data": %s, "next": null}'])
def test_minified_json_of_any_length_is_read_and_a_huge_record_costs_only_itself(tmp_path, shape):
    records = [{"id": number, "text": '\\"é ' * (2_000_000 if number == 7 else 2000)} for number in range(500)]
    found = read(tmp_path, "c.json", (shape % json.dumps(records)).encode())
    assert "over the limit" in found.pop(7).cause and records.pop(7)
    assert [(int(comment.id), comment.text) for comment in found] == [tuple(record.values()) for record in records]


def test_json_that_is_cut_short_gives_its_records_and_then_the_place(tmp_path):
    (tmp_path / "c.json").write_bytes(b'{"data": [\n' + LINE + b', {"id": "b", "bo')
    records = read_records(tmp_path / "c.json")
    assert next(records) == Comment("a", "Hi, you")
    with pytest.raises(NativelikeError, match=r"not valid JSON.*line 3, column 15"):
        next(records)


@pytest.mark.parametrize(
    ("start", "filler"), [(b"", b"x"), (b"", b" "), (b'{"text": "', b"x"), (b'[{"text": "', b"x"), (b"[\n", b"[")]
)
def test_a_small_archive_of_one_huge_line_is_refused_before_it_is_unpacked(tmp_path, start, filler):
    content = long_window(start) + long_window(filler * 2**24) * 128
    tracemalloc.start()
    try:
        with pytest.raises(NativelikeError, match=r"line 1 has over|far too long|nested"):
            read(tmp_path, "c.zst", content)
        assert tracemalloc.get_traced_memory()[1] < 100e6
    finally:
        tracemalloc.stop()


def test_a_record_of_endless_values_is_refused(tmp_path):
    with pytest.raises(NativelikeError, match="not records"):
        read(tmp_path, "c.zst", long_window(b'[{"a": [') + long_window(b"1," * 2**22) * 32)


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
    if isinstance(record, Comment):
        (receipt,) = (store := Store()).queue.submit([record])
        assert record.deleted or stored(store, receipt.id).text == record.text
