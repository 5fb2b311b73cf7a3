"""An action has one effect, whether it is given in chat, on the command line or through the API."""

import pytest
from typer.testing import CliRunner

from nativelike.model import Flag, NativelikeError, Result
from nativelike.model.glossary import Entry
from nativelike.stream.platforms.commands import Caller
from nativelike.stream.records import Comment
from nativelike.stream.store import Store
from nativelike.stream.store.suggestions import Suggestion
from nativelike.workers.bot.chat import Chat
from nativelike.workers.cli import build_app
from nativelike.workers.moderation import Moderator, NotFoundError
from nativelike.workers.settings import Settings

WAYS = ("chat", "terminal", "api")
THREAD = "https://www.reddit.com/r/casual/comments/abc12/a_title/"


@pytest.fixture
def store(redis_url):
    return Store(redis_url)


@pytest.fixture
def moderator(store):
    return Moderator(store, None, "a test")


@pytest.fixture
def chat(store):
    return lambda name, text: (
        Chat("slack", store, Settings()).handle(name, Caller("chat", "U", "C", lambda: True), text)[0].text
    )


@pytest.fixture
def terminal(redis_url):
    def run(*words):
        CliRunner().invoke(build_app(), [*map(str, words), "--redis-url", redis_url], catch_exceptions=False)

    return run


def test_a_mute_is_of_the_glossarys_form_and_any_wording_lifts_it(store, chat, terminal, serve):
    api = serve(store)
    chat("mute", "Ballpark  Figures")
    terminal("community", "mute", "terminal", "Ballpark  Figures")
    api.put("/v1/mutes", json={"community": "api", "expression": "Ballpark  Figures"})
    assert [store.communities.mutes(way) for way in WAYS] == [{"ballpark figure"}] * 3
    chat("unmute", "ballpark figures")
    terminal("community", "mute", "terminal", "ballpark figures", "--undo")
    api.delete("/v1/mutes", params={"community": "api", "expression": "ballpark figures"})
    assert [[change.action for change in store.audit.recent(9, way)] for way in WAYS] == [["unmute", "mute"]] * 3


def test_a_flag_with_no_entry_is_muted_under_its_own_words(store, moderator):
    store.queue.submit([Comment("a", "Ballpark figures", "c")])
    consumer = store.queue.consumer(60)
    (job,) = consumer.take(1).jobs
    consumer.finish([(job, Result((Flag(0, 16, "Ballpark figures", None, None, 0.9, 1.0),)))], "test")
    assert [moderator.mute(name, "ballpark figures") for name in "cd"] == ["ballpark figures", "ballpark figure"]


def test_a_new_meaning_keeps_the_tags_and_settles_the_suggestion(store, chat, terminal, serve, tmp_path):
    for way in WAYS:
        store.suggestions.add(way, Suggestion("bullshit"))
    (file := tmp_path / "words.csv").write_text("form,meaning\nBullshit,our word for it\n")
    chat("add", "Bullshit = our word for it")
    terminal("glossary", "import", "terminal", file)
    serve(store).put("/v1/glossary", json={"community": "api", "form": "Bullshit", "meaning": "our word for it"})
    for way in WAYS:
        (entry,) = store.communities.entries(way)
        assert (entry.form, entry.meaning, "vulgar" in entry.tags) == ("bullshit", "our word for it", True)
        assert (store.suggestions.pending(way), len(store.audit.recent(9, way))) == ([], 1)


def test_an_acronym_keeps_its_capitals_and_can_be_muted(store, chat, terminal, serve, moderator, tmp_path):
    (file := tmp_path / "words.csv").write_text("form,meaning\nIT,our help desk\n")
    chat("add", "IT = our help desk")
    terminal("glossary", "import", "terminal", file)
    serve(store).put("/v1/glossary", json={"community": "api", "form": "IT", "meaning": "our help desk"})
    assert [entry.form for way in WAYS for entry in store.communities.entries(way)] == ["IT"] * 3
    assert moderator.mute("chat", "IT") == Flag(0, 2, "IT", "IT", "our help desk", 1.0, 0.0).expression


def test_a_link_excludes_its_thread(store, terminal, serve):
    terminal("community", "set", "terminal", f"excluded-threads={THREAD}, other/id")
    serve(store).patch("/v1/communities/api", json={"excluded_threads": [THREAD, "other/id"]})
    assert [store.communities.settings(way).excluded_threads for way in WAYS[1:]] == [("t3_abc12", "other/id")] * 2


def test_tags_that_were_cleared_on_purpose_stay_cleared(store, moderator):
    assert moderator.define("c", "bullshit", "nonsense", tags=[]).tags == ()
    moderator.define_all("c", [Entry("bullshit", "untrue talk")])
    assert store.communities.entries("c")[0].tags == ()


def test_a_refused_action_changes_nothing(store, moderator):
    with pytest.raises(NativelikeError, match="between 1 and 25"):
        moderator.configure("c", paused="yes", thread_cap="0")
    with pytest.raises(NativelikeError, match="needs a word"):
        moderator.mute("c", " ?! ")
    with pytest.raises(NotFoundError):
        moderator.unmute("c", "ballpark figure")
    assert not store.audit.recent() and not store.communities.names()
