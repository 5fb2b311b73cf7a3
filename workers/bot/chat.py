"""What the chat commands do. Each gives back a private answer, as pages that are ready to send."""

import logging
from dataclasses import replace

from nativelike.model import NativelikeError
from nativelike.model.glossary.translations import LANGUAGES, chosen_language, language_of
from nativelike.model.results import Markup
from nativelike.stream.platforms.commands import ASKING, SLASHED, SUBCOMMANDS, Caller, Page
from nativelike.stream.platforms.paging import Message, Row, paged
from nativelike.stream.platforms.table import POSTING
from nativelike.stream.store import Store
from nativelike.stream.store.communities import Mode
from nativelike.stream.store.connection import OUTAGES
from nativelike.stream.store.languages import OFF, LanguageChoices
from nativelike.stream.store.optouts import OptOuts
from nativelike.stream.store.posts import PostLog
from nativelike.stream.store.scans import ScanTimeoutError
from nativelike.workers.answers.private import Answers
from nativelike.workers.answers.records import Reader
from nativelike.workers.answers.wording import Wording
from nativelike.workers.bot import metrics, wording
from nativelike.workers.moderation import Moderator
from nativelike.workers.runtime.logs import describe
from nativelike.workers.settings import Settings

MODES = {
    Mode.WATCH: "it posts nothing, and records what it would have said",
    Mode.DIGEST: "it sends moderators a digest, and says nothing to anyone else",
    Mode.SUMMONED: "it answers when asked",
    Mode.AUTO: "it answers when asked, and also posts a short glossary when it is sure",
}
log = logging.getLogger(__name__)


