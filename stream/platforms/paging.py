"""A private answer as pages that fit a platform's limit. Nothing is ever cut."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from nativelike.stream.platforms.commands import Button, Page
from nativelike.stream.platforms.style import Style, length

MOST_BUTTONS = 20
"""Discord and Slack both allow 25, which leaves room for a message's own."""
_INDENT = "\n  "


@dataclass(frozen=True, slots=True)
class Row:
    lead: str
    lines: Sequence[str]
    """The first stands beside `lead`, and the others under it."""
    button: Button | None = None


@dataclass(frozen=True, slots=True)
class Message:
    """Plain text, from anywhere."""

    heading: str = ""
    rows: Sequence[Row] = ()
    ending: str = ""
    buttons: Sequence[Button] = ()
    without_buttons: str = ""
    """Stands for the rows' buttons on a platform that has none."""


def paged(style: Style, message: Message) -> list[Page]:
    typed = message.without_buttons if not style.buttons and any(row.button for row in message.rows) else ""
    pieces: list[tuple[str, str, Button | None]] = [(gap, text, None) for gap, text in _fitted(style, message.heading)]
    for number, row in enumerate(message.rows):
        for part, (gap, text) in enumerate(_row(style, row)):
            pieces.append((gap, text, None) if part else ("\n" if number else "\n\n", text, row.button))
    pieces += [(gap, text, None) for gap, text in _fitted(style, f"{message.ending}\n{typed}".strip())]
    pages = [Page("")]
    for gap, text, button in pieces:
        last, more = pages[-1], (button,) if button and style.buttons else ()
        joined, buttons = last.text + gap + text if last.text else text, tuple(dict.fromkeys((*last.buttons, *more)))
        if length(joined) <= style.limit and len(buttons) <= MOST_BUTTONS:
            pages[-1] = Page(joined, buttons)
        else:
            pages.append(Page(text, more))
    pages = [page for page in pages if page.text.strip()]
    if pages and style.buttons:
        pages[-1] = Page(pages[-1].text, (*pages[-1].buttons, *message.buttons))
    return pages


def _row(style: Style, row: Row) -> Iterator[tuple[str, str]]:
    lead, first, *rest = (" ".join(text.split()) for text in (row.lead, *row.lines))
    whole = _INDENT.join([style.line.format(style.escape(lead), style.escape(first)), *map(style.escape, rest)])
    if length(whole) <= style.limit:
        yield "\n", whole
    else:
        yield from _fitted(style, "\n".join([f"{lead}: {first}", *rest]))


def _fitted(style: Style, text: str, gap: str = "\n\n") -> Iterator[tuple[str, str]]:
    """Escaped parts of the text, each within the limit, and what stood before each."""
    if length(escaped := style.escape(text)) <= style.limit:
        yield from [(gap, escaped)] if text else []
        return
    middle = len(text) // 2
    for mark in ("\n", " "):
        if (at := text.find(mark, middle // 2, middle + middle // 2)) > 0:
            yield from _fitted(style, text[:at], gap)
            yield from _fitted(style, text[at + 1 :], mark)
            return
    yield from _fitted(style, text[:middle], gap)
    # Escaped apart, the halves of a mention would be live if they met again.
    yield from _fitted(style, text[middle:], "\n")
