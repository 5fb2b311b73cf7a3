import random
import time
from threading import Event

import prawcore
import pytest

from nativelike.model import NativelikeError
from nativelike.stream.platforms.platform import UnreachableError
from nativelike.stream.platforms.reddit import client as platform
from nativelike.stream.platforms.reddit.api import RedditApi
from nativelike.stream.platforms.reddit.things import Summons
from nativelike.stream.store import Store
from nativelike.workers.settings import Settings
from tests.support.ingesting import arrival, deletion, gaps, is_ready, running, stored
from tests.support.services import wait_for
from tests.support.stores import everything_in, settle


@pytest.fixture
def store(redis_url):
    return Store(redis_url)


@pytest.fixture
def reading(store, reddit_server):
    settings = reddit_server.settings | {"reddit_subreddits": ["r/Casual", "other"], "reddit_recheck_seconds": 0.01}
    return lambda into=store, **more: running(into, "reddit", **settings | more)


def client(server):
    return platform.connect(Settings(**server.settings))


def two_more_polls(server):
    count = len(server.calls_to("/comments"))
    wait_for(lambda: len(server.calls_to("/comments")) > count + 2)


def test_posts_and_comments_of_many_subreddits_come_through_one_stream(new_store, reddit_server, reading):
    store = new_store()
    post = reddit_server.post("A title", "A body", "Casual", link_flair_text="Serious")
    with reading(store, reddit_known_bots=["u/Helper"]):
        names = [
            reddit_server.comment("my own words", post, author=reddit_server.username),
            reddit_server.comment("what? !explain", post),
            reddit_server.comment("beep", subreddit="other", author="helper"),
            reddit_server.comment("beep", author="RemindMeBot"),
        ]
        asking, *bots = (arrival(store, f"reddit:{name}") for name in names[1:])
    assert stored(store, f"reddit:{post}").text == "A title\n\nA body"
    assert (asking.community, asking.thread, asking.parent, asking.flair) == ("casual", post, post, "Serious")
    assert (asking.summons, asking.is_bot, asking.author) == (True, False, "a_writer")
    assert asking.link.startswith("https://www.reddit.com/r/")
    assert [(bot.is_bot, bot.summons) for bot in bots] == [(True, False)] * 2
    assert stored(store, f"reddit:{names[0]}") is None
    assert {call.path for call in reddit_server.calls_to("/comments")} == {"/r/casual+other/comments"}
    assert reddit_server.calls[-1].headers["User-Agent"].count("(by /u/glossary_helper)") == 1


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("u/glossary_helper what is this?", True),
        ("Ask /u/Glossary\\_Helper.", True),
        ("> quoted\n\n!EXPLAIN", True),
        ("> u/glossary_helper\n\nNo need.", False),
        (">!explain!<", False),
        ("Type `!explain` to ask.", False),
        ("u/glossary_helper2 and !explained", False),
        ("https://example.com/u/glossary_helper", False),
    ],
)
def test_a_summons_counts_only_in_the_writers_own_words(text, expected):
    assert Summons("glossary_helper", ["!explain"])(text) is expected


@pytest.mark.parametrize("seed", range(3))
def test_no_burst_restart_or_late_approval_loses_a_comment(store, reddit_server, reading, seed):
    rng, names, before = random.Random(seed), [], gaps("reddit")

    def burst():
        for _ in range(rng.randrange(101, 220)):
            names.append(reddit_server.comment("hello"))
            if rng.random() < 0.02:
                reddit_server.hidden.add(names[-1])

    for _ in range(2):
        burst()
        with reading(reddit_poll_seconds=0.01, reddit_recheck_seconds=60):
            burst()
            arrival(store, f"reddit:{reddit_server.comment('the newest')}")
            for name in list(reddit_server.hidden):
                reddit_server.approve(name)
            wait_for(lambda: all(status.digest for status in store.results.statuses([f"reddit:{n}" for n in names])))
    assert store.queue.backlog() == len(names) + 2
    assert gaps("reddit") == before


def test_more_than_reddit_lists_is_counted_as_one_gap(store, reddit_server, reading):
    reddit_server.depth, before = 200, gaps("reddit")
    with reading():
        arrival(store, f"reddit:{reddit_server.comment('first')}")
        two_more_polls(reddit_server)
    for _ in range(250):
        reddit_server.comment("hello")
    with reading():
        wait_for(lambda: store.queue.backlog() == 201)
        two_more_polls(reddit_server)
    assert gaps("reddit") == before + 1


def test_reading_goes_on_after_the_newest_comment_is_deleted(store, reddit_server, reading):
    with reading():
        arrival(store, f"reddit:{(newest := reddit_server.comment('one'))}")
        reddit_server.delete(newest)
        assert arrival(store, f"reddit:{reddit_server.comment('two')}").text == "two"


