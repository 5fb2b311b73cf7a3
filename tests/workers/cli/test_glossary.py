"""`glossary export` and `import`, with the real detector."""

import csv
import io

import pytest
from typer.testing import CliRunner

from nativelike.model.glossary import Glossary, write_entries
from nativelike.model.glossary.community import Community
from nativelike.stream.records import Comment
from nativelike.stream.store import Store
from nativelike.workers.cli import build_app
from nativelike.workers.moderation import Moderator

TEXTS = ["They fobbed us off with a ballpark figure.", "I was gobsmacked by the sesh.", "It was a piece of cake."]


@pytest.fixture
def store(redis_url):
    return Store(redis_url)


@pytest.fixture
def glossary(redis_url, tmp_path):
    def run(*words, file=None, encoding="utf-8"):
        if file is not None:
            (tmp_path / "g.csv").write_text(file, encoding)
            words += (str(tmp_path / "g.csv"),)
        done = CliRunner().invoke(build_app(), ["glossary", *words, "--redis-url", redis_url], catch_exceptions=False)
        return done.stdout

    return run


@pytest.fixture
def flags(store, detector):
    def scan(name):
        community = Community(tuple(store.communities.entries(name)))
        return [result.flags for result in detector.scan(TEXTS, communities=[community] * len(TEXTS))]

    store.queue.submit([Comment(text, text, "ours") for text in TEXTS])
    consumer = store.queue.consumer(60)
    jobs = consumer.take(9).jobs
    consumer.finish(list(zip(jobs, detector.scan([job.comment.text for job in jobs]), strict=True)), "test")
    return scan


def test_the_round_trip_changes_no_flag_here_or_in_a_new_community(store, glossary, flags):
    moderator, (fob, ballpark) = Moderator(store, None, "a test"), flags("ours")[0]
    moderator.define("ours", "the sesh", "a party")
    moderator.define("ours", ballpark.form, ballpark.meaning)
    moderator.correct("ours", fob.form, fob.sense, "our words")
    before, entries, exported = flags("ours"), store.communities.entries("ours"), glossary("export", "ours")
    assert "gobsmacked" in exported and before[0][0].meaning == "our words"
    for name in ("ours", "new"):
        glossary("import", name, file=exported)
        assert (flags(name), store.communities.entries(name)) == (before, entries)


def test_an_edited_row_corrects_its_sense_and_the_old_row_undoes_that(store, glossary, flags):
    before, exported = flags("ours"), glossary("export", "ours")
    fob = before[0][0]
    glossary("import", "ours", file=exported.replace(fob.meaning, "our words"))
    changed = flags("ours")[0][0]
    assert (changed.meaning, changed.score, changed.sense) == ("our words", fob.score, fob.sense)
    glossary("import", "ours", file=exported)
    assert not store.communities.entries("ours")


@pytest.mark.parametrize("columns", [13, 10], ids=["with ids", "as the last release wrote them"])
def test_no_shipped_row_becomes_an_entry(store, glossary, columns):
    write_entries(Glossary.shipped().entries[::20], whole := io.StringIO())
    csv.writer(file := io.StringIO()).writerows(row[:columns] for row in csv.reader(io.StringIO(whole.getvalue())))
    assert "imported 0" in glossary("import", "ours", file=file.getvalue())
    assert not store.communities.entries("ours")


def test_two_senses_of_a_form_are_corrected_apart_and_removed_together(store, glossary):
    senses = [entry for entry in Glossary.shipped().entries if entry.form == "sick"][:2]
    glossary("import", "ours", file="form,meaning,id\n" + "".join(f"sick,as {e.key},{e.key}\n" for e in senses))
    assert {entry.meaning for entry in store.communities.entries("ours")} == {f"as {e.key}" for e in senses}
    assert len(glossary("export", "ours", "--top", "0").splitlines()) == 3
    glossary("remove", "ours", "sick")
    assert len(senses) == 2 and not store.communities.entries("ours")


@pytest.mark.parametrize("form", ["wanker", "wankers"])
def test_tags_stay_unless_they_are_cleared_on_purpose(store, glossary, form):
    file = f"form,meaning,tags\n{form},a fiancé,\n"
    glossary("import", "ours", "--encoding", "cp1252", file=file, encoding="cp1252")
    (entry,) = store.communities.entries("ours")
    assert entry.tags and entry.meaning == "a fiancé"
    glossary("import", "ours", "--clear-tags", file=file)
    assert not store.communities.entries("ours")[0].tags
