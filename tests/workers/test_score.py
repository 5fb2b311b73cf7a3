import copy
from functools import partial

from prometheus_client import REGISTRY

from nativelike.model.glossary import Entry
from nativelike.stream.records import Comment
from nativelike.stream.store import Store
from nativelike.stream.store.scans import ScanRequest
from nativelike.workers import score
from nativelike.workers.runtime import Runtime
from nativelike.workers.score import score_role
from nativelike.workers.settings import Settings
from tests.support.services import wait_for
from tests.support.stores import everything_in

TEXT = "Can you give me a ballpark figure for the repairs?"
LONG = " ".join(f"The train on platform {n} leaves at six." for n in range(60)) + f" {TEXT}"


def drain(store, detector, *comments, **settings):
    store.queue.submit(comments)
    Runtime(Settings(**settings), store).run([score_role(until_empty=True, detector=detector)])
    return {result.comment.id: [flag.text for flag in result.flags] for result in store.results}


def with_hook(detector, hook):
    """The real detector, with `hook` shown each batch first."""
    hooked = copy.copy(detector)
    hooked.warm_up = lambda: None
    hooked.scan = lambda texts, **options: hook(texts) or detector.scan(texts, **options)
    return hooked


def test_a_repeated_sentence_comes_from_the_cache_with_the_same_flags(store, detector):
    hits = partial(REGISTRY.get_sample_value, "nativelike_cache_lookups_total", {"result": "hit"})
    before, comments = hits(), (Comment("a", TEXT), Comment("b", TEXT))
    assert drain(store, detector, *comments, batch_size=1) == {"a": ["ballpark figure"], "b": ["ballpark figure"]}
    assert hits() == before + 1


def test_mutes_and_entries_apply_to_their_own_community(store, detector):
    store.communities.mute("quiet", "ballpark figure", by="mod")
    store.communities.add_entries("bakers", [Entry("oven spring", "the last rise of a loaf")], by="mod")
    comments = Comment("a", TEXT, "quiet"), Comment("b", TEXT), Comment("c", "I got good oven spring today.", "bakers")
    assert drain(store, detector, *comments) == {"a": [], "b": ["ballpark figure"], "c": ["oven spring"]}


def test_a_comment_that_raises_is_set_aside_alone_and_can_be_replayed(store, detector):
    def choke(texts):
        if "Zebras" in texts:
            raise RuntimeError("Zebras")

    found = drain(store, with_hook(detector, choke), Comment("a", TEXT), Comment("b", "Zebras"), Comment("c", "Hi."))
    assert sorted(found) == ["a", "c"]
    (letter,) = store.dead
    assert (letter.id, "RuntimeError" in letter.cause, "Zebras" in letter.cause) == ("b", True, False)
    store.dead.replay(letter)
    assert sorted(drain(store, detector)) == ["a", "b", "c"]


def test_a_comment_that_keeps_killing_workers_is_set_aside_alone(store, detector):
    def die(texts):
        if "Zebras" in texts:
            raise SystemExit

    store.queue.submit([Comment("a", TEXT), Comment("b", "Zebras"), Comment("c", "Hi.")])
    deaths = 0
    while store.queue.backlog():
        try:
            drain(store, with_hook(detector, die), claim_after_seconds=0.05, max_attempts=2)
        except SystemExit:
            deaths += 1
    assert (deaths, [letter.id for letter in store.dead]) == (3, ["b"])
    assert [result.comment.id for result in store.results] == ["a", "c"]


def test_a_stop_finishes_the_batch_in_hand(store, detector):
    runtime = Runtime(Settings(batch_size=2), store)
    store.queue.submit([Comment(name, TEXT) for name in "abc"])
    runtime.run([score_role(detector=with_hook(detector, lambda texts: runtime.stop.set()))])
    assert (len(list(store.results)), store.queue.backlog()) == (2, 1)


def test_a_stop_leaves_the_later_parts_of_a_long_batch_to_another_worker(store, detector, monkeypatch):
    monkeypatch.setattr(score, "PART_CHARACTERS", 2 * len(TEXT))
    runtime = Runtime(Settings(), store)
    store.queue.submit([Comment(name, TEXT) for name in "abcde"])
    runtime.run([score_role(detector=with_hook(detector, lambda texts: runtime.stop.set()))])
    assert [result.comment.id for result in store.results] == ["a", "b"]
    assert drain(store, detector, claim_after_seconds=0.01) == {name: ["ballpark figure"] for name in "abcde"}


