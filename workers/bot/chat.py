"""The commands of Discord and Slack. Each gives back the text of a private answer, ready to send."""

import html
import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from nativelike.model import NativelikeError
from nativelike.model.glossary import Entry
from nativelike.model.plain import plain_english
from nativelike.model.results import Markup
from nativelike.stream.communities import Mode, check_can_post, normal
from nativelike.stream.connection import OUTAGES
from nativelike.stream.optouts import OptOuts
from nativelike.stream.posts import Line, PostLog
from nativelike.stream.scans import ScanTimeoutError
from nativelike.stream.store import Store
from nativelike.workers.bot import metrics, wording
from nativelike.workers.bot.answers import Answers, explained
from nativelike.workers.logs import describe
from nativelike.workers.settings import Settings

SCAN_SECONDS = 20
MODES = {
    Mode.WATCH: "it posts nothing, and records what it would have said",
    Mode.DIGEST: "it sends moderators a digest, and says nothing to anyone else",
    Mode.SUMMONED: "it answers when asked",
    Mode.AUTO: "it answers when asked, and also posts a short glossary when it is sure",
}
Reply = tuple[str, Sequence[Line]]
log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Caller:
    community: str
    user: str
    channel: str
    """The channel or thread in which the command was given."""
    is_moderator: Callable[[], bool]


@dataclass(frozen=True, slots=True)
class Command:
    about: str
    argument: str = ""
    moderators_only: bool = True


ASKING = {
    "explain": Command("Explain a message's hard expressions", "message", False),
    "define": Command("Get the meaning of an expression, privately", "expression", False),
    "check": Command("See your draft in plainer words, privately", "draft", False),
}
SUBCOMMANDS = {
    "optout": Command("Never explain my messages in public", moderators_only=False),
    "optin": Command("Take back my opt-out", moderators_only=False),
    "status": Command("Show the mode, and what the bot said or would have said"),
    "mode": Command("Set the mode: watch, digest, summoned or auto", "mode"),
    "pause": Command("Stop posting and answering"),
    "resume": Command("End a pause"),
    "mute": Command("Never explain this expression", "expression"),
    "unmute": Command("Explain this expression again", "expression"),
    "retract": Command("Delete a post, given the Ref in its footer", "ref"),
    "add": Command("Add to the glossary, as: expression = meaning", "entry"),
    "reports": Command("Send digests and alerts to this channel"),
    "exclude": Command("Never post unasked in this channel or thread"),
    "include": Command("Take back an exclusion of this channel or thread"),
}


