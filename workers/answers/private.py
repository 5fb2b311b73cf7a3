"""Answers that only the reader sees."""

import gc
import logging
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from prometheus_client import Counter

from nativelike.model import Flag
from nativelike.model.glossary.lookup import LONGEST_QUERY, Fit
from nativelike.model.glossary.plain import plain_english
from nativelike.model.text.folding import fold
from nativelike.model.text.markup import to_prose
from nativelike.stream.records import normal
from nativelike.stream.store import Store
from nativelike.stream.store.connection import OUTAGES
from nativelike.stream.store.live import LiveCommunities
from nativelike.stream.store.requests import Requests
from nativelike.stream.store.scans import ScanRequest, ScanTimeoutError
from nativelike.stream.store.suggestions import MAX_FORM_CHARACTERS, Suggestion
from nativelike.workers.answers.defining import defined, related_forms, worth_defining
from nativelike.workers.answers.explainer import Explainer, ExplainerError, merged
from nativelike.workers.answers.plausible import is_plausible
from nativelike.workers.answers.records import Answer, Gloss, Reader, Sense
from nativelike.workers.answers.reference import NOBODY, Reference
from nativelike.workers.settings import Settings

SENTENCE = 5
"""Words. `define` takes this many, if they are no expression, for a message to explain."""
EXPLAINER = Counter("nativelike_explainer_requests_total", "Questions for the explainer.", ["outcome"])
log = logging.getLogger(__name__)


