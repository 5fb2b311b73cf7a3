from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nativelike.stream.platforms.commands import Button
from nativelike.stream.platforms.paging import MOST_BUTTONS, Message, Row, paged
from nativelike.stream.platforms.style import length
from nativelike.stream.platforms.table import POSTING

WORDS = st.lists(st.sampled_from(["é", "é" * 30, " ", "\n", "&", "*", "😀", "@everyone"]), max_size=40).map("".join)


@pytest.mark.parametrize("platform", POSTING)
@settings(max_examples=60, derandomize=True, deadline=None)
@given(WORDS, st.lists(st.tuples(WORDS, WORDS, WORDS), max_size=5), WORDS)
def test_pages_fit_and_lose_nothing(platform, heading, rows, ending):
    style = replace(POSTING[platform].style, limit=120)
    pages = paged(style, Message(heading, [Row(lead, lines) for lead, *lines in rows], ending))
    assert all(0 < length(page.text) <= 120 and "@everyone" not in page.text for page in pages)
    for letter in "é😀@":
        assert sum(page.text.count(letter) for page in pages) == f"{heading}{rows}{ending}".count(letter)


def test_a_button_is_on_its_rows_page_and_a_sentence_stands_in_where_there_are_none():
    rows = [Row(f"word{n}.", ["meaning"], Button("Wrong", "wrong", f"word{n}.")) for n in range(45)]
    message = Message(rows=rows, without_buttons="Say so.")
    pages = paged(POSTING["discord"].style, message)
    assert [len(page.buttons) for page in pages] == [MOST_BUTTONS, MOST_BUTTONS, 5] and "Say" not in pages[-1].text
    assert all(button.text in page.text for page in pages for button in page.buttons)
    (page,) = paged(POSTING["reddit"].style, message)
    assert page.text.endswith("Say so.") and not page.buttons
