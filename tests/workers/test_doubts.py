"""Wherever a flag is shown, so are its doubts, and a meaning that it lacks is not filled in."""

import csv
import io
import time
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from nativelike.model import Certainty, Flag, Result
from nativelike.model.glossary import Entry, Glossary
from nativelike.model.glossary.corrections import senses_of
from nativelike.stream.records import Comment
from nativelike.workers.answers.most_met import most_met
from nativelike.workers.answers.reference import model_glossary
from nativelike.workers.cli.views.meaning import described
from tests.support.bots import only
from tests.support.server import visit

SURE = Flag(0, 5, "salty", "salty", "bitter", 0.9, 1.0, sense="s00000001")
UNSURE = replace(SURE, other_meaning="rude", certainty=Certainty.UNSURE)
UNFIT = replace(SURE, meaning=None, sense=None, certainty=Certainty.UNSURE)


def settle_with(store, community, *flags, **fields):
    store.queue.submit([Comment(str(n), flag.text, community, **fields) for n, flag in enumerate(flags)])
    consumer = store.queue.consumer(60)
    jobs = consumer.take(len(flags)).jobs
    consumer.finish([(job, Result((flag,))) for job, flag in zip(jobs, flags, strict=True)], "test")


@pytest.mark.parametrize(
    ("flag", "words"),
    [
        (SURE, "bitter"),
        (UNSURE, "may mean bitter; or: rude"),
        (UNFIT, "(none of the glossary's meanings fits here; unsure)"),
        (replace(SURE, form=None, meaning=None), "(not in the glossary)"),
    ],
)
def test_the_terminal(flag, words):
    assert described(flag) == words


@only("reddit")
def test_the_digest(site, bot):
    bot.configure(mode="digest")
    with bot.ledger.change() as change:
        change.mark(f"digest:{site.community}", time.time() - 86401)
    settle_with(bot.store, site.community, SURE, SURE, UNSURE, UNFIT, platform="reddit")
    bot.planner.step(0)
    bot.reports.step()
    bot.deliver()
    (digest,) = site.modmail
    assert "**salty**: bitter (2×)\n- **salty**: may mean: bitter; or: rude (1×)\n" in digest["body"]


def test_the_dashboard_marks_them_and_keeps_a_correction_one(page, serve, real_store):
    api, sense = serve(real_store), senses_of(model_glossary(None), "salty")[0].key
    settle_with(real_store, "bakers", UNFIT, replace(UNSURE, sense=sense))
    api.put("/v1/glossary", json={"community": "bakers", "form": "salty", "meaning": "cross", "sense": sense})
    visit(page, api)
    shown = ["salty may mean cross; or: rude unsure", "salty none of the glossary’s meanings fits here unsure"]
    expect(page.locator(".flag > p")).to_have_text(shown)
    for view in ("feed", "glossary"):
        visit(page, api, view)
        page.get_by_role("button", name="Edit salty" if view == "glossary" else "Edit").first.click()
        page.get_by_label("Meaning, in easy words").fill(f"by the {view}")
        page.get_by_role("button", name="Save").click()
        expect(page.locator("#view")).to_contain_text(f"by the {view}")
        assert [entry.id for entry in real_store.communities.entries("bakers")] == [sense]


def test_the_export_of_flags(serve, real_store):
    api = serve(real_store)
    settle_with(real_store, "bakers", UNFIT, UNSURE)

    def rows():
        found = csv.DictReader(io.StringIO(api.get("/v1/flags.csv").text))
        return [(row["meaning"], row["certainty"], row["other_meaning"]) for row in found]

    real_store.communities.add_entries("bakers", [Entry("salty", "cross", id=SURE.sense)], by="a test")
    assert rows() == [("cross", "unsure", "rude"), ("", "unsure", "")]
    real_store.communities.add_entries("bakers", [Entry("salty", "ours")], by="a test")
    assert rows() == [("ours", "sure", "")] * 2


@pytest.mark.parametrize(("flags", "meanings"), [([UNFIT, UNSURE], []), ([UNFIT, SURE], ["bitter"])])
def test_the_export_of_a_glossary(real_store, flags, meanings):
    shipped = Glossary([Entry("salty", "rude", id="s00000002"), Entry("salty", "bitter", id=SURE.sense)])
    settle_with(real_store, "bakers", *flags)
    assert [entry.meaning for entry in most_met(real_store, "bakers", shipped, 30, 10)] == meanings
