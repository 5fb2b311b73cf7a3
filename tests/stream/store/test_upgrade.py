"""On what the released code wrote: see format_1/make.py."""

import json
import re
import time
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

import pytest
import redis

from nativelike.model.glossary import Glossary
from nativelike.stream.parsing import Parser
from nativelike.stream.platforms.reddit.watch import WatchList
from nativelike.stream.records import Comment, Ref, community_name, flag_ids
from nativelike.stream.store import Store
from nativelike.stream.store.live import LiveCommunities
from nativelike.stream.store.optouts import OptOuts
from nativelike.stream.store.tokens import Tokens, secret_hash
from nativelike.stream.store.upgrade import communities as upgrading
from tests.support.bots import only
from tests.support.services import wait_for
from tests.support.stores import everything_in, finish, settle

DUMP = Path(__file__).parent / "format_1" / "dump.json"


def as_if_just_made():
    text = DUMP.read_text()
    made = json.loads(text)[0]["made"]
    late = int(time.time() - made) // 60 * 60

    def later(found):
        return f"{int(found[1]) + late}{found[2]}" if abs(int(found[1]) - made) < 86400 else found[0]

    text = re.sub(r"(?<![\w.])(\d{10})((?:\d{3}){0,2})\b", later, text)
    text = re.sub(r"(?<=:minute:)\d+", lambda found: str(int(found[0]) + late // 60), text)
    return json.loads(re.sub(r"(?<=:met:)\d+", str(int(time.time() // 86400)), text))[1:]


def restore(client, keys):
    client.flushall()
    for key, kind, life, value in keys:
        if kind == "stream":
            for entry, fields in value["entries"]:
                client.xadd(key, fields, entry)
            for group, (last, pending) in value["groups"].items():
                client.xgroup_create(key, group, last, mkstream=True)
                if pending:
                    client.xclaim(key, group, "old", 0, pending, idle=120_000, force=True)
        elif kind == "hash":
            client.hset(key, mapping=value)
        elif kind == "set":
            client.sadd(key, *value)
        else:
            (client.zadd if kind == "zset" else client.set)(key, value)
        if life > 0:
            client.pexpire(key, life)


@pytest.fixture
def old(redis_url, monkeypatch):
    """A store that is not upgraded yet. It also has `seen`, which is what the old release reported, and `reset`."""
    monkeypatch.setattr(upgrading.Glossary, "load", load_once)
    store = Store(redis_url)
    store.seen, *keys = as_if_just_made()
    store.reset = lambda: restore(store.connection.redis, keys)
    store.reset()
    return store


load_once = cache(Glossary.load)


@pytest.fixture
def upgraded(old):
    old.connection.check()
    return old


def contents(store):
    client = store.connection.redis
    readers = {
        "string": client.get,
        "hash": client.hgetall,
        "set": client.smembers,
        "stream": client.xrange,
        "list": lambda key: client.lrange(key, 0, -1),
        "zset": lambda key: client.zrange(key, 0, -1, withscores=True),
    }
    keys = set(client.keys()) - {"nativelike:revision"}
    return {key: (readers[client.type(key)](key), client.pttl(key) > 0) for key in keys}


def test_results_and_events_are_as_they_were_and_still_expire(upgraded):
    results = [result.to_dict(text=True) for result in upgraded.results]
    assert len(results) == len(upgraded.seen["results"]) == 9
    for new, was in zip(results, upgraded.seen["results"], strict=True):
        assert all(flag.items() >= before.items() for flag, before in zip(new["flags"], was["flags"], strict=True))
        received = pytest.approx(was["received"], abs=1e-3)
        assert new == was | {"community": community_name(was["community"]), "flags": new["flags"], "received": received}
    assert [[event.cursor, event.kind, event.id] for event in upgraded.events.since(0)] == upgraded.seen["events"]
    assert [event.id for event in upgraded.events.flagged(None, 9, ["askuk"], "ballpark")[0]] == ["2", "1"]
    assert sum(minute.comments for minute in upgraded.stats.minutes(5, "askuk")) == 3
    assert upgraded.stats.top_expressions("askuk", 2)[0] == ("ballpark figure", 2)
    client = upgraded.connection.redis
    assert all(client.pttl(key) > 0 for kind in ("c", "letter", "listing") for key in client.keys(f"*:{kind}:*"))
    assert not client.keys("*:comment:*") + client.keys("*:sentence:*") + client.keys("*:upgrade:*")


def test_the_queue_the_webhook_and_the_reddit_watch_carry_on(upgraded):
    consumer = upgraded.queue.consumer(60)
    jobs = [*consumer.take(9).jobs, *consumer.take(9).jobs]
    assert [job.comment.ref for job in jobs] == [("bakers", "taken"), ("bakers", "queued")]
    assert finish(consumer, jobs) == ["stored"] * 2
    assert [result.comment.id for result in upgraded.results][-2:] == ["taken", "queued"]
    webhook = upgraded.events.subscribe("webhook", 60)
    assert [e.cursor for e in webhook.take() + webhook.take()] == [row[0] for row in upgraded.seen["events"][1:]]
    client = upgraded.connection.redis
    assert client.zcard(WatchList(upgraded.connection, 1)._first) == 2


def test_deletions_are_remembered_and_new_ones_find_everything(upgraded):
    late = [Comment(id_, "Too late.", "bakers") for id_ in ("erased", "early")]
    assert [receipt.outcome for receipt in upgraded.queue.submit(late)] == ["stale"] * 2
    upgraded.queue.submit([Comment(id_, deleted=True) for id_ in ("twin", "cut", "odd")])
    assert not re.search("Zebras|Giraffes|blorptastic", everything_in(upgraded))


@pytest.mark.parametrize("first", [[], [Comment("twin", community="bakers", deleted=True)]])
def test_a_comment_that_was_renamed_for_another_communitys_id_is_deleted_under_its_own(old, first):
    client = old.connection.redis
    (key,) = client.keys("nativelike:comment:twin~*")
    client.hset(key, "comment", client.hget(key, "comment").replace("bakers", "r/South"))
    old.connection.check()
    old.queue.submit(first)
    assert "Zebras" in everything_in(old)
    old.queue.submit([Comment("twin", community="south", deleted=True)])
    assert "Zebras" not in everything_in(old)
    assert bool(old.results.get(Ref("bakers", "twin"))) == (not first)


def test_dead_letters_are_whole_and_can_be_replayed(upgraded):
    letters = {letter.key: letter for letter in upgraded.dead}
    assert len(letters) == 4
    assert all(getattr(letters[was["key"]], name) == was[name] for was in upgraded.seen["letters"] for name in was)
    settle(upgraded)
    for letter in letters.values():
        upgraded.dead.replay(letter, Parser(fields={"text": "message"}))
    settle(upgraded)
    assert upgraded.results.get(Ref("bakers", "poison")) and upgraded.results.get(Ref("default", "misnamed"))


def test_names_that_are_now_one_keep_all_their_work_and_the_quieter_settings(upgraded):
    own = upgraded.communities
    assert own.names() == ["askuk", "bakers", "casual", "slack:T01AB", "solo"]
    merged = own.settings("askuk")
    assert (merged.mode, merged.threshold, merged.daily_cap) == ("watch", 0.9, 3)
    assert merged.excluded_threads == ("t3_x", "t3_y")
    assert [own.settings(name).mode for name in ("solo", "slack:T01AB", "casual")] == ["digest", "auto", "auto"]
    meanings = {"brew": "tea; a beer", "butty": "a sandwich", "cuppa": "a cup of tea"}
    assert [{entry.form: entry.meaning for entry in own.entries(name)} for name in ("askuk", "solo")] == [meanings] * 2
    assert own.mutes("askuk") == {"dodgy", "pipe dream"}
    assert [(s.form, s.count) for s in upgraded.suggestions.pending("askuk")] == [("ginnel", 4)]


def test_verdicts_tokens_opt_outs_and_the_log_of_changes_hold(upgraded):
    askuk, bakers = LiveCommunities(upgraded.communities).get_many(["askuk", "bakers"])
    result = upgraded.results.get(Ref("askuk", "1"))
    assert askuk.judged == {flag_ids(result, askuk.judged)[-1]: True}
    assert askuk.shift("ballpark figure") > 0 > bakers.shift("blorptastic")
    (token,) = Tokens(upgraded.connection).all()
    assert (token.hash, token.role, token.communities) == (secret_hash(upgraded.seen["secret"]), "moderator", None)
    assert OptOuts(upgraded.connection).has("reddit", "shy-writer")
    assert [[change.by, change.action] for change in upgraded.audit.recent()] == upgraded.seen["changes"]


@only("reddit")
def test_the_bot_sends_what_was_waiting_and_nothing_twice(upgraded, site, new_bot):
    site.things |= upgraded.seen["things"]
    upgraded.connection.redis.delete("nativelike:bot:alive:reddit")
    bot = new_bot(upgraded)
    assert [[post.id, post.state] for post in bot.log] == upgraded.seen["posts"]
    with bot.ledger.change() as change:
        change.mark("cursor", None)
    bot.hear()
    assert ["knackered" in posted.text for posted in site.created] == [True]
    assert [post.state for post in bot.log] == ["posted", "posted"]


def test_a_kill_after_any_step_changes_nothing(upgraded):
    wanted, kills = contents(upgraded), 0

    def die():
        if next(lives) == 0:
            raise KeyboardInterrupt

    while True:
        upgraded.reset()
        lives = iter(range(kills, -1, -1))
        try:
            upgraded.connection.check(die)
            break
        except KeyboardInterrupt:
            kills += 1
        upgraded.connection.check()
        assert contents(upgraded) == wanted
    assert kills > 15


def test_several_processes_can_upgrade_at_once(upgraded, redis_url):
    wanted = contents(upgraded)
    upgraded.reset()
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(lambda _: Store(redis_url).connection.check(lambda: time.sleep(0.001)), range(3)))
    assert contents(upgraded) == wanted


def test_an_old_worker_can_accept_and_acknowledge_nothing_once_it_has_begun(old):
    def die():
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        old.connection.check(die)
    # The first thing that each of its writes does: to queue, finish, deliver, set aside and moderate.
    for command in ("XLEN queue", "XACK queue score 1-0", "XACK flags webhook 1-0", "ZCARD dead", "SCARD communities"):
        name, key, *rest = command.split()
        with pytest.raises(redis.ResponseError, match="WRONGTYPE"):
            old.connection.redis.execute_command(name, f"nativelike:{key}", *rest)
    assert old.connection.redis.get("nativelike:format") != "1"


def test_any_command_upgrades_even_a_full_redis(old, cli, redis_url):
    old.connection.redis.config_set("maxmemory", 1)
    try:
        done = cli.run("export", "--community", "r/AskUK", redis_url=redis_url)
    finally:
        old.connection.redis.config_set("maxmemory", 0)
    assert [json.loads(line)["id"] for line in done.stdout.splitlines()] == ["1", "plain", "2"], done.stderr


def test_the_server_upgrades_before_it_is_ready(old, serve):
    api = serve(old)
    assert wait_for(lambda: api.get("/v1/flags", params={"community": "AskUK"}).json()["items"])[0]["id"] == "2"
