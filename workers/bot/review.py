"""The last look before anything is sent: what a post may still say, as the platform and the rules are now."""

from dataclasses import replace

from nativelike.model import NativelikeError
from nativelike.model.text.sensitive import has_sensitive_phrase
from nativelike.stream.platforms.destination import Destination, Sight, UnavailableError
from nativelike.stream.records import digest
from nativelike.stream.store.posts import NOTICES, Line, Post, PostKind
from nativelike.stream.store.scans import ScanRequest, ScanTimeoutError
from nativelike.workers.answers.public import explained
from nativelike.workers.answers.wording import NOTHING_HARD
from nativelike.workers.bot.desk import PATIENCE_SECONDS, SOURCE_GONE, Desk, tally
from nativelike.workers.bot.manners import DAY, Rules, is_excluded
from nativelike.workers.bot.meanings import Meanings
from nativelike.workers.bot.sensitive import any_sensitive

SCAN_SECONDS = 10
QUIET = "the bot keeps quiet here"
"""The one note for an opt-out and for a sensitive conversation, so that neither can be told from the log."""


def review(desk: Desk, destination: Destination, post: Post, now: float) -> Post:
    """The post without what must go, and with a note of why. With neither lines nor heading, it has nothing to say."""
    obstacle = desk.obstacle(post.community, post.kind) or _too_late(post, now)
    if post.kind in NOTICES:
        return _emptied(post, obstacle) if obstacle else post
    if not post.remote and (reason := obstacle or _over_cap(desk, post)):
        return _emptied(post, reason)
    if not (post.lines or post.heading or post.subject):
        return _emptied(post, SOURCE_GONE)
    asked = () if post.remote else (post.parent, post.subject)
    sight = destination.look(post, {id_ for id_ in (*asked, *(line.comment for line in post.lines)) if id_})
    rules = desk.rules(post.community)
    if post.kind is PostKind.GLOSSARY and _is_sensitive(desk, post, sight):
        obstacle = QUIET
    if is_excluded(rules.settings, post, sight.flair):
        obstacle = "the thread is excluded"
    if not post.remote and post.parent and post.parent not in sight.comments:
        obstacle = "the question was deleted"
    if not post.remote and obstacle:
        return _emptied(post, obstacle)
    if post.subject:
        return explain_subject(desk, post, sight)
    faults = {line: _fault(desk, rules, line, sight, obstacle, now) for line in post.lines}
    meanings = Meanings(desk, rules, post)
    outcomes = [fault or meanings.as_now(line) for line, fault in faults.items()]
    lines = tuple(dict.fromkeys(line for line in outcomes if isinstance(line, Line)))
    return replace(post, lines=lines, note="" if lines else str(next(iter(outcomes), "")))


def explain_subject(desk: Desk, post: Post, sight: Sight) -> Post:
    """Fill in an answer from the comment that it was asked about."""
    comment = sight.comments.get(post.subject or "")
    if comment is None or comment.is_bot:
        return _emptied(post, "the comment asked about has gone, or is a bot's")
    if desk.opt_outs.has(post.platform, comment.author):
        return _emptied(post, QUIET)
    request = ScanRequest(comment.text, comment.markup, post.community, asked=True)
    try:
        flags = desk.store.scans.scan(request, SCAN_SECONDS).flags
    except ScanTimeoutError as error:
        raise UnavailableError(str(error)) from None
    except NativelikeError:
        return _emptied(post, "the comment could not be scanned")
    found = explained(flags, desk.store.communities.settings(post.community).threshold)
    lines = [replace(line, comment=comment.id, digest=digest(comment.text)) for line in found]
    return replace(post, subject=None, lines=tuple(lines), heading="" if lines else NOTHING_HARD)


def _is_sensitive(desk: Desk, post: Post, sight: Sight) -> bool:
    """The phrases cover what was never scored."""
    ids = {*sight.context_ids, *(line.comment for line in post.lines if line.due)}
    return has_sensitive_phrase(sight.context) or any_sensitive(desk.store, post.community, ids)


def _fault(desk: Desk, rules: Rules, line: Line, sight: Sight, obstacle: str, now: float) -> str:
    if line.due and (obstacle or now > line.due + PATIENCE_SECONDS):
        return obstacle or "it could not be sent in time"
    if rules.muted.is_muted(line.expression):
        return "the expression was muted"
    if not line.comment:
        return ""
    if (comment := sight.comments.get(line.comment)) is None:
        return "its comment was deleted or removed"
    if digest(comment.text) != line.digest:
        return "its comment was edited"
    return QUIET if desk.opt_outs.has(desk.platform, comment.author) else ""


def _too_late(post: Post, now: float) -> str:
    patience = DAY if post.kind in NOTICES else PATIENCE_SECONDS
    late = post.kind is not PostKind.GLOSSARY and not post.remote and now > post.created + patience
    return "it could not be sent in time" if late else ""


def _over_cap(desk: Desk, post: Post) -> str:
    """Checked again at sending, or posts held up by an outage could bunch into one day."""
    settings = desk.store.communities.settings(post.community)
    cap = settings.daily_cap if post.kind is PostKind.GLOSSARY else settings.daily_answer_cap
    sent = desk.ledger.tally(tally(f"sent-{post.kind}", post.community), DAY) - {post.id}
    return "the daily cap was reached" if len(sent) >= cap else ""


def _emptied(post: Post, note: str) -> Post:
    return replace(post, heading="", lines=(), subject=None, note=note)