def test_paging_goes_on_after_its_cursor_is_deleted(reddit_server):
    names = [reddit_server.comment("hello") for _ in range(250)]
    pages = RedditApi(client(reddit_server), Event()).pages("r/casual/comments")
    first = next(pages)
    reddit_server.delete(first[-1]["name"])
    assert [thing["name"] for page in (first, *pages) for thing in page] == names[::-1]


def test_edits_and_deletions_are_followed_across_a_restart(store, reddit_server, reading):
    edited, quietly, deleted, removed = names = [reddit_server.comment(f"gobsmacked {n} zebras") for n in range(4)]
    with reading():
        wait_for(lambda: store.queue.backlog() == 4)
    settle(store)
    reddit_server.edit(edited, "new words")
    reddit_server.edit(quietly, "other words", marked=False)
    reddit_server.delete(deleted)
    reddit_server.remove(removed)
    reddit_server.hidden.update(names)
    with reading():
        assert arrival(store, f"reddit:{edited}", "new words").version > 0
        arrival(store, f"reddit:{quietly}", "other words")
        deletion(store, f"reddit:{deleted}")
        deletion(store, f"reddit:{removed}")
        assert "zebras" not in everything_in(store)
        reddit_server.approve(removed)
        arrival(store, f"reddit:{removed}", "gobsmacked 3 zebras")


def test_a_moderator_hears_of_edits_without_waiting_for_the_comments_turn(store, reddit_server, reading):
    reddit_server.moderated.add("casual")
    name = reddit_server.comment("old words")
    for _ in range(150):
        reddit_server.comment("hello")
    with reading(reddit_recheck_seconds=600):
        arrival(store, f"reddit:{name}")
        reddit_server.depth = 100
        reddit_server.edit(name, "new words")
        assert arrival(store, f"reddit:{name}", "new words").version > 0


def test_what_is_too_old_to_be_remembered_is_not_read_again(redis_url, reddit_server, reading):
    store = Store(redis_url, retention_seconds=600)
    reddit_server.comment("long gone", created_utc=time.time() - 700)
    with reading(store):
        arrival(store, f"reddit:{reddit_server.comment('new')}")
    assert store.queue.backlog() == 1


def test_a_private_subreddit_or_an_odd_item_does_not_stop_the_rest(store, reddit_server, reading):
    reddit_server.private.add("other")
    reddit_server.comment(None)
    with reading():
        arrival(store, f"reddit:{reddit_server.comment('hello')}")
    assert [letter.cause for letter in store.dead] == ["not shaped like a comment"]


def test_a_banned_subreddit_that_a_listing_omits_is_reported_and_read_later(store, reddit_server, reading, caplog):
    before = gaps("reddit")
    with reading():
        reddit_server.banned.add("other")
        wait_for(lambda: gaps("reddit") > before)
        arrival(store, f"reddit:{reddit_server.comment('hello')}")
        reddit_server.banned.clear()
        arrival(store, f"reddit:{reddit_server.comment('back', subreddit='other')}")
    assert gaps("reddit") == before + 1
    assert ["other"] in [getattr(record, "subreddits", None) for record in caplog.records]


@pytest.mark.parametrize("status", [429, 403])
def test_an_outage_is_waited_out_and_reported(store, reddit_server, reading, status):
    with reading() as runtime:
        reddit_server.fail(status, times=10**6)
        wait_for(lambda: not is_ready(runtime))
        name = reddit_server.comment("meanwhile")
        reddit_server.faults.clear()
        arrival(store, f"reddit:{name}")
        wait_for(lambda: is_ready(runtime))


def test_an_outage_of_redis_is_waited_out(durable_redis, reddit_server, reading):
    store = Store(durable_redis.url)
    with reading(store) as runtime:
        durable_redis.kill()
        wait_for(lambda: b"waiting for Redis" in runtime.health.respond("/readyz")[2])
        name = reddit_server.comment("meanwhile")
        durable_redis.start()
        assert arrival(store, f"reddit:{name}").text == "meanwhile"


def test_nothing_is_asked_once_the_rate_limit_is_used_up(reddit_server):
    api = RedditApi(client(reddit_server), Event())
    reddit_server.remaining, reddit_server.reset = 0, 500
    api.info(["t1_a"])
    with pytest.raises(UnreachableError, match="rate limit"):
        api.info(["t1_b"])
    assert len(reddit_server.calls_to("info")) == 1


def test_a_failed_post_is_never_repeated(reddit_server):
    reddit_server.fail(503, "access_token")
    with pytest.raises(prawcore.ServerError):
        client(reddit_server).auth.scopes()
    assert len(reddit_server.calls) == 1


@pytest.mark.parametrize("wrong", ["reddit_client_secret", "reddit_password"])
def test_wrong_credentials_are_named_at_the_start(reading, wrong):
    with pytest.raises(NativelikeError, match=wrong), reading(**{wrong: "wrong"}):
        pass
