"""What moderators are told on a schedule: digests, the weekly summary, and a loss of access."""

import time
from collections import Counter
from contextlib import suppress
from dataclasses import replace

from nativelike.model import Certainty, Flag
from nativelike.stream.platforms.destination import NoAccessError, RefusedError, UnavailableError
from nativelike.stream.platforms.table import CHAT, PLATFORMS
from nativelike.stream.store.communities import Mode
from nativelike.stream.store.events import Kind
from nativelike.stream.store.posts import NOTICES, Line, PostKind, PostState
from nativelike.stream.store.requests import Requests
from nativelike.workers.bot import wording
from nativelike.workers.bot.desk import Desk
from nativelike.workers.bot.manners import DAY

WEEK = 7 * DAY
ACCESS_SECONDS = 3600
MOST_LINES = 15


class Reports:
    def __init__(self, desk: Desk) -> None:
        self._desk, self._ledger, self._store = desk, desk.ledger, desk.store
        self._access_checked: dict[str, float] = {}

    def step(self) -> None:
        for community in sorted(self._communities()):
            settings = self._store.communities.settings(community)
            posts = settings.mode is not Mode.WATCH
            self._periodic(PostKind.DIGEST, community, settings.digest_hours * 3600, settings.mode is Mode.DIGEST)
            self._periodic(PostKind.SUMMARY, community, WEEK, posts)
            if posts:
                self._check_access(community, settings.moderators_channel)

    def _communities(self) -> set[str]:
        desk = self._desk
        if desk.platform in CHAT:
            return {name for name in self._store.communities.names() if name.startswith(f"{desk.platform}:")}
        return self._ledger.known("communities") | set(PLATFORMS[desk.platform].places(desk.settings))

    def _periodic(self, kind: PostKind, community: str, period: float, wanted: bool) -> None:
        name, now = f"{kind}:{community}", time.time()
        last = self._ledger.mark(name)
        if not wanted or last is None:
            if wanted or last is not None:
                with self._ledger.change() as change:
                    change.mark(name, now if wanted else None)
        elif now >= float(last) + period:
            heading, lines = self._digest(community, float(last)) if kind is PostKind.DIGEST else self._week(community)
            post = replace(self._desk.notice(kind, community, last, heading), lines=tuple(lines))
            with self._ledger.change() as change:
                change.mark(name, now)
                if heading:
                    change.save(post, None if post.note else now)

    def _digest(self, community: str, since: float) -> tuple[str, list[Line]]:
        """No heading means that there is nothing to tell."""
        rules, comments = self._desk.rules(community), 0
        times: Counter[tuple[str, str]] = Counter()
        known: set[tuple[str, str]] = set()
        for event in self._store.events.since(since):
            if event.kind is Kind.FLAGGED and event.result and event.community == community:
                if event.platform != self._desk.platform:
                    continue
                flags = [f for f in event.result.flags if f.score >= (rules.settings.threshold or 0) and not f.tags]
                found = {_sense(f): f for f in flags if f.meaning and not rules.muted.is_muted(f.expression)}
                comments += bool(found)
                times.update(found.keys())
                known |= {sense for sense, flag in found.items() if flag.certainty is not Certainty.UNSURE}
        if not comments:
            return "", []
        lines = [
            Line(form, f"{meaning} ({count}×)", unsure=(form, meaning) not in known)
            for (form, meaning), count in times.most_common(MOST_LINES)
        ]
        heading = f"Since the last digest, {_counted(comments, 'comment')} had hard expressions."
        return f"{heading}{self._wanted(community)} These were the most common:", lines

    def _week(self, community: str) -> tuple[str, list[Line]]:
        minutes = self._store.stats.minutes(WEEK // 60, community)
        posts = [p for p in self._ledger.posts.since(time.time() - WEEK, community) if p.kind not in NOTICES]
        kinds, states = Counter(p.kind for p in posts if p.remote), Counter(p.state for p in posts)
        heading = (
            f"This week the bot read {_counted(sum(m.comments for m in minutes), 'comment')}, and found hard"
            f" expressions in {sum(m.flagged for m in minutes):,}."
            f" It posted {kinds[PostKind.GLOSSARY]} unasked and {kinds[PostKind.ANSWER]} when asked."
            f" Retracted by moderators: {states[PostState.RETRACTED]}. No longer visible: {states[PostState.HIDDEN]}."
            f"{self._asked(community)}"
            f" The mode is {self._store.communities.settings(community).mode}.{self._wanted(community)}"
        )
        top = self._store.stats.top_expressions(community, 7, 5)
        return heading + " Met most:" * bool(top), [Line(form, _counted(count, "comment")) for form, count in top]

    def _wanted(self, community: str) -> str:
        return f" {wording.waiting(self._store.suggestions.pending(community))}".rstrip()

    def _asked(self, community: str) -> str:
        demand = Requests(self._store.connection).demand([community], 7, 5)
        if not (total := sum(demand.requests.values())):
            return ""
        kinds = ", ".join(f"{count:,} {kind}" for kind, count in demand.requests.items() if count)
        most = "; ".join(f"{form} ({count:,}×)" for form, count in demand.expressions)
        return f" Readers made {_counted(total, 'private request')} ({kinds})." + f" Asked for most: {most}." * bool(
            most
        )

    def _check_access(self, community: str, moderators_channel: str | None) -> None:
        desk, now = self._desk, time.monotonic()
        period = min(ACCESS_SECONDS, 6 * desk.settings.bot_recheck_seconds)
        if desk.destination is None or now < self._access_checked.get(community, -period) + period:
            return
        self._access_checked[community] = now
        read = PLATFORMS[desk.platform].places(desk.settings)
        # With several servers, only the channels that this one's messages came from are its moderators' business.
        channels = {channel for channel in read if self._ledger.knows("channels", f"{community} {channel}")}
        with suppress(UnavailableError, RefusedError):
            try:
                desk.destination.check_access(community, channels | set(filter(None, [moderators_channel])))
            except NoAccessError as error:
                desk.alert_no_access(community, error)


def _sense(flag: Flag) -> tuple[str, str]:
    return flag.expression, "; or: ".join(filter(None, [flag.meaning, flag.other_meaning]))


def _counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
