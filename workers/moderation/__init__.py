"""Each moderator's action, once. Chat, the command line and the API parse, call a Moderator and print."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from nativelike.model.glossary import Entry
from nativelike.model.glossary.community import Community
from nativelike.model.glossary.corrections import is_correction
from nativelike.stream.parsing import Parser
from nativelike.stream.platforms.table import place_id
from nativelike.stream.records import Ref, flag_ids, normal
from nativelike.stream.store import Store
from nativelike.stream.store.communities import CommunitySettings, Mode, StoredVerdict
from nativelike.stream.store.dead import DeadLetter
from nativelike.stream.store.posts import Post, PostLog
from nativelike.workers.answers.reference import model_glossary
from nativelike.workers.moderation.errors import ConflictError, NotFoundError
from nativelike.workers.moderation.normalising import Vocabulary, checked_changes


@dataclass(frozen=True)
class Moderator:
    """An action takes words as they were typed. It is done and logged, or raises NativelikeError and does nothing."""

    store: Store
    model: Path | None
    by: str
    """Who is acting, for the log of changes."""

    def configure(self, community: str, /, **given: Any) -> CommunitySettings:
        """Change the given fields of CommunitySettings. None returns one to its default."""
        changes = checked_changes(community, given)
        if self.store.connection.embedded and changes.get("mode", Mode.WATCH) != Mode.WATCH:
            raise ConflictError(
                f"the mode {changes['mode']} posts, and the in-memory store would forget replies and opt-outs at a"
                " restart; start with `nativelike run --data-dir DIR`, or set NATIVELIKE_REDIS_URL"
            )
        return self.store.communities.configure(community, by=self.by, **changes)

    def exclude(self, community: str, place: str, excluded: bool) -> None:
        def change() -> None:
            id_, now = place_id(place), self.store.communities.settings(community).excluded_threads
            self.configure(community, excluded_threads=[other for other in now if other != id_] + [id_] * excluded)

        self.store.communities.atomically(change)

    def pause_all(self, paused: bool) -> None:
        self.store.communities.pause_all(paused, by=self.by)

    def mute(self, community: str, wording: str) -> str:
        """Returns the form that was muted."""
        form = self._vocabulary(community).headword(wording)
        if form != normal(wording):
            # The detector may have flagged these very words as having none of the glossary's senses.
            events, _ = self.store.events.flagged(None, 100, [community], wording)
            results = (event.result for event in events if event.result)
            if any(flag.expression == normal(wording) for result in results for flag in result.flags):
                form = normal(wording)
        self.store.communities.mute(community, form, by=self.by)
        return form

    def unmute(self, community: str, wording: str) -> str:
        forms = dict.fromkeys([normal(wording), self._vocabulary(community).headword(wording)])
        if not (found := [form for form in forms if self.store.communities.unmute(community, form, by=self.by)]):
            raise NotFoundError(f"{wording!r} is not muted in {community}")
        return found[-1]

    def mutes_of(self, community: str, form: str) -> list[str]:
        """Those that keep an entry of this form from being flagged."""
        return sorted(
            m for m in self.store.communities.mutes(community) if Community(mutes=frozenset([m])).is_muted(form)
        )

    def define(self, community: str, form: str, meaning: str, *, suggestion: str | None = None, **more: Any) -> Entry:
        """Add an entry or change a meaning, and settle the suggestion of this form. `more` is for Vocabulary.entry."""
        entry = self._vocabulary(community).entry(form, meaning, **more)
        self.store.suggestions.accept(community, suggestion or entry.form, [entry], by=self.by)
        return entry

    def correct(
        self,
        community: str,
        form: str,
        sense: str,
        meaning: str | None = None,
        plain: str | None = None,
        tags: Collection[str] | None = None,
        suggestion: str | None = None,
    ) -> Entry:
        """Change one shipped sense, named by a Flag's `form` and `sense`, wherever the model flags it."""
        known = self._vocabulary(community)
        if (shipped := known.shipped_sense(form, sense)) is None:
            raise NotFoundError(f"the shipped glossary has no such sense of {form!r}")
        self._keep(community, known, [entry := known.correction(shipped, meaning, plain, tags)], suggestion)
        return entry

    def corrected_sense(self, community: str, form: str) -> str | None:
        """The sense that an edit of this form is about, if the community has corrected it and has no own entry."""
        ids = self._ids(community, form)
        if not ids or "" in ids:
            return None
        if len(ids) > 1:
            raise ConflictError(f"several senses of {form!r} are corrected; give `sense`: {', '.join(ids)}, or null")
        return ids[0]

    def define_all(self, community: str, rows: Sequence[Entry], *, clear_tags: bool = False) -> list[Entry]:
        """Import a file's rows. Returns the entries and corrections among them: the rest are as shipped."""
        known = self._vocabulary(community)
        return self._keep(community, known, [known.imported(row, clear_tags) for row in rows])

    def undefine(self, community: str, form: str, sense: str | None = None) -> None:
        """Without `sense`, the own entry of this form goes, or if there is none, its corrections."""
        communities, ids = self.store.communities, self._ids(community, form)
        ids = [sense] if sense else [""] if "" in ids else ids
        if not [id_ for id_ in ids if communities.remove_entry(community, form, id_, by=self.by)]:
            raise NotFoundError(f"{community} has no entry {form!r} of its own; a mute silences any other")

    def dismiss(self, community: str, form: str) -> None:
        if not self.store.suggestions.dismiss(community, form, by=self.by):
            raise NotFoundError("there is no such suggestion")

    def judge(self, comment: Ref, flag: str, right: bool) -> StoredVerdict:
        if result := self.store.results.get(comment):
            for found, id_ in zip(result.flags, flag_ids(result, [flag]), strict=True):
                if id_ == flag:
                    return self.store.communities.judge(result.comment.community, found, right, by=self.by, id_=flag)
        raise NotFoundError("there is no such flag: its comment may have been edited or deleted, or have expired")

    def undo_verdict(self, community: str, flag: str) -> None:
        if not self.store.communities.undo_verdict(community, flag, by=self.by):
            raise NotFoundError("there is no such verdict")

    def post(self, ref: str, communities: Collection[str] | None = None) -> Post | None:
        """By its Ref, which may be pasted with the footer before it. Given communities, another's are not found."""
        post = PostLog(self.store.connection).get(ref.strip().rpartition(" ")[2].lower())
        return post if post and (communities is None or post.community in communities) else None

    def retract(self, ref: str, communities: Collection[str] | None = None) -> None:
        """Have the bot delete a post, or not send it."""
        if (post := self.post(ref, communities)) is None:
            raise NotFoundError("no post here has that Ref, which is at the end of each post and in the bot's log")
        if not PostLog(self.store.connection).retract(post.id, by=self.by):
            raise ConflictError("there is nothing to take back: it was never sent, or has already gone")

    def replay_letters(
        self,
        letters: Iterable[DeadLetter],
        parser: Callable[[DeadLetter], Parser | None] = lambda letter: None,
        within: Collection[str] | None = None,
    ) -> list[tuple[DeadLetter, str | None]]:
        """Queue dead letters again. Returns each with the cause, if it had to stay."""
        outcomes, places = [], defaultdict(list)
        for letter in letters:
            outcomes.append((letter, cause := self.store.dead.replay(letter, parser(letter), within)))
            if not cause:
                places[letter.community].append(letter.place)
        # A line for each letter could push every other change out of the log.
        for community, (first, *more) in places.items():
            detail = first + f" and {len(more)} more" * bool(more)
            self.store.audit.record(community, "replay dead letter", detail, by=self.by)
        return outcomes

    def discard_letter(self, letter: DeadLetter) -> None:
        self.store.dead.discard(letter)
        self.store.audit.record(letter.community, "discard dead letter", letter.place, by=self.by)

    def _ids(self, community: str, form: str) -> list[str]:
        """The senses of a form that are corrected, and "" for an own entry."""
        entries = (entry for entry in self.store.communities.entries(community) if normal(entry.form) == normal(form))
        return [entry.id if is_correction(entry) else "" for entry in entries]

    def _keep(
        self, community: str, known: Vocabulary, entries: Sequence[Entry], suggestion: str | None = None
    ) -> list[Entry]:
        """A sense that is as shipped is not stored, so that it follows later releases."""
        kept, stored = [], {entry.id for entry in self.store.communities.entries(community)}
        for entry in entries:
            if not entry.id or entry != known.shipped_sense(entry.form, entry.id):
                kept.append(entry)
            elif entry.id in stored:
                self.store.communities.remove_entry(community, entry.form, entry.id, by=self.by)
        self.store.suggestions.accept(community, suggestion, kept, by=self.by)
        return kept

    def _vocabulary(self, community: str) -> Vocabulary:
        return Vocabulary(self.store.communities.entries(community), model_glossary(self.model))
