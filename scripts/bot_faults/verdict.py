"""What the servers saw, against what the bot promises."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any

from nativelike.stream.store.communities import Mode
from nativelike.stream.store.posts import PostLog, PostState
from nativelike.stream.store.results import State
from scripts.bot_faults.rig import Rig


def _expressions(text: str) -> set[str]:
    return set(re.findall(r"^(?:- \*\*|• )(.+?)(?:\*\*)?: ", text, re.MULTILINE))


def _extra(items: Iterable[Any], allowed: int = 1) -> int:
    return sum(max(0, count - allowed) for count in Counter(items).values())


def judge(rig: Rig, posted_while_watching: int) -> tuple[dict[str, int], dict[str, int]]:
    """What happened, and the counts that must be 0."""
    store, reddit = rig.store, rig.sites["reddit"]
    everything = [posted for site in rig.sites.values() for posted in site.created]
    answers = [posted for posted in everything if posted.place.startswith("t1_")]
    unasked = [posted for posted in everything if posted not in answers]
    channels = {rig.sites[name].channel for name in ("discord", "slack")}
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
    log = PostLog(store.connection).since(0)
    refs = [re.search(r"Ref (\w+)$", posted.text)[1] for posted in everything]  # type: ignore[index]
    up = {ref for ref, posted in zip(refs, everything, strict=True) if not posted.deleted}
    sources = [line.comment for post in log if post.state is PostState.POSTED for line in post.lines if line.comment]
    # An edited comment has no result either, while it waits to be scored again.
    outlived = sum(status.state is State.DELETED for status in store.results.statuses(sources))
    keys = defaultdict(set)
    for call in rig.receiver.calls:
        keys[call.data["id"], call.data["received"]].add(call.headers["Idempotency-Key"])
    delivered = {json.loads(body)["id"] for body in rig.receiver.bodies}
    flagged = {result.comment.id for result in store.results if result.flags}
    happened = {f"posts on {name}": len(site.created) for name, site in rig.sites.items()} | {
        "answers": len(answers),
        "edits": sum(len(posted.texts) - 1 for posted in everything),
        "deletions": sum(posted.deleted for posted in everything),
        "caps reached": full,
        "only watched": sum(post.state is PostState.WATCHED for post in log),
        "flagged": len(flagged),
    }
    return happened, {
        "doubled": max(_extra(refs), _extra(posted.place for posted in everything if posted.place not in channels)),
        "caps exceeded": over,
        "cool-downs broken": repeated,
        "posted in watch": posted_while_watching + sum(posted.community in watching for posted in everything),
        "missing from the log or the platform": len(up ^ {post.id for post in log if post.state is PostState.POSTED}),
        "entries that outlived their comment": outlived,
        "missing from the webhook": len(flagged - delivered),
        "webhook keys that changed": sum(len(found) > 1 for found in keys.values()),
    }
