"""What the servers saw, against what the bot promises."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any

from nativelike.stream.store.communities import Mode
from nativelike.stream.store.posts import Post, PostKind, PostState
from nativelike.workers.bot.desk import SOURCE_GONE
from nativelike.workers.bot.review import QUIET
from scripts.bot_faults.crowd import Crowd
from scripts.bot_faults.rig import CHATS, Rig

_FAIR_REASONS = (
    *(SOURCE_GONE, "its comment was deleted or removed", "its comment was edited"),
    *("the comment asked about has gone, or is a bot's", "the daily cap was reached", QUIET),
)
"""For dropping a post. Any other means that a fault or a kill cost a reply."""


def _expressions(text: str) -> set[str]:
    return set(re.findall(r"^(?:- \*\*|• )(.+?)(?:\*\*)?: ", text, re.MULTILINE))


def _extra(items: Iterable[Any], allowed: int = 1) -> int:
    return sum(max(0, count - allowed) for count in Counter(items).values())


def _private_answers(rig: Rig, crowd: Crowd) -> list[int]:
    """For each question on Matrix, how many answers its reader finds on accepting every invitation."""
    bot, said = rig.sites["matrix"].bot, defaultdict(list)
    for reader in crowd.readers:
        for room in reader.invitations():
            reader.join(room)
            said[reader] += [content["body"] for content in reader.messages(room, bot)]
    return [sum(question.mark in body for body in said[question.reader]) for question in crowd.questions]


def _unplanned(rig: Rig, crowd: Crowd, log: list[Post]) -> int:
    """Comments on Reddit that were asked about, under no cap that was reached, and have no answer in the log."""
    answers = [post for post in log if post.kind is PostKind.ANSWER and post.state is not PostState.WATCHED]
    heard = {post.parent for post in answers}
    answered = {summons.parent for summons in crowd.summonses if summons.id in heard}
    in_thread, in_all = Counter(post.thread for post in answers), Counter(post.community for post in answers)
    missing = set()
    for summons in crowd.summonses:
        caps = rig.store.communities.settings(summons.community)
        room = min(
            caps.thread_answer_cap - in_thread[summons.thread], caps.daily_answer_cap - in_all[summons.community]
        )
        if caps.mode is not Mode.WATCH and room > 0 and summons.parent not in answered:
            missing.add(summons.parent)
    return len(missing)


def _orphaned_edits(rig: Rig) -> int:
    """On Matrix an edit is an event of its own, which stays readable when its post is redacted."""
    matrix = rig.sites["matrix"]
    gone = {posted.id for posted in matrix.created if posted.deleted}
    contents = matrix.member.messages(matrix.channel, matrix.bot)
    return sum(content["m.relates_to"]["event_id"] in gone for content in contents if "m.new_content" in content)


def judge(rig: Rig, crowd: Crowd, posted_while_watching: int) -> tuple[dict[str, int], dict[str, int]]:
    """What happened, and the counts that must be 0."""
    store, reddit = rig.store, rig.sites["reddit"]
    everything = [posted for site in rig.sites.values() for posted in site.created]
    answers = [posted for posted in everything if posted.place.startswith("t1_")]
    unasked = [posted for posted in everything if posted not in answers]
    channels = {rig.sites[name].channel for name in CHATS}
    over = full = repeated = 0
    for community in {posted.community for posted in everything}:
        caps = store.communities.settings(community)
        glossaries, replies = ([p for p in group if p.community == community] for group in (unasked, answers))
        threads = [reddit.things[posted.place]["link_id"] for posted in replies]
        sizes = [max(len(_expressions(text)) for text in posted.texts) for posted in glossaries]
        uses = [(len(glossaries), caps.daily_cap), (len(replies), caps.daily_answer_cap)]
        uses += [(size, caps.thread_cap) for size in sizes]
        uses += [(count, caps.thread_answer_cap) for count in Counter(threads).values()]
        over, full = over + sum(used > cap for used, cap in uses), full + sum(used == cap for used, cap in uses)
        repeated += _extra(form for posted in glossaries for form in _expressions("\n".join(posted.texts)))
    watching = {name for name in store.communities.names() if store.communities.settings(name).mode is Mode.WATCH}
    log = rig.posts()
    refs = [re.search(r"Ref (\w+)$", posted.text)[1] for posted in everything]  # type: ignore[index]
    up = {ref: posted for ref, posted in zip(refs, everything, strict=True) if not posted.deleted}
    standing, erased = {post.id: post for post in log if post.state is PostState.POSTED}, set(crowd.erased)
    outlived = _orphaned_edits(rig)
    for ref in up.keys() & standing:
        living = sum(line.comment not in erased for line in standing[ref].lines)
        outlived += max(len(standing[ref].lines), len(_expressions(up[ref].text))) - living
    unsent = [post for post in log if post.state in (PostState.WAITING, PostState.DROPPED)]
    lost = [post for post in unsent if post.state is PostState.WAITING or post.note not in _FAIR_REASONS]
    for post in lost:
        print(f"not sent: {post.platform} {post.kind} {post.id}, {post.state}: {post.note}")
    private = _private_answers(rig, crowd)
    keys = defaultdict(set)
    for call in rig.receiver.calls:
        keys[call.data["id"], call.data["received"]].add(call.headers["Idempotency-Key"])
    delivered = {json.loads(body)["id"] for body in rig.receiver.bodies}
    flagged = {result.comment.id for result in store.results if result.flags}
    happened = {f"posts on {name}": len(site.created) for name, site in rig.sites.items()} | {
        "answers": len(answers),
        "private answers": sum(private),
        "comments deleted": len(erased),
        "edits": sum(len(posted.texts) - 1 for posted in everything),
        "deletions": sum(posted.deleted for posted in everything),
        "caps reached": full,
        "only watched": sum(post.state is PostState.WATCHED for post in log),
        "flagged": len(flagged),
    }
    return happened, {
        "doubled": max(_extra(refs), _extra(posted.place for posted in everything if posted.place not in channels)),
        "replies missing": len(lost) + _unplanned(rig, crowd, log),
        "private answers doubled": sum(count > 1 for count in private),
        "private answers missing": private.count(0),
        "caps exceeded": over,
        "cool-downs broken": repeated,
        "posted in watch": posted_while_watching + sum(posted.community in watching for posted in everything),
        "missing from the log or the platform": len(up.keys() ^ standing.keys()),
        "entries that outlived their comment": outlived,
        "missing from the webhook": len(flagged - delivered),
        "webhook keys that changed": sum(len(found) > 1 for found in keys.values()),
    }
