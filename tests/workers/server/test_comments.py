from nativelike.model import MAX_CHARACTERS
from nativelike.stream.store import Store
from nativelike.workers.score import score_role
from tests.support.services import wait_for
from tests.support.stores import everything_in, settle

TEXT = "👩‍👩‍👧 Honestly, I was gobsmacked by the price."
JSON = {"Content-Type": "application/json"}


def test_a_scan_gives_exact_flags_sentences_and_plain_english_and_keeps_nothing(serve, store, detector):
    api = serve(store, score_role(detector=detector))
    result = api.post("/v1/scan", json={"text": TEXT, "explain": True}).json()
    (flag,) = result["flags"]
    assert TEXT[flag["start"] : flag["end"]] == flag["text"] == "gobsmacked"
    assert flag["plain"] in result["plain"] and "gobsmacked" not in result["plain"]
    assert set(result["sentences"][0]["scores"]) == {"native", "neutral", "l2"}
    assert "gobsmacked" in [TEXT[word["start"] : word["end"]] for word in result["heat"]]
    assert "Honestly" not in everything_in(store)


def test_half_an_emoji_does_not_move_the_offsets(serve, real_store, detector):
    api = serve(real_store, score_role(detector=detector))
    body = rb'{"text": "\ud83d Honestly, I was gobsmacked by the price."}'
    assert api.post("/v1/scan", content=body, headers=JSON).json()["flags"][0]["start"] == 18
    assert api.post("/v1/comments", content=body, headers=JSON).status_code == 202
    assert wait_for(lambda: api.get("/v1/flags").json()["items"])[0]["flags"][0]["start"] == 18


def test_plain_text_and_html_have_offsets_in_the_text_as_received(serve, real_store, detector):
    api = serve(real_store, score_role(detector=detector))
    texts = {"plain": "    > I was gobsmacked.", "html": "<code>knackered</code>&amp; I was <b>gobsmacked</b>."}
    for markup, text in texts.items():
        api.post("/v1/comments", json={"id": markup, "text": text, "markup": markup})
        stored = wait_for(lambda id_=markup: real_store.results.get(id_)).to_dict()
        for result in (stored, api.post("/v1/scan", json={"text": text, "markup": markup}).json()):
            assert [(f["start"], f["text"]) for f in result["flags"]] == [(text.index("gobsmacked"), "gobsmacked")]


def test_deep_json_is_refused_at_any_depth(serve, real_store):
    api = serve(real_store)
    for depth in (101, *range(900, 1000, 5), 5000):
        for field in ("x", "text", "deleted"):
            body = f'{{"body": "a", "{field}": {"[" * depth}{"]" * depth}}}'
            assert api.post("/v1/comments", content=body, headers=JSON).status_code in (400, 422)


def test_a_scan_with_no_scoring_worker_is_503(serve, real_store):
    response = serve(real_store, server_scan_seconds=0.1).post("/v1/scan", json={"text": TEXT})
    assert (response.status_code, "nativelike score" in response.json()["detail"]) == (503, True)


def test_a_comment_is_queued_then_has_a_result_then_is_deleted(serve, store):
    api, path = serve(store), "/v1/comments/a/b%3Fc"
    assert api.get(path).status_code == 404
    record = {"id": "a/b?c", "body": TEXT, "subreddit": "Bakers", "permalink": "/r/Bakers/1", "author": "a-writer"}
    assert api.post("/v1/comments", json=record).json() == {"receipts": [{"id": "a/b?c", "outcome": "queued"}]}
    assert api.get(path).status_code == 202
    settle(store)
    assert api.get(path).json() == store.results.get("a/b?c").to_dict()
    assert api.get(path).json()["community"] == "bakers"
    assert "a-writer" not in api.get("/v1/flags").text + api.get("/v1/flags.csv").text
    assert api.delete(path).status_code == 204
    assert (api.get(path).status_code, "Honestly" in everything_in(store)) == (404, False)


def test_a_full_queue_is_503_and_sending_again_loses_and_doubles_nothing(serve, redis_url):
    store = Store(redis_url, queue_limit=2)
    api, comments = serve(store), [{"text": f"number {n}"} for n in range(3)]
    refused = api.post("/v1/comments", json=comments)
    assert (refused.status_code, refused.headers["retry-after"]) == (503, "1")
    assert "took 2 of 3" in refused.json()["detail"]
    settle(store)
    receipts = api.post("/v1/comments", json=comments).json()["receipts"]
    assert [receipt["outcome"] for receipt in receipts] == ["duplicate", "duplicate", "queued"]


def test_bad_input_gets_one_line_that_names_the_place_and_nothing_is_queued(serve, real_store):
    api, long = serve(real_store), "x" * (MAX_CHARACTERS + 1)
    for path, request, status, words in [
        ("comments", {"json": [{"text": "fine"}, {"id": "b"}]}, 422, 'comment 2: no "text"'),
        ("comments", {"json": [{"text": "fine"}, {"text": 7}]}, 422, "1.text"),
        ("comments", {"json": {"deleted": True}}, 422, "a deletion needs an id"),
        ("comments", {"json": {"text": long}}, 413, "50,000"),
        ("comments", {"json": [{"text": "x"}] * 1001}, 413, "1,000"),
        ("comments", {"content": '{"text": ', "headers": JSON}, 422, "not valid JSON"),
        ("comments", {"data": {"text": "a form"}}, 422, "Content-Type"),
        ("scan", {"json": {"text": long}}, 413, "50,000"),
        ("scan", {"json": {"txt": "x"}}, 422, "body.text"),
        ("scan", {"json": {"text": "x", "method": "paper", "strict": True}}, 422, "no strict level"),
    ]:
        response = api.post(f"/v1/{path}", **request)
        assert (response.status_code, words in response.json()["detail"]) == (status, True), response.text
    assert real_store.queue.backlog() == 0
