"""What the bot would say unasked. Pure functions, so the dashboard's replay and the bot cannot disagree."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from nativelike.model import Flag
from nativelike.model.glossary.community import Community
from nativelike.model.results import Certainty
from nativelike.model.text.sensitive import has_sensitive_phrase
from nativelike.stream.platforms.table import CHAT, place_id
from nativelike.stream.records import Comment, Scored
from nativelike.stream.store.communities import CommunitySettings
from nativelike.stream.store.posts import Post
from nativelike.workers.answers.offence import may_offend

DAY = 86400
CONVERSATION_SECONDS = 3600
TACT = "tact"
"""The one reason for an opt-out, a sensitive comment and a word that may offend, so that none can be told apart."""


@dataclass(frozen=True)
class Rules:
    settings: CommunitySettings
    level: float
    """The least Flag.score that is posted unasked."""
    muted: Community

    @classmethod
    def of(cls, settings: CommunitySettings, strict: float, mutes: Collection[str] = ()) -> "Rules":
        """`strict` is the model's strict level. A threshold can raise it, but not lower it."""
        return cls(settings, max(strict, settings.threshold or 0), Community(mutes=frozenset(mutes)))


@dataclass(frozen=True, slots=True)
class History:
    """What has been said already, as far as it bears on one comment."""

    in_thread: Collection[str] = ()
    """The expressions in this thread's glossary."""
    cooling: Collection[str] = ()
    """The expressions explained in this community within the cool-down."""
    posts_today: int = 0


@dataclass(frozen=True, slots=True)
class Choice:
    flags: tuple[Flag, ...] = ()
    reason: str = ""
    """Why there are none, as one of a few fixed words."""


def conversation(result: Scored) -> str:
    """What shares one glossary: a thread, or else an hour of a chat channel."""
    comment = result.comment
    if comment.platform in CHAT and not comment.thread:
        return f"{comment.channel}@{int((comment.created or result.received) // CONVERSATION_SECONDS)}"
    return comment.thread or comment.id


def is_excluded(settings: CommunitySettings, place: Comment | Post, flair: str | None) -> bool:
    flairs = {name.casefold() for name in settings.excluded_flairs}
    # A thread may have been saved as a link, or without the prefix that says what kind of thing it is.
    excluded = {_bare(place_id(name)) for name in settings.excluded_threads}
    here = {_bare(name) for name in (place.thread, place.channel) if name}
    return bool(here & excluded) or (flair or "").casefold() in flairs


def _bare(id_: str) -> str:
    return re.sub(r"^(?:reddit:)?t3_", "", id_)


def objection(comment: Comment, settings: CommunitySettings) -> str:
    """Why this comment's place or kind rules out a post, or "" if neither does."""
    if comment.is_bot:
        return "bot"
    if comment.summons:
        return "summons"
    if is_excluded(settings, comment, comment.flair):
        return "excluded"
    if comment.platform in CHAT and settings.channels and comment.channel not in {*map(place_id, settings.channels)}:
        return "channel"
    return ""


def is_sensitive(result: Scored) -> bool:
    """The phrases are for a result that came from a model with no judgement of its own."""
    return result.sensitive or has_sensitive_phrase(result.comment.text)


def choose(result: Scored, rules: Rules, history: History) -> Choice:
    """The flags of this comment that would be added to its thread's glossary. Mode and pause are not considered."""
    if reason := objection(result.comment, rules.settings):
        return Choice(reason=reason)
    flags = sorted(result.flags, key=lambda flag: -flag.score)
    for reason, allowed in (
        ("level", lambda flag: flag.score >= rules.level),
        ("no meaning", lambda flag: flag.form and flag.meaning),
        ("unsure", lambda flag: flag.certainty is Certainty.SURE),
        ("muted", lambda flag: not rules.muted.is_muted(flag.expression, flag.text)),
        ("repeat", lambda flag: flag.expression not in history.in_thread),
        ("cool-down", lambda flag: flag.expression not in history.cooling),
        (TACT, lambda flag: not may_offend(flag) and not is_sensitive(result)),
    ):
        if not (flags := list(filter(allowed, flags))):
            return Choice(reason=reason)
    if not history.in_thread and history.posts_today >= rules.settings.daily_cap:
        return Choice(reason="daily cap")
    if (room := rules.settings.thread_cap - len(history.in_thread)) <= 0:
        return Choice(reason="thread cap")
    return Choice(tuple({flag.expression: flag for flag in flags}.values())[:room])


def replay(results: Iterable[Scored], rules: Rules) -> list[tuple[Scored, Choice]]:
    """What `auto` would do with one community's results, given oldest first, had it said nothing before them."""
    threads: dict[str, list[str]] = defaultdict(list)
    said: dict[str, float] = {}
    opened: list[float] = []
    choices = []
    for result in results:
        now, glossary = result.received, threads[conversation(result)]
        since = now - rules.settings.cooldown_hours * 3600
        cooling = {flag.expression for flag in result.flags if said.get(flag.expression, since) > since}
        opened = [moment for moment in opened if moment > now - DAY]
        choice = choose(result, rules, History(glossary, cooling, len(opened)))
        if choice.flags and not glossary:
            opened.append(now)
        glossary += [flag.expression for flag in choice.flags]
        said |= {flag.expression: now for flag in choice.flags}
        choices.append((result, choice))
    return choices