class Chat:
    """Safe to share between threads. Blocks, for up to SCAN_SECONDS."""

    def __init__(self, platform: str, store: Store, settings: Settings) -> None:
        self._platform, self._store, self._answers = platform, store, Answers(store, settings.model)

    def handle(self, name: str, caller: Caller, text: str = "") -> str:
        try:
            heading, lines = self._dispatch(name, caller, text.strip())
        except (ScanTimeoutError, *OUTAGES):
            heading, lines = "I cannot answer just now. Please try again in a minute.", ()
        except NativelikeError as error:
            heading, lines = f"That did not work: {error}.", ()
        except Exception as error:
            log.error("a command failed", extra={"command": name, "cause": describe(error)})
            heading, lines = "Something went wrong on my side. Please try again.", ()
        return wording.compose(self._platform, heading, lines)

    def _dispatch(self, name: str, caller: Caller, text: str) -> Reply:
        if (command := (ASKING | SUBCOMMANDS).get(name)) is None:
            return "The commands:", [Line(f"/nativelike {key}", c.about) for key, c in SUBCOMMANDS.items()]
        metrics.COMMANDS.labels(self._platform, name).inc()
        if command.moderators_only and not caller.is_moderator():
            return "Only moderators can do that.", ()
        if name in ASKING and not self._is_answering(caller.community) and not caller.is_moderator():
            return "I am not answering here at the moment. The moderators can turn me on.", ()
        if command.argument and not text:
            return "That message has no text." if name == "explain" else f"Give the {command.argument} too.", ()
        reply = getattr(self, f"_{name}")(caller, text)
        return (reply, ()) if isinstance(reply, str) else reply

    def _is_answering(self, community: str) -> bool:
        communities = self._store.communities
        asked_for = communities.settings(community).mode in (Mode.SUMMONED, Mode.AUTO)
        return asked_for and not communities.is_paused(community)

    def _typed(self, text: str) -> str:
        return html.unescape(text) if self._platform == "slack" else text

    def _configure(self, caller: Caller, **changes: object) -> None:
        self._store.communities.configure(caller.community, by=self._by(caller), **changes)

    def _by(self, caller: Caller) -> str:
        return f"{self._platform}:{caller.user}"

    def _explain(self, caller: Caller, text: str) -> Reply:
        lines = explained(self._answers.flags(caller.community, text, Markup(self._platform), SCAN_SECONDS))
        return "" if lines else f"{wording.NOTHING_HARD} If one puzzles you, try /define.", lines

    def _define(self, caller: Caller, text: str) -> Reply:
        return self._answers.define(caller.community, self._typed(text))

    def _check(self, caller: Caller, text: str) -> Reply | str:
        if not (flags := self._answers.flags(caller.community, text, Markup(self._platform), SCAN_SECONDS)):
            return wording.NOTHING_HARD
        return f"In plainer words:\n{self._typed(plain_english(text, flags))}", explained(flags)

    def _optout(self, caller: Caller, text: str) -> str:
        OptOuts(self._store.connection).set(self._platform, caller.user, True)
        return "I will never explain your messages in public. /nativelike optin takes this back."

    def _optin(self, caller: Caller, text: str) -> str:
        OptOuts(self._store.connection).set(self._platform, caller.user, False)
        return "Your opt-out is gone."

    def _status(self, caller: Caller, text: str) -> Reply:
        community, communities = caller.community, self._store.communities
        settings, wanted = communities.settings(community), self._store.suggestions.pending(community)
        posts = PostLog(self._store.connection).recent(8, community)
        facts = [
            f"The mode of {community} is {settings.mode}: {MODES[settings.mode]}.",
            "It is paused." * communities.is_paused(community),
            "" if settings.moderators_channel else "Use /nativelike reports in your moderators' channel.",
            f"Waiting for a meaning: {'; '.join(s.form for s in wanted[:5])}." * bool(wanted),
            "The latest in its log:" if posts else "Its log is empty.",
        ]
        lines = [Line(f"{post.id} ({post.state})", post.text.replace("\n", "; ")[:160] or post.note) for post in posts]
        return " ".join(filter(None, facts)), lines

    def _mode(self, caller: Caller, text: str) -> str:
        if (mode := text.lower()) in tuple(Mode):
            check_can_post(self._store.connection, mode)
        self._configure(caller, mode=mode)
        return f"The mode is now {mode}: {MODES[Mode(mode)]}."

    def _pause(self, caller: Caller, text: str) -> str:
        self._configure(caller, paused=True)
        return "Paused. /nativelike resume ends the pause."

    def _resume(self, caller: Caller, text: str) -> str:
        self._configure(caller, paused=False)
        return "Whoever runs the bot has paused it everywhere." if self._store.communities.is_paused() else "Resumed."

    def _mute(self, caller: Caller, text: str) -> str:
        expression = self._answers.headword(caller.community, self._typed(text))
        self._store.communities.mute(caller.community, expression, by=self._by(caller))
        return f"Muted: {expression}."

    def _unmute(self, caller: Caller, text: str) -> str:
        wordings = {normal(self._typed(text)), self._answers.headword(caller.community, self._typed(text))}
        found = [w for w in wordings if self._store.communities.unmute(caller.community, w, by=self._by(caller))]
        return f"No longer muted: {found[0]}." if found else "That expression is not muted."

    def _retract(self, caller: Caller, text: str) -> str:
        posts = PostLog(self._store.connection)
        post = posts.get(text.split()[-1].lower())
        if post is None or post.community != caller.community:
            return "No post here has that Ref. It is at the end of the post, and in /nativelike status."
        return "I am taking it down." if posts.retract(post.id, by=self._by(caller)) else "It is not up."

    def _add(self, caller: Caller, text: str) -> Reply | str:
        form, _, meaning = self._typed(text).partition("=")
        if not meaning.strip():
            return "Write it as: expression = meaning"
        entry = Entry.from_row({"form": form, "meaning": meaning})
        self._store.suggestions.accept(caller.community, entry.form, entry, by=self._by(caller))
        return "Added:", [Line(entry.form, entry.meaning)]

    def _reports(self, caller: Caller, text: str) -> str:
        self._configure(caller, moderators_channel=caller.channel)
        return "Digests, weekly summaries and alerts will come here. Make sure that the bot is in this channel."

    def _exclude(self, caller: Caller, text: str) -> str:
        excluded = self._store.communities.settings(caller.community).excluded_threads
        self._configure(caller, excluded_threads=sorted({*excluded, caller.channel}))
        return "I will not post unasked here."

    def _include(self, caller: Caller, text: str) -> str:
        excluded = self._store.communities.settings(caller.community).excluded_threads
        self._configure(caller, excluded_threads=sorted({*excluded} - {caller.channel}))
        return "This place is no longer excluded."
