import re
import time
from concurrent.futures import ThreadPoolExecutor

from nativelike.model import Flag, Result
from nativelike.model.glossary.corrections import senses_of
from nativelike.model.manifest import Manifest
from nativelike.stream.records import Comment, Unreadable, flag_ids
from nativelike.stream.store import Store
from nativelike.stream.store.optouts import OptOuts
from nativelike.stream.store.suggestions import Suggestion
from nativelike.workers.answers.reference import model_glossary
from nativelike.workers.moderation import Moderator
from nativelike.workers.score import score_role
from tests.support.server import log_post
from tests.support.services import wait_for
from tests.support.stores import everything_in, settle

TEXT = "Honestly, I was gobsmacked by the price."
BAKERS = {"community": "bakers"}


def scan(api, text=TEXT, community="bakers"):
    return api.post("/v1/scan", json={"text": text, "community": community}).json()["flags"]


def first_flag(api):
    return api.get("/v1/flags").json()["items"][0]["flags"][0]


def test_a_verdict_keeps_the_form_and_features_but_not_the_comment(serve, store):
    api = serve(store)
    settle(store, Comment("the-comment", TEXT, community="bakers"))
    verdict = {"comment": "the-comment", "flag": first_flag(api)["id"]}
    for right in (True, False):
        assert api.put("/v1/verdicts", json=verdict | {"right": right}).status_code == 200
    assert first_flag(api)["verdict"] == "wrong"
    api.delete("/v1/comments/the-comment")
    (kept,) = store.communities.verdicts("bakers")
    assert (kept.expression, kept.right, kept.features) == ("gobsmacked", False, {"x": 1.0})
    assert "Honestly" not in everything_in(store)
    assert api.put("/v1/verdicts", json=verdict | {"right": True}).status_code == 404


def test_a_verdict_moves_the_communitys_scores_until_it_is_undone(serve, real_store, detector):
    api = serve(real_store, score_role(detector=detector))
    before = scan(api)
    api.post("/v1/comments", json={"id": "a", "text": TEXT} | BAKERS)
    wait_for(lambda: real_store.results.get("a"))
    api.put("/v1/verdicts", json={"comment": "a", "flag": first_flag(api)["id"], "right": False})
    assert sum(flag["score"] for flag in scan(api)) < before[0]["score"]
    assert scan(api, community="others") == before
    (verdict,) = api.get("/v1/verdicts", params=BAKERS).json()
    assert api.delete("/v1/verdicts", params=BAKERS | {"id": verdict["id"]}).status_code == 204
    assert scan(api) == before


def test_an_accepted_suggestion_is_flagged_with_its_meaning_and_a_dismissed_one_stays_away(serve, real_store, detector):
    api = serve(real_store, score_role(detector=detector))
    for form, count in (("zorbling", 3), ("noise", 1)):
        real_store.suggestions.add("bakers", Suggestion(form, count=count))
    assert [found["form"] for found in api.get("/v1/suggestions").json()] == ["zorbling", "noise"]
    api.put("/v1/glossary", json=BAKERS | {"form": "Zorble", "meaning": "fold", "pos": "v", "suggestion": "zorbling"})
    api.delete("/v1/suggestions", params=BAKERS | {"form": "noise"})
    real_store.suggestions.add("bakers", Suggestion("noise"))
    assert api.get("/v1/status").json()["suggestions"] == 0
    assert [(flag["text"], flag["meaning"]) for flag in scan(api, "She zorbled the dough.")] == [("zorbled", "fold")]


def test_a_suggestion_quotes_its_examples_only_while_they_are_kept(serve, store):
    api = serve(store)
    settle(store, Comment("a", TEXT, "bakers"), Comment("b", "word " * 100 + TEXT, "bakers"), Comment("unknown", TEXT))
    store.suggestions.add("bakers", Suggestion("the price", "discover", examples=("a", "b", "unknown")))
    short, long = api.get("/v1/suggestions").json()[0]["examples"]
    assert (short, long[0], long.endswith(TEXT), len(long) < 120) == (TEXT, "…", True, True)
    api.delete("/v1/comments/b")
    assert api.get("/v1/suggestions").json()[0]["examples"] == [TEXT]


def test_a_new_meaning_keeps_what_the_shipped_entry_knows(serve, real_store):
    api = serve(real_store)
    entry = api.put("/v1/glossary", json=BAKERS | {"form": "bullshit", "meaning": "nonsense, in my words"}).json()
    assert ("vulgar" in entry["tags"], entry["pos"] != "x", entry["plain"]) == (True, True, "")
    assert api.get("/v1/glossary", params=BAKERS).json() == [entry]
    assert [api.delete("/v1/glossary", params=BAKERS | {"form": "bullshit"}).status_code for _ in "12"] == [204, 404]


def test_corrections_of_two_senses_are_edited_and_removed_apart_and_stay_corrections(serve, real_store):
    api, form = serve(real_store), BAKERS | {"form": "salty"}
    first, second = (sense.key for sense in senses_of(model_glossary(None), "salty")[:2])

    def put(meaning, **more):
        return api.put("/v1/glossary", json=form | {"meaning": meaning} | more).status_code

    def listed():
        return {entry["sense"]: entry["meaning"] for entry in api.get("/v1/glossary", params=BAKERS).json()}

    assert [put("one", sense=first), put("two"), put("three", sense=second)] == [200] * 3
    assert [put("which?"), put("no such sense", sense="s00000000")] == [409, 404]
    for entry in api.get("/v1/glossary", params=BAKERS).json():
        assert api.put("/v1/glossary", json=BAKERS | entry).json() == entry
    assert listed() == {first: "two", second: "three"}
    api.delete("/v1/glossary", params=form | {"sense": first})
    assert (put("ours", sense=None), listed()) == (200, {None: "ours", second: "three"})


