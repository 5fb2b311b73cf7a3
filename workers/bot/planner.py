"""From flag events to posts in the ledger. It sends nothing. An event's effects and the cursor are one write."""

import time
from dataclasses import replace

from nativelike.stream.platforms.table import POSTING
from nativelike.stream.records import Comment, Scored, digest
from nativelike.stream.store.events import START, FlagEvent, Kind
from nativelike.stream.store.ledger import Change
from nativelike.stream.store.posts import KEPT_SECONDS, Line, Post, PostKind, PostState, post_id
from nativelike.workers.answers import public
from nativelike.workers.answers.private import Answers
from nativelike.workers.answers.records import Reader
from nativelike.workers.bot import metrics
from nativelike.workers.bot.desk import OTHER, PATIENCE_SECONDS, SOURCE_GONE, Desk, tally
from nativelike.workers.bot.manners import DAY, TACT, History, choose, conversation, is_sensitive, objection
from nativelike.workers.bot.sensitive import with_surroundings

OPEN = (PostState.WATCHED, PostState.WAITING, PostState.POSTED)


class Planner:
    def __init__(self, desk: Desk) -> None:
        self._desk, self._ledger = desk, desk.ledger
        self._answers = Answers(desk.store, desk.settings)

    def step(self, block: float) -> None:
        events = self._desk.store.events.after(self._ledger.mark("cursor") or START, 50, block)
        for event in events:
            if (event.platform if event.platform in POSTING else OTHER) != self._desk.platform:
                continue
            if event.kind is not Kind.SUMMONED:
                self._revise(event)
            if event.kind is Kind.CHANGED:
                continue
            with self._ledger.change() as change:
                change.mark("cursor", event.cursor)
                change.remember("communities", event.community)
                if event.channel and event.platform in POSTING:
                    change.remember("channels", f"{event.community} {event.channel}")
                plan = self._answer if event.kind is Kind.SUMMONED else self._gloss
                reason = plan(event.result, change) if event.result and event.kind is not Kind.CLEARED else ""
            if reason:
                metrics.SKIPPED.labels(reason).inc()
        if events:
            with self._ledger.change() as change:
                change.mark("cursor", events[-1].cursor)

    def _revise(self, event: FlagEvent) -> None:
        """Take out the lines that an edit or a deletion has left without a source. Safe to repeat."""
        result = event.result
        if event.kind is Kind.FLAGGED and result is None:
            return
        for post in (post for post in self._ledger.about(event.id) if event.community in ("", post.community)):
            still = {flag.expression for flag in result.flags} if result else set()
            if result and post.kind is PostKind.GLOSSARY:
                rules = self._desk.rules(post.community)
                still = set() if objection(result.comment, rules.settings) or is_sensitive(result) else still
            gone = [line for line in post.lines if line.comment == event.id and line.expression not in still]
            if post.kind is PostKind.ANSWER:
                # An answer says more than the flags do, and may have read this text before it was stored.
                (stored,) = self._desk.store.results.statuses([event.ref])
                gone = [line for line in gone if line.digest != stored.digest]
            lines = tuple(self._renewed(line, event) for line in post.lines if line not in gone)
            if post.state is PostState.HIDDEN and gone:
                # Nothing else keeps it up to date, and a moderator may yet approve it.
                lines = ()
            elif post.state not in OPEN or lines == post.lines:
                continue
            post, watched = replace(post, lines=lines), post.state is PostState.WATCHED
            with self._ledger.change() as change:
                for line in gone:
                    if post.kind is PostKind.GLOSSARY and (watched or (line.due and not post.tried)):
                        change.uncount(tally("said", post.community, live=not watched), line.expression)
                if watched and not lines:
                    post = replace(post, state=PostState.DROPPED, link=None, note=SOURCE_GONE)
                    change.uncount(tally("posts", post.community, live=False), post.id)
                change.save(post, None if watched else time.time())

    def _renewed(self, line: Line, event: FlagEvent) -> Line:
        """An edit starts the wait again."""
        if line.comment != event.id or not event.result or line.digest == (new := digest(event.result.comment.text)):
            return line
        return replace(line, digest=new, due=line.due and time.time() + self._desk.settings.bot_delay_seconds)

    def _gloss(self, result: Scored, change: Change) -> str:
        """Returns why nothing will be said, if so."""
        desk, comment, community = self._desk, result.comment, result.comment.community
        note, rules, now = desk.obstacle(community, PostKind.GLOSSARY), desk.rules(community), time.time()
        live = not note
        if desk.opt_outs.has(comment.platform, comment.author):
            return TACT
        if live and _is_late(result):
            return "late"
        id_ = post_id(PostKind.GLOSSARY, desk.platform, community, conversation(result), live)
        post = self._ledger.posts.get(id_)
        if post is None or post.state not in OPEN or (post.remote and not post.lines):
            if self._ledger.knows("closed", id_):
                return "closed"
            post = self._new(id_, PostKind.GLOSSARY, result, note)
        said, posts = tally("said", community, live=live), tally("posts", community, live=live)
        history = History(
            [line.expression for line in post.lines],
            self._ledger.tally(said, rules.settings.cooldown_hours * 3600),
            len(self._ledger.tally(posts, DAY) - {id_}),
        )
        choice = choose(with_surroundings(desk.store, [result])[0], rules, history)
        if not choice.flags:
            return choice.reason
        due = now + desk.settings.bot_delay_seconds if live else 0
        source = comment.id, digest(comment.text), due
        added = [Line(f.expression, f.meaning or "", *source, f.sense or "", f.score) for f in choice.flags]
        for line in added:
            change.count(said, line.expression)
        if not post.lines:
            change.count(posts, id_)
        change.save(replace(post, lines=(*post.lines, *added)), due or None, unless_sooner=True)
        return ""

    def _answer(self, result: Scored, change: Change) -> str:
        desk, comment, community = self._desk, result.comment, result.comment.community
        if desk.platform == OTHER or not (parse := POSTING[desk.platform].ask) or comment.is_bot:
            return "bot"
        if (ask := parse(desk.settings, comment.text)) is None:
            return "no question"
        if ask.opt_out is not None:
            if comment.author:
                desk.opt_outs.set(comment.platform, comment.author, ask.opt_out)
            return ""
        if ask.wrong:
            self._report(comment, ask.expression)
            return ""
        note, settings = desk.obstacle(community, PostKind.ANSWER), desk.rules(community).settings
        id_, live = post_id(PostKind.ANSWER, comment.id), not note
        subject = None if ask.expression else f"{desk.platform}:{comment.parent}" if comment.parent else comment.id
        question = post_id(comment.thread, subject or ask.expression)
        today = tally("answers", community, live=live)
        here = tally("questions", f"{community}:{comment.thread}", live=live)
        questions = self._ledger.tally(here, KEPT_SECONDS)
        if self._ledger.posts.get(id_) or question in questions:
            return "repeat"
        if reason := objection(replace(comment, summons=False), settings):
            return reason
        if _is_late(result):
            return "late"
        if len(questions) >= settings.thread_answer_cap:
            return "thread cap"
        if len(self._ledger.tally(today, DAY)) >= settings.daily_answer_cap:
            return "daily cap"
        post = replace(self._new(id_, PostKind.ANSWER, result, note), parent=comment.id, subject=subject)
        if ask.expression:
            heading, lines = public.defined(self._answers, community, ask.expression)
            post = replace(post, heading=heading, lines=tuple(lines))
        change.count(today, id_)
        change.count(here, question)
        change.save(post, post.created if live or (subject and desk.destination) else None)
        return ""

    def _report(self, comment: Comment, expression: str) -> None:
        """Without an expression, it is about each line of the bot's post that the comment replies to."""
        about = [expression]
        if not expression:
            posts = self._ledger.posts.since(time.time() - KEPT_SECONDS, comment.community)
            lines = (line for post in posts if post.remote and post.remote == comment.parent for line in post.lines)
            about = list(
                {line.expression: f"#{line.sense}" if line.sense else line.expression for line in lines}.values()
            )
        for words in about:
            self._answers.report(Reader(comment.community), words)

    def _new(self, id_: str, kind: PostKind, result: Scored, note: str) -> Post:
        comment, state = result.comment, PostState.WATCHED if note else PostState.WAITING
        post = Post(id_, kind, comment.community, comment.platform, time.time(), state, comment.channel, comment.thread)
        return replace(post, link=comment.link, note=note)


def _is_late(result: Scored) -> bool:
    return time.time() - min(result.comment.created or result.received, result.received) > PATIENCE_SECONDS
