"""A community's glossary, as a wiki page and as AutoModerator rules."""

import json
import re
from collections.abc import Iterator, Sequence

from nativelike.model.glossary import Entry, Glossary
from nativelike.model.glossary.patterns import OBJECTS, OWNERS
from nativelike.stream.posts import Line
from nativelike.stream.store import Store
from nativelike.workers.bot import wording
from nativelike.workers.bot.manners import Rules
from nativelike.workers.bot.sensitive import may_offend

_SLOTS = OBJECTS | OWNERS | {"oneself"}


def most_met(store: Store, community: str, shipped: Glossary, days: int, count: int) -> list[Entry]:
    """The `count` most met expressions that are not muted, then the rest of the community's own entries."""
    communities = store.communities
    muted = Rules.of(communities.settings(community), 0, communities.mutes(community)).muted
    own = {entry.form: entry for entry in communities.entries(community)}
    # Counts are kept by form, so the meaning is the one last flagged, or else the commonest.
    flagged = {
        (flag.form, flag.meaning)
        for event in store.events.since(0)
        if event.result and event.community == community
        for flag in event.result.flags
    }
    known: dict[str, Entry] = {}
    for entry in sorted(shipped.entries, key=lambda e: ((e.form, e.meaning) not in flagged, e.use == "rarely")):
        known.setdefault(entry.form, entry)
    known |= own
    met = [form for form, _ in store.stats.top_expressions(community, days, len(known)) if form in known]
    forms = [form for form in met if not muted.is_muted(form)][:count]
    return [known[form] for form in dict.fromkeys([*forms, *own]) if not muted.is_muted(form)]


def wiki_page(entries: Sequence[Entry]) -> str:
    """A public page, so it leaves out whatever may offend."""
    entries = [entry for entry in entries if not may_offend(entry)]
    escape = wording.STYLES["reddit"].escape
    rows = [f"| {escape(e.form)} | {escape(e.meaning)} |" for e in sorted(entries, key=lambda e: e.form)]
    return "\n".join(["# Expressions that you may meet here", "", "| Expression | Meaning |", "|:--|:--|", *rows, ""])


def automoderator_rules(entries: Sequence[Entry]) -> str:
    """AutoModerator cannot tell one sense from another, so only expressions that always have theirs get a rule."""
    head = "# One reply for each match, with no caps or opt-out. Keep only the rules that you want.\n"
    return head + "".join(_rule(e) for e in entries if e.use == "always" and not may_offend(e)) + "---\n"


def _rule(entry: Entry) -> str:
    patterns = list(dict.fromkeys(_pattern(wording_, entry.pos) for wording_ in (entry.form, *entry.variants)))
    reply = wording.compose("reddit", "", [Line(entry.form, entry.meaning)]).removeprefix("- ")
    # JSON is YAML. Two braces would start one of AutoModerator's placeholders.
    body, reply = (json.dumps(x, ensure_ascii=False) for x in (patterns, re.sub(r"\{(?=\{)", "{ ", reply)))
    checks = f"type: comment\nbody (includes-word, regex): {body}\nignore_blockquotes: true\nis_edited: false"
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
