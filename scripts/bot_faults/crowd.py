"""The people: they write, edit and delete comments, and ask the bot about them."""

import random
from dataclasses import dataclass
from typing import Any

from nativelike.model.glossary import Entry
from nativelike.stream.records import Comment
from nativelike.stream.store.results import State
from scripts.bot_faults.rig import CHATS, Rig

READERS = 8


@dataclass(frozen=True)
class Question:
    """One that is asked on Matrix, and answered in a direct message."""

    reader: Any
    mark: str
    """What its answer holds, and no other to this reader does."""


class Crowd:
    def __init__(self, rig: Rig, rng: random.Random) -> None:
        self._rig, self._rng, self._matrix = rig, rng, rig.sites["matrix"]
        self._recent: list[tuple[Any, Comment]] = []
        self.erased: list[str] = []
        self.summonses: list[Comment] = []
        """Those on Reddit."""
        self.questions: list[Question] = []
        self.readers = [self._matrix.synapse.user("reader") for _ in range(READERS)]
        for reader in self.readers:
            reader.join(self._matrix.channel)

    def write(self, texts: list[str], subreddit: str, round_: int) -> None:
        """And edits or deletes some of the last round's."""
        rng, sites, written = self._rng, self._rig.sites, []
        # Few comments get an entry, so deleting evenly would seldom test that an entry goes with its comment.
        sources = {line.comment for post in self._rig.posts() if post.remote for line in post.lines}
        for site, comment in self._recent:
            if (luck := rng.random()) < (0.25 if comment.id in sources else 0.05):
                self.erased.append(site.erase(comment).id)
            elif luck > 0.97:
                site.rewrite(comment, rng.choice(texts)[:2000])
        for text in texts:
            place = rng.choices([subreddit, "watched", "asked", *CHATS], [4, 1, 1, *[1.5] * len(CHATS)])[0]
            site, thread = sites.get(place, sites["reddit"]), f"{place} {round_} {rng.randrange(len(texts) // 40 + 1)}"
            if place in sites:
                comment = site.write(text[:2000], rng.choice([thread, thread, None]))
            else:
                site.thread(thread, subreddit=place)
                comment = site.write(text, thread)
                for _ in range(rng.choices([0, 1, 2], [90, 8, 2])[0]):
                    self.summonses.append(site.write(rng.choice(["!explain", f"u/{site.username}"]), parent=comment))
            written.append((site, comment))
        self._recent = written

    def wait_until_read(self) -> None:
        ids, unread = [comment.id for _, comment in self._recent], (State.UNKNOWN, State.QUEUED)
        self._rig.wait(lambda: not any(s.state in unread for s in self._rig.store.results.statuses(ids)))

    def ask(self) -> None:
        """Each reader asks once on Matrix: by a reaction, `!explain` or `!define`."""
        matrix, room = self._matrix, self._matrix.channel
        subject = matrix.member.say(room, "They keep moving the goalposts.")
        word = f"zorble{len(self.questions)}x"
        self._rig.store.communities.add_entries(matrix.community, [Entry(word, "a made-up word")], by="script")
        for reader in self.readers:
            way = self._rng.choice(["react", "!explain", "!define"])
            if way == "react":
                reader.react(room, subject)
            else:
                reader.say(room, f"!define {word}" if way == "!define" else way, reply=subject)
            self.questions.append(Question(reader, word if way == "!define" else subject))