class Chat:
    """A platform's Responder. Safe to share between threads."""

    def __init__(self, platform: str, store: Store, settings: Settings) -> None:
        self._platform, self._store, self._model = platform, store, settings.model
        self._answers, self._style = Answers(store, settings), POSTING[platform].style
        self._languages = LanguageChoices(store.connection)
        self._answers.warm_up()

    def handle(self, name: str, caller: Caller, text: str = "", markup: Markup | None = None) -> list[Page]:
        words = Wording(None)
        try:
            words = Wording(language := self._language_of(caller), self._style.prefix)
            reader = Reader(caller.community, language, markup or self._style.markup)
            reply = self._dispatch(name, caller, text.strip(), reader)
        except (ScanTimeoutError, *OUTAGES):
            reply = words.say("I cannot answer just now. Please try again in a minute.")
        except NativelikeError as error:
            reply = f"That did not work: {error}."
        except Exception as error:
            log.error("a command failed", extra={"command": name, "cause": describe(error)})
            reply = words.say("Something went wrong on my side. Please try again.")
        return paged(self._style, Message(reply) if isinstance(reply, str) else reply)

    def complete(self, caller: Caller, typed: str, count: int) -> list[tuple[str, str]]:
        try:
            if not self._is_answering(caller):
                return []
            senses = self._answers.complete(Reader(caller.community, self._language_of(caller)), typed, count)
        except (NativelikeError, *OUTAGES):
            return []
        return [(sense.form, sense.translation or sense.meaning) for sense in senses]

    def is_answering(self, caller: Caller) -> bool:
        try:
            return self._is_answering(caller)
        except (NativelikeError, *OUTAGES):
            return False

    def _dispatch(self, name: str, caller: Caller, text: str, reader: Reader) -> Message | str:
        words = Wording(reader.language, self._style.prefix)
        if (command := (ASKING | SUBCOMMANDS).get(name)) is None:
            # A platform without buttons has no menu on its messages either.
            typed = SLASHED if self._style.buttons else ASKING
            names = typed | {f"nativelike {key}": about for key, about in SUBCOMMANDS.items()}
            return Message("The commands:", [Row(self._style.prefix + key, [c.about]) for key, c in names.items()])
        metrics.COMMANDS.labels(self._platform, name).inc()
        if command.moderators_only and not caller.is_moderator():
            return words.say("Only moderators can do that.")
        if name in ASKING or name == "wrong":
            if not self._is_answering(caller):
                return words.say("I am not answering here at the moment. The moderators can turn me on.")
            return self._ask(name, reader, words, text)
        if command.argument and not text:
            return f"Give the {command.argument} too" + (f": {', '.join(command.choices)}." if command.choices else ".")
        return getattr(self, f"_{name}")(caller, text)

    def _ask(self, name: str, reader: Reader, words: Wording, text: str) -> Message | str:
        answers, typed = self._answers, self._style.unescape(text)
        if name == "wrong":
            if answers.report(reader, typed):
                return words.say("Thank you. The moderators will see this, without your name.")
            return words.say("Tell me which expression I got wrong.")
        if name == "explain":
            return words.explained(answers.explain(reader, text)) if text else words.say("That message has no text.")
        if not text:
            return words.say("Give me a word, a phrase or a sentence.")
        if name == "define":
            return words.defined(answers.define(reader, typed))
        answer = answers.check(reader, text)
        return words.checked(replace(answer, plain=self._style.unescape(answer.plain)))

    def _is_answering(self, caller: Caller) -> bool:
        communities = self._store.communities
        asked_for = communities.settings(caller.community).mode in (Mode.SUMMONED, Mode.AUTO)
        return (asked_for and not communities.is_paused(caller.community)) or caller.is_moderator()

    def _language_of(self, caller: Caller) -> str | None:
        choice = self._languages.get(self._platform, caller.user)
        return None if choice == OFF else language_of(choice or caller.locale())

    def _as(self, caller: Caller) -> Moderator:
        return Moderator(self._store, self._model, f"{self._platform}:{caller.user}")

    def _language(self, caller: Caller, text: str) -> str:
        choice = None if text.lower() == "auto" else chosen_language(text) or OFF
        self._languages.set(self._platform, caller.user, choice)
        command = f"{self._style.prefix}nativelike language"
        if language := self._language_of(caller):
            said = Wording(language).say(
                "Meanings will also be in your language, where I have them. {command} turns this off."
            )
            return said.format(command=f"{command} off")
        return f"I will answer in English only. {command} takes auto, to follow your app, or {', '.join(LANGUAGES)}."

    def _optout(self, caller: Caller, text: str) -> str:
        OptOuts(self._store.connection).set(self._platform, caller.user, True)
        words = Wording(self._language_of(caller))
        said = words.say("I will never explain your messages in public. {command} takes this back.")
        return said.format(command=f"{self._style.prefix}nativelike optin")

    def _optin(self, caller: Caller, text: str) -> str:
        OptOuts(self._store.connection).set(self._platform, caller.user, False)
        return Wording(self._language_of(caller)).say("Your opt-out is gone.")

    def _status(self, caller: Caller, text: str) -> Message:
        community, communities = caller.community, self._store.communities
        settings, wanted = communities.settings(community), self._store.suggestions.pending(community)
        posts = PostLog(self._store.connection).recent(8, community)
        reports = f"{self._style.prefix}nativelike reports"
        facts = [
            f"The mode of {community} is {settings.mode}: {MODES[settings.mode]}.",
            "It is paused." * communities.is_paused(community),
            "" if settings.moderators_channel else f"Use {reports} in your moderators' channel.",
            wording.waiting(wanted),
            "The latest in its log:" if posts else "Its log is empty.",
        ]
        rows = [Row(f"{post.id} ({post.state})", [post.text.replace("\n", "; ")[:160] or post.note]) for post in posts]
        return Message(" ".join(filter(None, facts)), rows)

    def _mode(self, caller: Caller, text: str) -> str:
        mode = self._as(caller).configure(caller.community, mode=text).mode
        return f"The mode is now {mode}: {MODES[mode]}."

    def _pause(self, caller: Caller, text: str) -> str:
        self._as(caller).configure(caller.community, paused=True)
        return f"Paused. {self._style.prefix}nativelike resume ends the pause."

    def _resume(self, caller: Caller, text: str) -> str:
        self._as(caller).configure(caller.community, paused=False)
        return "Whoever runs the bot has paused it everywhere." if self._store.communities.is_paused() else "Resumed."

    def _mute(self, caller: Caller, text: str) -> str:
        return f"Muted: {self._as(caller).mute(caller.community, self._style.unescape(text))}."

    def _unmute(self, caller: Caller, text: str) -> str:
        return f"No longer muted: {self._as(caller).unmute(caller.community, self._style.unescape(text))}."

    def _retract(self, caller: Caller, text: str) -> str:
        self._as(caller).retract(text, [caller.community])
        return "I am taking it down."

    def _add(self, caller: Caller, text: str) -> Message | str:
        form, _, meaning = self._style.unescape(text).partition("=")
        if not meaning.strip():
            return "Write it as: expression = meaning"
        entry = self._as(caller).define(caller.community, form, meaning)
        muted = self._as(caller).mutes_of(caller.community, entry.form)
        return Message(
            "Added, but it is muted, so unmute it too:" if muted else "Added:", [Row(entry.form, [entry.meaning])]
        )

    def _reports(self, caller: Caller, text: str) -> str:
        self._as(caller).configure(caller.community, moderators_channel=caller.channel)
        return "Digests, weekly summaries and alerts will come here. Make sure that the bot is in this channel."

    def _exclude(self, caller: Caller, text: str) -> str:
        self._as(caller).exclude(caller.community, caller.thread or caller.channel, True)
        return "I will not post unasked here."

    def _include(self, caller: Caller, text: str) -> str:
        self._as(caller).exclude(caller.community, caller.thread or caller.channel, False)
        return "This place is no longer excluded."
