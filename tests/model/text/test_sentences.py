import html

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nativelike.model.manifest import SHIPPED
from nativelike.model.results import Markup
from nativelike.model.text.prose import BARRIER, EMOJI
from nativelike.model.text.sentences import WINDOW, is_word, split_sentences
from nativelike.model.text.vocabulary import Vocabulary
from nativelike.model.training.treebank import untokenise


def words(text, markup=Markup.REDDIT):
    return [token for sentence in split_sentences(text, markup) for token in sentence.tokens if is_word(token)]


@pytest.mark.parametrize(
    "text",
    [
        "> secret\n\nshown",
        "&gt; secret\n\nshown",
        "&amp;gt; secret\r\n\r\nshown",
        "> secret\nsecret, as a lazy continuation\n\nshown",
        "* > secret\n\nshown",
        "shown `secret`",
        "shown ``secret ` secret``",
        "shown\n\n    secret",
        "```\nsecret\n\nsecret\n```\nshown",
        "~~~\nsecret\n~~~\nshown",
        ">!secret!< shown",
        "shown &gt;!secret. Secret!&lt;",
        "shown >!secret\nsecret!<",
        "shown >!secret that is never closed",
        'shown [secret](/s "secret")',
        "[shown](https://example.com/secret_(secret) 'secret')",
        "shown https://example.com/secret-secret?secret=secret",
        "shown <https://example.com/secret>",
        "shown www.secret.example secret.com/secret secret@example.com",
        "shown r/secret /u/secret",
        "shown\n\n[secret]: https://example.com/secret",
    ],
)
def test_reddit_quotes_code_urls_and_spoilers_are_hidden(text):
    assert words(text) == ["shown"]


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        (Markup.DISCORD, "> secret\nshown"),
        (Markup.DISCORD, "shown\n>>> secret\nsecret"),
        (Markup.DISCORD, "||secret\n\nsecret|| shown"),
        (Markup.DISCORD, "> ||secret\nsecret|| shown"),
        (Markup.DISCORD, "```py\nsecret```    shown <@123> <:secret:123> :secret:"),
        (Markup.SLACK, "&gt; secret\n<https://example.com/secret|shown> <@U1> <!here>"),
        (Markup.SLACK, "<#C01|secret> <@U1|secret> <!subteam^S1|@secret> shown"),
        (Markup.DISCORD, "    shown #secret-secret </secret:123>"),
    ],
)
def test_chat_markup_is_hidden(markup, text):
    assert words(text, markup) == ["shown"]


def test_emphasis_lists_headings_and_tables_keep_their_words():
    text = "# One\n\n* **tw**o\n1. _three_ ~~four~~ ^five snake_case\n\n|six|seven|\n|-|-|\n|eight|nine|"
    assert " ".join(words(text)) == "one two three four five snake_case six seven eight nine"


@pytest.mark.parametrize("markup", [Markup.DISCORD, Markup.SLACK, Markup.PLAIN])
@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("don't move the\ngoalposts", 1),
        ("Give me a ballpark\r\nfigure by Monday", 1),
        ("they fobbed\n  us off", 1),
        ("i am going to bed\nrock on", 2),
        ("Good game\nSet off at nine", 2),
        ("Bring the\n- tent", 2),
        ("Give me a\n\nfigure", 2),
    ],
)
def test_a_line_break_in_chat_parts_sentences_unless_one_goes_on(markup, text, count):
    assert len(split_sentences(text, markup)) == count


def test_a_soft_line_break_joins_on_reddit():
    assert len(split_sentences("a ballpark\nfigure")) == 1


@pytest.mark.parametrize("markup", Markup)
@pytest.mark.parametrize(
    "name",
    [
        *("secret.txt", "my-secret.tar.gz", "app/secret.py", "/var/log/secret/", "~/secret", "../secret", "@secret"),
        *("src/secret", "one/two/secret/", r"C:\Users\secret", "secret.run()", "@secret:example.org"),
    ],
)
def test_paths_and_mentions_are_hidden(markup, name):
    assert words(f"open {name}. shown", markup) == ["open", "shown"]


def test_slashes_and_stops_in_prose_hide_nothing():
    text = "he/she/they and/or w/ me.it is 24/7 e.g. this /s"
    assert " ".join(words(text)) == "he she they and or w me it is 24 7 e g this s"


@pytest.mark.parametrize("mark", "\xad\u200b\u200d\u200e\u202a\u2060\u2068\ufe0f\ufeff\U000e0041")
def test_invisible_characters_make_no_difference(mark):
    assert words(f"{mark}ball{mark}park {mark}figure{mark}") == ["ballpark", "figure"]


