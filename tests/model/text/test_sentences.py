import html

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nativelike.model.manifest import SHIPPED
from nativelike.model.results import Markup
from nativelike.model.text.prose import BARRIER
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
    ],
)
def test_chat_markup_is_hidden(markup, text):
    assert words(text, markup) == ["shown"]


def test_emphasis_lists_headings_and_tables_keep_their_words():
    text = "# One\n\n* **tw**o\n1. _three_ ~~four~~ ^five snake_case\n\n|six|seven|\n|-|-|\n|eight|nine|"
    assert " ".join(words(text)) == "one two three four five snake_case six seven eight nine"


def test_a_soft_line_break_joins_on_reddit_and_splits_in_chat():
    assert len(split_sentences("a ballpark\nfigure")) == 1
    assert len(split_sentences("a ballpark\nfigure", Markup.DISCORD)) == 2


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