class Answers:
    """Safe to share between threads. A call may raise the store's OUTAGES, or what Scans.scan does."""

    def __init__(self, store: Store, settings: Settings, scan_seconds: float = 20) -> None:
        self._store, self._settings, self._scan_seconds = store, settings, scan_seconds
        self._communities, self._requests = LiveCommunities(store.communities), Requests(store.connection)
        self._explainer = Explainer(settings) if settings.explainer_url else None

    def warm_up(self) -> None:
        """Build the indexes now, so that the first reader does not wait for them."""
        shipped = Reference(self._settings.model).shipped
        shipped.lookup.warm_up()
        shipped.search.find("warm")
        is_plausible("zorbling", shipped.glossary)
        # They never die, and searching them for cycles would pause an answer for longer than it takes.
        gc.freeze()

    def reference(self, reader: Reader) -> Reference:
        (community,) = self._communities.get_many([reader.community])
        return Reference(self._settings.model, community or NOBODY, reader.language)

    def flags(self, reader: Reader, text: str, *, asked: bool = True) -> Sequence[Flag]:
        request = ScanRequest(text, reader.markup, reader.community, asked=asked)
        return self._store.scans.scan(request, self._scan_seconds).flags

    def explain(self, reader: Reader, text: str, *, preview: bool = False) -> Answer:
        """A `preview` is no reader's request: it is not counted, and the explainer is not asked."""
        reference = self.reference(reader)
        glosses = tuple(reference.glosses(self.flags(reader, text)))
        if not preview:
            glosses = self._enriched(reader, reference, text, glosses)
            self._count(reader, "explain", glosses)
        if any(gloss.meaning for gloss in glosses):
            return Answer(glosses)
        return Answer(glosses, related=worth_defining(reference, to_prose(text, reader.markup).text))

    def check(self, reader: Reader, draft: str) -> Answer:
        """At the default level, as a writer wants to hear only of what is really hard."""
        reference, flags = self.reference(reader), self.flags(reader, draft, asked=False)
        self._count(reader, "check", ())
        glosses = self._enriched(reader, reference, draft, reference.glosses(flags))
        return Answer(glosses, plain=plain_english(draft, flags) if any(flag.meaning for flag in flags) else "")

    def define(self, reader: Reader, query: str) -> Answer:
        reference = self.reference(reader)
        found = reference.find(query) if len(query) <= LONGEST_QUERY else []
        words = reference.shipped.lookup.asked_about(query) if len(query) <= LONGEST_QUERY else query
        fit = found[0].fit if found else Fit.NEAR
        answer = defined(reference, query, found)
        if fit > Fit.TYPO and not reference.is_muted(words):
            scanned: list[Gloss] = []
            if fit > Fit.PART and len(words.split()) >= SENTENCE:
                # Without a scorer, the look-up's guess at each sense is still an answer.
                with suppress(ScanTimeoutError):
                    scanned = reference.glosses(self.flags(reader, query))
            glosses = self._enriched(reader, reference, query, scanned)
            if any(gloss.senses for gloss in glosses):
                answer = Answer(glosses)
            elif any(gloss.generated for gloss in glosses):
                answer = Answer(glosses, related=related_forms(found))
            elif fit > Fit.PART:
                answer = replace(answer, queued=self.suggest(reader, Suggestion(words)))
        self._count(reader, "define", answer.glosses[:1] if fit <= Fit.PART else ())
        return answer

    def complete(self, reader: Reader, typed: str, count: int) -> list[Sense]:
        """For a menu under a half-typed `define`: each form once. What may offend is offered only when typed whole."""
        reference, typed = self.reference(reader), typed[:100]
        entries = list(islice(reference.unmuted(reference.search(typed, meanings=False)), 4 * count))
        if len(entries) < count:
            entries += [found.entry for found in reference.find(typed)[:count]]
        first: dict[str, Sense] = {}
        for sense in map(reference.sense, entries):
            if sense.safe is not False or fold(sense.form) == normal(typed):
                first.setdefault(sense.form, sense)
        return list(first.values())[:count]

    def report(self, reader: Reader, about: str) -> bool:
        """A reader says that an answer was wrong. `about` is a Gloss.reference or some words; False if it is junk."""
        reference = self.reference(reader)
        entry = reference.entry(about[1:]) if about.startswith("#") else None
        found = [entry] if entry else [f.entry for f in reference.find(about[:200]) if f.fit <= Fit.TYPO]
        if not found and not is_plausible(normal(about), reference.shipped.glossary):
            return False
        form, meaning = (found[0].form, found[0].meaning) if found else (about, "")
        if reader.community:
            note = "A reader said that the answer was wrong."
            suggestion = Suggestion(form[:MAX_FORM_CHARACTERS], "report", meaning=meaning, note=note)
            self._store.suggestions.add(reader.community, suggestion)
        return True

    def suggest(self, reader: Reader, suggestion: Suggestion) -> bool:
        """Whether it was plausible, and is now with the moderators."""
        if reader.community and is_plausible(normal(suggestion.form), Reference(self._settings.model).shipped.glossary):
            with suppress(*OUTAGES):
                return self._store.suggestions.add(reader.community, suggestion)
        return False

    def _enriched(self, reader: Reader, reference: Reference, text: str, known: Sequence[Gloss]) -> tuple[Gloss, ...]:
        if self._explainer is None:
            return tuple(known)
        try:
            if not self._requests.may_ask_explainer(self._settings.explainer_daily_cap):
                EXPLAINER.labels("capped").inc()
                return tuple(known)
            glosses = merged(
                text, known, self._explainer.explain(text, reader.markup, known, reader.language), reference
            )
        except (ExplainerError, *OUTAGES) as error:
            EXPLAINER.labels("failed").inc()
            log.warning("the explainer gave no answer", extra={"cause": str(error)})
            return tuple(known)
        EXPLAINER.labels("answered").inc()
        for new in (gloss.generated for gloss in glosses if gloss.generated and not gloss.senses):
            if not any(found.fit is Fit.EXACT for found in reference.find(new.form)):
                note = "A language model wrote this meaning. Check it before you accept it."
                self.suggest(reader, Suggestion(new.form, "explainer", meaning=new.meaning, note=note))
        return tuple(glosses)

    def _count(self, reader: Reader, kind: str, glosses: Sequence[Gloss]) -> None:
        """Only the glossary's forms are counted, and never anyone's own words."""
        if reader.community:
            with suppress(*OUTAGES):
                self._requests.count(reader.community, kind, {g.senses[0].form for g in glosses if g.senses})
