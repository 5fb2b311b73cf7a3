"""Bringing a post's lines up to date with the glossary and the threshold, which may have changed while it waited."""

from dataclasses import replace

from nativelike.model.glossary import Entry
from nativelike.model.glossary.community import Community
from nativelike.model.glossary.corrections import senses_of
from nativelike.model.text.folding import fold
from nativelike.stream.store.posts import Line, Post, PostKind
from nativelike.workers.answers.offence import may_offend
from nativelike.workers.answers.public import labelled
from nativelike.workers.answers.reference import model_glossary
from nativelike.workers.bot.desk import Desk
from nativelike.workers.bot.manners import Rules


class Meanings:
    def __init__(self, desk: Desk, rules: Rules, post: Post) -> None:
        self._model, self._post, self._unasked = desk.settings.model, post, post.kind is PostKind.GLOSSARY
        self._community = Community(tuple(desk.store.communities.entries(post.community)))
        self._own = {fold(entry.form): entry for entry in self._community.glossary.entries}
        self._least = rules.level if self._unasked else rules.settings.threshold or 0

    def as_now(self, line: Line) -> Line | str:
        """The line as it would be written now, or why it would not be. A new threshold spares what is already shown."""
        if (line.due or not self._post.remote) and line.score < self._least:
            return "the threshold was raised"
        if (entry := self._own.get(fold(line.expression)) or self._shipped(line)) is None:
            return "its entry was removed" if line.sense else line
        if may_offend(entry) if self._unasked else "slur" in entry.tags:
            return "the expression may offend"
        return replace(line, meaning=labelled(entry.meaning, entry.tags), sense=entry.key)

    def _shipped(self, line: Line) -> Entry | None:
        """A line that an earlier release stored names no sense, and is known by its meaning."""
        if not (line.sense or self._community.entries):
            return None
        for sense in senses_of(model_glossary(self._model), line.expression):
            if sense.key == line.sense if line.sense else sense.meaning == line.meaning:
                return self._community.corrected(sense)
        return None
