import html
import re
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from nativelike.model.glossary import Entry
from nativelike.model.text.sensitive import has_sensitive_phrase
from nativelike.stream.platforms.table import POSTING
from nativelike.stream.records import Comment, Scored
from nativelike.stream.store.communities import CommunitySettings
from nativelike.workers.answers.offence import may_offend
from nativelike.workers.bot.manners import DAY, History, Rules, choose, replay
from tests.support.bots import KNOWN, STRICT, flags_in

seeded = settings(max_examples=150, derandomize=True, deadline=None, database=None)


def scored(text, received=0.0, **fields):
    return Scored(Comment(f"c{received}", text, **fields), flags_in(text), received, "test")


def rules(mutes=(), **fields):
    return Rules.of(CommunitySettings("casual", **fields), STRICT, mutes)


@pytest.mark.parametrize(
    ("result", "applied", "reason"),
    [
        (scored("dodgy"), rules(threshold=0.1), "level"),
        (scored("chuffed"), rules(threshold=0.85), "level"),
        (scored("you plonker"), rules(), "tact"),
        (scored("blorptastic"), rules(), "no meaning"),
        (scored("chuffed"), rules(mutes=["Chuffed"]), "muted"),
        (scored("chuffed", is_bot=True), rules(), "bot"),
        (scored("chuffed", flair="Serious"), rules(excluded_flairs=["serious"]), "excluded"),
        (scored("chuffed", thread="t3_a"), rules(excluded_threads=["t3_a"]), "excluded"),
        (scored("chuffed", platform="slack", channel="C2"), rules(channels=["C1"]), "channel"),
        (scored("knackered since the funeral"), rules(), "tact"),
    ],
)
def test_why_it_keeps_quiet(result, applied, reason):
    choice = choose(result, applied, History())
    assert (choice.flags, choice.reason) == ((), reason)


def test_an_untagged_entry_can_still_be_too_rude_to_post_unasked():
    rude = [Entry("fag", "a cigarette"), Entry("bird", "a woman (can be rude)"), Entry("pull", "find someone for sex")]
    assert all(map(may_offend, rude))
    assert not any(map(may_offend, [Entry("brusque", "quick and rude"), Entry("niggle", "a small worry in Essex")]))


def test_an_insult_is_left_out_and_its_neighbours_kept():
    choice = choose(scored("chuffed, you plonker, and knackered"), rules(), History())
    assert [flag.text for flag in choice.flags] == ["knackered", "chuffed"]


@pytest.mark.parametrize(
    "text",
    [
        "So sorry for your loss.",
        "We lost our little dog last week",
        "My mum passed in March.",
        "RIP, old friend",
        "I don’t want to be alive",
        "I don´t want to be alive",
        "he took his own life",
        "been self-harming again",
        "SuicideWatch",
    ],
)
def test_grief_and_self_harm_are_recognised(text):
    assert has_sensitive_phrase(text)


@pytest.mark.parametrize("text", ["Good grief, what a rip-off.", "I lost my keys", "She passed her test", "On a diet"])
def test_ordinary_talk_is_not_taken_for_grief(text):
    assert not has_sensitive_phrase(text)


@seeded
@given(
    st.lists(st.tuples(st.sets(st.sampled_from(sorted(KNOWN))), st.sampled_from("abcdef"), st.integers(1, DAY // 2))),
    st.integers(1, 3),
    st.integers(0, 3),
    st.integers(0, 30),
)
def test_no_stream_of_comments_breaks_a_cap_or_the_cool_down(comments, thread_cap, daily_cap, hours):
    now, results = 0, []
    for words, thread, gap in comments:
        results.append(scored(" ".join(sorted(words)), now := now + gap, thread=thread))
    choices = replay(results, rules(thread_cap=thread_cap, daily_cap=daily_cap, cooldown_hours=hours))
    said = [(result.received, result.comment.thread, flag.text) for result, choice in choices for flag in choice.flags]
    assert max(Counter(thread for _, thread, _ in said).values(), default=0) <= thread_cap
    opened = sorted({thread: moment for moment, thread, _ in reversed(said)}.values())
    assert all(later - earlier >= DAY for earlier, later in zip(opened, opened[daily_cap:], strict=False))
    for first, second in ((a, b) for a in said for b in said if a[2] == b[2] and a[0] < b[0]):
        assert second[0] - first[0] >= hours * 3600 and first[1] != second[1]


MARKS = ["\\", "*", "_", "[", "](", ")", "`", "<b>", "&amp;", ">!", "!<", "~~", "#", "^", "|", "¯\\_(ツ)_/¯", "a", " b"]


@seeded
@given(st.lists(st.sampled_from(MARKS), min_size=1).map(lambda parts: f"x{''.join(parts)}y"))
def test_backslashes_and_markup_stay_text_on_reddit(text):
    page = MarkdownIt("commonmark").enable("strikethrough").render(POSTING["reddit"].style.compose("", [(text, text)]))
    shown = re.fullmatch(r"<ul>\n<li><strong>([^<]*)</strong>: ([^<]*)</li>\n</ul>\n", page)
    assert shown and html.unescape(shown[1]) == html.unescape(shown[2]) == text


@pytest.mark.parametrize("platform", list(POSTING))
def test_quoted_text_pings_nobody_and_links_nowhere(platform):
    text = POSTING[platform].style.compose("u/someone /r/place @everyone <@123> <!channel> https://example.test")
    assert not re.search(r"\b[ur]/|@\w|(?<!\\)<|://", text)


@pytest.mark.parametrize("platform", list(POSTING))
def test_a_long_post_fits_and_keeps_its_footer(platform):
    for heading, lines in (("<*🙂" * 6000, []), ("", [("a", "&*" * 150)] * 25)):
        text = POSTING[platform].style.compose(heading, lines, "Ref abc")
        assert POSTING[platform].style.limit / 4 < len(text.encode("utf-16-le")) / 2 <= POSTING[platform].style.limit
        assert text.endswith("Ref abc")