def test_settings_change_one_at_a_time_and_null_is_the_default(serve, real_store):
    api, path = serve(real_store), "/v1/communities/discord:1"
    defaults = api.get(path).json()
    api.patch(path, json={"mode": "auto", "daily_cap": 3})
    changed = api.patch(path, json={"threshold": 0.8, "daily_cap": None}).json()
    assert api.get("/v1/communities").json() == [changed] == [defaults | {"mode": "auto", "threshold": 0.8}]


def test_a_mode_that_posts_is_refused_on_the_in_memory_store(serve):
    response = serve(Store()).patch("/v1/communities/bakers", json={"mode": "auto"})
    assert (response.status_code, "--data-dir" in response.json()["detail"]) == (409, True)


def test_the_replay_follows_the_threshold_and_the_bots_rules_and_changes_nothing(serve, store):
    api = serve(store)
    OptOuts(store.connection).set("file", "shy", True)
    comments = [Comment(name, TEXT, thread="t", author=name, **BAKERS) for name in ("shy", "b", "c")]
    settle(store, *comments, Comment("elsewhere", TEXT))
    low, high = (api.get("/v1/replay", params=BAKERS | {"threshold": value}).json() for value in (0, 0.95))
    assert [post["lines"] for post in low["posts"]] == [
        [{"expression": "gobsmacked", "meaning": "very surprised", "unsure": False}]
    ]
    assert (low["level"], low["held"]) == (Manifest.read().levels.strict, {"tact": 1, "repeat": 1})
    assert (high["posts"], high["held"], high["scores"][18]) == ([], {"level": 3}, 3)
    assert api.get("/v1/changes").json() == []


def test_only_a_post_that_went_out_can_be_retracted(serve, real_store):
    api = serve(real_store)
    log_post(real_store, "sent", "posted", time.time())
    log_post(real_store, "unsent", "watched", time.time() - 1)
    assert [api.post(f"/v1/posts/{id_}/retract").status_code for id_ in ("sent", "unsent", "no")] == [204, 409, 404]
    assert [(p["id"], p["retracting"]) for p in api.get("/v1/posts").json()] == [("sent", True), ("unsent", False)]


def test_a_dead_letter_that_is_still_unreadable_stays_until_it_is_discarded(serve, store):
    api = serve(store)
    store.dead.add([Unreadable("a:1", "too late", '{"id": "a", "text": "Hi"}'), Unreadable("a:2", "broken", "{")])
    keys = {letter["place"]: letter["key"] for letter in api.get("/v1/dead-letters").json()}
    assert [api.post(f"/v1/dead-letters/{keys[p]}/replay").status_code for p in ("a:1", "a:2")] == [204, 409]
    assert (store.queue.backlog(), store.dead.count()) == (1, 1)
    assert api.delete(f"/v1/dead-letters/{keys['a:2']}").status_code == 204
    assert store.dead.count() == 0


def test_every_range_of_the_charts_adds_up_to_the_same_counts(serve, real_store):
    api = serve(real_store)
    settle(real_store, Comment("a", TEXT, **BAKERS), Comment("b", "Plain.", **BAKERS), Comment("c", TEXT))
    for hours in (1, 24, 168):
        periods = api.get("/v1/stats", params=BAKERS | {"hours": hours}).json()["periods"]
        assert [sum(period[name] for period in periods) for name in ("comments", "flagged")] == [2, 1]
        assert (periods[1]["start"] - periods[0]["start"], max(p["backlog"] for p in periods)) == (hours * 60, 3)


def test_of_changes_that_read_the_same_version_exactly_one_is_made(serve, store):
    api, path = serve(store), "/v1/communities/bakers"
    entry = BAKERS | {"form": "Salty"}
    settings, form = api.get(path).headers["etag"], api.get("/v1/glossary/expression", params=entry).headers["etag"]

    def change(n):
        first = api.patch(path, json={"excluded_flairs": [str(n)]}, headers={"If-Match": f"W/{settings}"})
        return first, api.put("/v1/glossary", json=entry | {"meaning": str(n)}, headers={"If-Match": form})

    with ThreadPoolExecutor(8) as pool:
        patches, puts = zip(*pool.map(change, range(8)), strict=True)
    assert [sorted(r.status_code for r in replies) for replies in (patches, puts)] == [[200] + [412] * 7] * 2
    (won,), now = (reply for reply in patches if reply.is_success), api.get(path)
    assert (now.json(), now.headers["etag"]) == (won.json(), won.headers["etag"])
    assert api.delete("/v1/glossary", params=entry, headers={"If-Match": form}).status_code == 412
    assert api.get("/v1/glossary", params=BAKERS).json() == [reply.json() for reply in puts if reply.is_success]
    assert len(api.get("/v1/changes").json()) == 2


def test_exclusions_made_in_chat_at_the_same_moment_are_all_kept(store):
    moderator, places = Moderator(store, None, "test"), [f"t{n}" for n in range(24)]
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda place: moderator.exclude("bakers", place, True), places))
    assert sorted(store.communities.settings("bakers").excluded_threads) == sorted(places)


def test_two_uses_of_an_expression_are_judged_apart_and_an_edit_keeps_their_verdicts(store):
    def scored(text, version):
        store.queue.submit([Comment("a", text, "bakers", version=version)])
        consumer = store.queue.consumer(60)
        uses = [Flag(*use.span(), "salty", "salty", "annoyed", 0.9, 1) for use in re.finditer("salty", text)]
        consumer.finish([(job, Result(tuple(uses))) for job in consumer.take(9).jobs], "test")
        return flag_ids(store.results.get("a"))

    first, second = scored("salty, so salty", 0)
    assert first != second and scored("Edit: salty, ever so salty", 1) == [first, second]