def test_a_custom_emoji_is_no_barrier():
    [sentence] = split_sentences("move the :eyes: <:sad:123> goalposts", Markup.DISCORD)
    assert sentence.tokens == ("move", "the", EMOJI, EMOJI, "goalposts")


def test_plain_text_has_no_quotes_code_or_entities():
    assert words("> one\n\n    two `three` &lt;", Markup.PLAIN) == ["one", "two", "three", "lt"]


@pytest.mark.parametrize(
    "text",
    [
        "<blockquote>secret<blockquote>secret</blockquote>secret</blockquote>shown",
        "<mx-reply><blockquote>secret</blockquote></mx-reply>\n<p>sh<b>own</b></p>",
        "<PRE><code>secret</code></PRE>shown<!-- secret -->",
        "<script>if (a<b) secret</script>shown <img alt='secret > secret'>",
        '<a href="https://example.com/secret" title="a > secret">shown</a>',
        '<a href="https://matrix.to/#/@a:b.org">secret</a> shown <span data-mx-spoiler>secret</span>',
        '<!DOCTYPE html>shown <span class="md-spoiler-text">secret',
    ],
)
def test_html_shows_only_the_writers_words(text):
    assert words(text, Markup.HTML) == ["shown"]


def test_html_offsets_count_in_the_text_as_received():
    text = "<p>It&rsquo;s 1 &lt; <em>Two</em>\n too</p><p>Next</p>"
    first, _ = split_sentences(text, Markup.HTML)
    assert [text[start:end] for start, end in zip(first.starts, first.ends, strict=True)] == [
        *("It&rsquo;s", "1", "&lt;", "Two", "too")
    ]
    assert first.cased == ("It's", "1", "<", "Two", "too")


@pytest.mark.parametrize(
    "text", ["Niemand ist da.", "Jeg slapper af.", "Wir sind fit", "Hij is een nerd", "Eso es mid"]
)
def test_short_foreign_sentences_are_dropped(text):
    assert words(text) == []


@pytest.mark.parametrize(
    "text", ["im afk", "dodgy af", "ez game ez life", "op nta", "let em cook", "im so done rn bro"]
)
def test_short_slang_is_english(text):
    assert words(text) == text.split()


NOISE = st.sampled_from(
    ["😀", "👩‍👩‍👧", "İ", "&amp;", "&#x1F600;", "**bold**", "[a](http://b.c/d)", "`x`", "\r\n\r\n", "…", "\ud83d"]
)


@settings(derandomize=True, deadline=None)
@given(st.lists(NOISE, max_size=8))
def test_offsets_are_exact_after_anything(noise):
    text = " ".join([*noise, "\n\nIt’s a *Ballpark*"])
    last = split_sentences(text)[-1]
    assert [text[start:end] for start, end in zip(last.starts, last.ends, strict=True)] == ["It’s", "a", "Ballpark"]


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.text("ab >!<|`*_[]()\\&;#\n\r\t.😀’-", max_size=60), st.sampled_from(Markup))
def test_tokens_of_any_text_are_in_order_and_inside_it(text, markup):
    starts = [start for sentence in split_sentences(text, markup) for start in sentence.starts]
    assert starts == sorted(starts)
    assert all(0 <= start < len(text) for start in starts)


def test_case_curly_quotes_and_escaping_make_no_difference():
    text = "Well, I don't know. Mr. Smith said \"it's fine\" & left.\n\n> quoted"
    expected = [sentence.tokens for sentence in split_sentences(text)]
    for variant in (text.upper(), text.lower(), text.replace("'", "’"), html.escape(text)):
        assert [sentence.tokens for sentence in split_sentences(variant)] == expected


def test_other_languages_are_dropped_but_slang_and_short_text_stay():
    assert (
        words("Das ist doch wirklich ein hard sell für uns alle. That is a hard sell.") == "that is a hard sell".split()
    )
    assert words("u wot m8 ya daft wee bampot")
    assert words("gobsmacked")


def test_a_long_sentence_is_cut_into_windows_that_cover_it():
    [sentence] = split_sentences("and the cat sat there " * 200)
    windows = list(sentence.windows())
    assert max(len(window.tokens) for window in windows) == WINDOW
    assert {start for window in windows for start in window.starts} == set(sentence.starts)


def test_corpus_and_live_text_give_the_same_ids_with_names_masked():
    vocabulary = Vocabulary(SHIPPED)
    [live] = split_sentences('Germany’s leaders don’t think it\'s gonna "work"')
    [corpus] = split_sentences(untokenise("germany 's leaders do n't think it 's gon na `` work '',"))
    assert vocabulary.encode(live.tokens) == vocabulary.encode(corpus.tokens)
    assert vocabulary.encode(live.tokens).ids[0] == vocabulary.mask
    assert vocabulary.encode([BARRIER]).ids == ()