def test_a_long_batch_is_not_taken_over_while_it_makes_progress(store, detector, monkeypatch):
    monkeypatch.setattr(score, "PART_CHARACTERS", len(TEXT))
    redis, queue, taken_over = store.connection.redis, store.connection.key("jobs"), []

    def take_an_hour(texts):
        taken_over.extend(store.queue.consumer(claim_after=1800).take(64).jobs)
        held = redis.xpending_range(queue, "score", "-", "+", 64)
        redis.xclaim(queue, "score", held[0]["consumer"], 0, [job["message_id"] for job in held], idle=3_600_000)

    found = drain(store, with_hook(detector, take_an_hour), *(Comment(name, TEXT) for name in "abc"))
    assert (sorted(found), taken_over) == (["a", "b", "c"], [])


def test_a_long_comment_gives_way_to_those_beside_and_behind_it(store, detector, monkeypatch):
    monkeypatch.setattr(score, "GIVE_WAY_SECONDS", 600)
    stored_first = []

    def watch(texts):
        if texts == [LONG]:
            store.queue.submit([Comment("behind", TEXT)])
        stored_first.append([result.comment.id for result in store.results])

    found = drain(store, with_hook(detector, watch), Comment("long", LONG), Comment("beside", TEXT))
    assert stored_first == [[], ["beside"], ["beside"]]
    assert found == {"long": ["ballpark figure"], "beside": ["ballpark figure"], "behind": ["ballpark figure"]}


def test_in_a_backlog_a_long_comment_stays_in_its_batch(store, detector):
    batches = []
    drain(store, with_hook(detector, batches.append), Comment("a", LONG), Comment("b", TEXT), batch_size=2)
    assert batches == [[LONG, TEXT]]


def test_a_long_comment_is_not_blamed_for_one_that_it_gave_way_to(store, detector, monkeypatch):
    monkeypatch.setattr(score, "GIVE_WAY_SECONDS", 600)

    def choke(texts):
        if texts == [LONG]:
            store.queue.submit([Comment("b", "Zebras")])
        elif "Zebras" in texts:
            raise RuntimeError

    assert list(drain(store, with_hook(detector, choke), Comment("a", LONG))) == ["a"]
    assert [letter.id for letter in store.dead] == ["b"]


def test_a_scan_goes_ahead_of_the_backlog_and_is_not_kept(store, detector, start_roles):
    batches = []

    def hold_first_batch(texts):
        batches.append(texts)
        if len(batches) == 1:
            wait_for(lambda: store.connection.redis.xlen(store.connection.key("scans")))

    store.queue.submit([Comment(str(n), "Hi.") for n in range(5)])
    start_roles(store, score_role(detector=with_hook(detector, hold_first_batch)), batch_size=1)
    wait_for(lambda: batches)
    result = store.scans.scan(ScanRequest(TEXT, explain=True), timeout=120)
    assert [flag.text for flag in result.flags] == ["ballpark figure"]
    assert result.sentences and result.heat
    assert batches.index([TEXT]) == 1
    assert "ballpark" not in everything_in(store)


def test_a_scan_is_answered_in_the_middle_of_a_full_batch(store, detector, start_roles, monkeypatch):
    monkeypatch.setattr(score, "TOKENS_BETWEEN_SCANS", 10)
    backlogs = []

    def watch(texts):
        backlogs.append(store.queue.backlog())
        if len(backlogs) == 1:
            wait_for(lambda: store.connection.redis.xlen(store.connection.key("scans")))

    store.queue.submit([Comment(str(n), f"The train on platform {n} leaves at six.") for n in range(6)])
    start_roles(store, score_role(detector=with_hook(detector, watch)), batch_size=6)
    wait_for(lambda: backlogs)
    assert store.scans.scan(ScanRequest(TEXT), timeout=120).flags
    assert backlogs == [6, 6]
    wait_for(lambda: len(list(store.results)) == 6)


def test_scoring_resumes_after_redis_dies_in_the_middle_of_a_batch(durable_redis, detector, start_roles):
    store, killed = Store(durable_redis.url), []

    def kill_redis_once(texts):
        if not killed:
            durable_redis.kill()
            killed.append(True)

    store.queue.submit([Comment("a", TEXT)])
    runtime = start_roles(store, score_role(detector=with_hook(detector, kill_redis_once)))
    wait_for(lambda: killed and b"waiting for Redis" in runtime.health.respond("/readyz")[2])
    durable_redis.start()
    assert [flag.text for flag in wait_for(lambda: store.results.get("a")).flags] == ["ballpark figure"]
    assert store.dead.count() == 0
    store.connection.redis.flushall()
    store.queue.submit([Comment("b", TEXT)])
    assert wait_for(lambda: store.results.get("b")).flags
