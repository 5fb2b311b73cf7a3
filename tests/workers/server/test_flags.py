import csv
import io
import random
import socket
from itertools import islice

from nativelike.stream.records import Comment
from nativelike.stream.store import Store
from nativelike.workers.server import hub
from nativelike.workers.server.routes import flags
from tests.support.bots import score
from tests.support.server import TOKEN, following
from tests.support.services import wait_for
from tests.support.stores import settle

TEXT = "I was gobsmacked."


def flagged(store, numbers, text=TEXT):
    settle(store, *(Comment(str(n), text, community="odd" if n % 2 else "even") for n in numbers))


def ids(events, count):
    return [int(data["id"]) for _, _, data in islice(events, count)]


def listed(api, **query):
    found, page = [], {}
    while page.get("next", True):
        page = api.get("/v1/flags", params=query | ({"before": page["next"]} if page else {})).json()
        found += [int(item["id"]) for item in page["items"]]
    return found


def test_pages_of_any_size_hold_each_comment_once_newest_first(serve, store, monkeypatch):
    monkeypatch.setattr(flags, "MOST_EXAMINED", 9)
    api = serve(store)
    flagged(store, range(30))
    settle(store, Comment("4", deleted=True), Comment("6", "Plain now.", community="even", version=1))
    for limit in random.Random(1).sample(range(1, 40), 4):
        assert listed(api, limit=limit, community="even") == [n for n in range(28, -1, -2) if n not in (4, 6)]


def test_filters_by_expression_score_and_verdict(serve, real_store):
    api = serve(real_store)
    flagged(real_store, range(3))
    item = api.get("/v1/flags").json()["items"][0]
    api.put("/v1/verdicts", json={"comment": item["id"], "flag": item["flags"][0]["id"], "right": True})
    assert (listed(api, reviewed=True), listed(api, reviewed=False)) == ([2], [1, 0])
    assert (listed(api, expression="SMACK"), listed(api, expression="other")) == ([2, 1, 0], [])
    assert (listed(api, min_score=0.9), listed(api, min_score=0.91)) == ([2, 1, 0], [])


def test_the_export_has_the_comments_and_flags_that_the_feed_shows(serve, real_store):
    api = serve(real_store)
    score(real_store, Comment("1", "gobsmacked and dodgy"), Comment("2", "dodgy"), Comment("3", "chuffed"))
    for query, count in ({"expression": "dodgy"}, 3), ({"min_score": 0.9}, 2), ({"community": "other"}, 0):
        shown = [(i["id"], f["text"]) for i in api.get("/v1/flags", params=query).json()["items"] for f in i["flags"]]
        rows = csv.DictReader(io.StringIO(api.get("/v1/flags.csv", params=query).text))
        assert ([(row["id"], row["text"]) for row in rows], len(shown)) == (shown, count)


def test_no_exported_cell_can_start_a_formula(serve, real_store):
    api = serve(real_store)
    settle(real_store, Comment("+1", '=SUM(1,2) "gobsmacked"\né', community="@bakers"))
    api.put("/v1/glossary", json={"community": "@bakers", "form": "gobsmacked", "meaning": "-1+2"})
    (row,) = csv.DictReader(io.StringIO(api.get("/v1/flags.csv").content.decode("utf-8-sig")))
    cells = [row[name] for name in ("id", "community", "meaning", "comment")]
    assert cells == ["'+1", "'@bakers", "'-1+2", '\'=SUM(1,2) "gobsmacked"\né']


def test_a_stream_starts_now_and_resumes_from_the_last_event_id(serve, store):
    api = serve(store)
    flagged(store, [0])
    with following(api) as events:
        flagged(store, [1, 2])
        kind, cursor, data = next(events)
    assert (kind, data) == ("flagged", api.get("/v1/flags").json()["items"][1])
    flagged(store, range(3, 500))
    with following(api, headers={"Last-Event-ID": cursor}, params={"after": "0-0"}) as events:
        flagged(store, range(500, 510))
        assert ids(events, 508) == list(range(2, 510))


def test_a_stream_keeps_to_its_community_skips_mutes_and_tells_of_removals(serve, real_store):
    api = serve(real_store)
    real_store.communities.mute("muted", "gobsmacked", by="test")
    with following(api, params={"community": "odd"}) as odd, following(api) as everything:
        settle(real_store, Comment("9", TEXT, community="muted"))
        flagged(real_store, range(4))
        assert (ids(odd, 2), ids(everything, 4)) == ([1, 3], [0, 1, 2, 3])
        settle(real_store, Comment("1", deleted=True), Comment("3", "Plain.", community="odd", version=1))
        assert [(kind, data["id"]) for kind, _, data in islice(odd, 2)] == [("deleted", "1"), ("cleared", "3")]


def test_a_stream_that_resumes_is_not_sent_text_that_was_deleted_meanwhile(serve, real_store):
    api = serve(real_store)
    with following(api) as live:
        for number in (1, 2, 3):
            flagged(real_store, [number])
            assert ids(live, 1) == [number]
        second = api.get("/v1/flags").json()["items"][1]["cursor"]
        settle(real_store, Comment("3", deleted=True))
        assert next(live)[0] == "deleted"
        with following(api, headers={"Last-Event-ID": second}) as resumed:
            assert next(resumed)[0] == "deleted"


def test_a_cursor_from_the_future_does_not_silence_the_stream(serve, real_store):
    with following(serve(real_store), headers={"Last-Event-ID": "99999999999999-0"}) as events:
        flagged(real_store, [1])
        assert ids(events, 1) == [1]


def test_a_stalled_reader_holds_up_nobody_and_misses_nothing(serve, real_store, monkeypatch):
    monkeypatch.setattr(hub, "_KEPT_BYTES", 400_000)
    api, count = serve(real_store), 400
    with socket.socket() as stalled, following(api) as events:
        stalled.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 65536)
        stalled.settimeout(90)
        stalled.connect(("127.0.0.1", api.port))
        stalled.sendall(f"GET /v1/flags/stream HTTP/1.0\r\nAuthorization: Bearer {TOKEN}\r\n\r\n".encode())
        with stalled.makefile("rb") as lines:
            assert b"200" in next(lines)
            # 16 MB, which is more than the buffers between the two can take.
            for first in range(0, count, 50):
                flagged(real_store, range(first, first + 50), TEXT + " word" * 8000)
                assert ids(events, 50) == list(range(first, first + 50))
            data = islice((line for line in lines if line.startswith(b"data: ")), count)
            assert [int(line.split(b'"')[3]) for line in data] == list(range(count))


def test_streams_past_the_limit_are_refused_until_one_closes(serve, real_store):
    api = serve(real_store, server_max_streams=1)

    def status():
        with api.stream("GET", "/v1/flags/stream") as response:
            return response.status_code

    with following(api):
        wait_for(lambda: status() == 503)
    wait_for(lambda: status() == 200)


def test_while_redis_is_down_requests_are_503_and_streams_carry_on_afterwards(serve, durable_redis):
    store = Store(durable_redis.url)
    api = serve(store)
    with following(api) as events:
        flagged(store, [1])
        assert ids(events, 1) == [1]
        durable_redis.kill()
        paths = ("/v1/flags", "/v1/flags.csv", "/v1/flags/stream", "/readyz", "/healthz")
        assert [api.get(path).status_code for path in paths] == [503, 503, 503, 503, 200]
        durable_redis.start()
        flagged(store, [2])
        assert ids(events, 1) == [2]
