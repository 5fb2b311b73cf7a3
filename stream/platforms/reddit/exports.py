"""A community's glossary, as a wiki page and as AutoModerator rules."""

import json
import re
from collections.abc import Iterator, Sequence

from nativelike.model.glossary import Entry
from nativelike.model.glossary.patterns import OBJECTS, OWNERS
from nativelike.stream.platforms.reddit import STYLE

_SLOTS = OBJECTS | OWNERS | {"oneself"}


def wiki_page(entries: Sequence[Entry]) -> str:
    escape = STYLE.escape
    rows = [f"| {escape(e.form)} | {escape(e.meaning)} |" for e in sorted(entries, key=lambda e: e.form)]
    return "\n".join(["# Expressions that you may meet here", "", "| Expression | Meaning |", "|:--|:--|", *rows, ""])


def automoderator_rules(entries: Sequence[Entry]) -> str:
    """AutoModerator cannot tell one sense from another, so only expressions that always have theirs get a rule."""
    head = "# One reply for each match, with no caps or opt-out. Keep only the rules that you want.\n"
    return head + "".join(_rule(e) for e in entries if e.use == "always") + "---\n"


def _rule(entry: Entry) -> str:
    patterns = list(dict.fromkeys(_pattern(wording_, entry.pos) for wording_ in (entry.form, *entry.variants)))
    reply = STYLE.compose("", [(entry.form, entry.meaning)]).removeprefix("- ")
    # JSON is YAML. Two braces would start one of AutoModerator's placeholders.
    body, reply = (json.dumps(x, ensure_ascii=False) for x in (patterns, re.sub(r"\{(?=\{)", "{ ", reply)))
    case = "" if entry.form == entry.form.lower() else ", case-sensitive"
    checks = f"type: comment\nbody (includes-word, regex{case}): {body}\nignore_blockquotes: true\nis_edited: false"
    return f"---\n{checks}\ncomment: {reply}\n"


def _pattern(form: str, pos: str) -> str:
    words = form.replace("-", " ").split()
    while len(words) > 1 and words[-1] in OBJECTS:
        words.pop()
    inflected = {"v": 0, "n": len(words) - 1}.get(pos)
    return "".join(_parts(words, inflected, pos))


def _parts(words: list[str], inflected: int | None, pos: str) -> Iterator[str]:
    from lemminflect import getAllInflections

    for place, word in enumerate(words):
        gap = "[ -]" * bool(place)
        if word in _SLOTS and place:
            yield r"(?: [\w'’]+){0,2}" if word in OBJECTS else r" [\w'’]+"
            continue
        forms = getAllInflections(word, upos="VERB" if pos == "v" else "NOUN").values() if place == inflected else ()
        spellings = [re.escape(w).replace("'", "['’]") for w in sorted({word, *(w for group in forms for w in group)})]
        yield gap + (f"(?:{'|'.join(spellings)})" if len(spellings) > 1 else spellings[0])
