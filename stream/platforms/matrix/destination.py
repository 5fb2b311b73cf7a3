"""Messages in Matrix rooms."""

import secrets
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from itertools import chain, islice

from nativelike.stream.platforms.destination import (
    CLOCK_MARGIN,
    CONTEXT_MESSAGES,
    Guard,
    NoAccessError,
    Sent,
    Sight,
)
from nativelike.stream.platforms.matrix.client import GoneError, Homeserver, TokenError
from nativelike.stream.platforms.matrix.events import EDIT, MESSAGE, THREAD, Event, comment_id, link, written
from nativelike.stream.platforms.matrix.room import Room
from nativelike.stream.platforms.matrix.settings import MatrixSettings
from nativelike.stream.store.posts import Post

_CONTEXT_PAGES = 3
"""Bounds the search for a room's latest messages among those of its threads."""


class MatrixDestination:
    def __init__(self, settings: MatrixSettings) -> None:
        self._server = Homeserver(settings)

    def look(self, post: Post, ids: Collection[str]) -> Sight:
        with self._in(post.channel) as room:
            bot = self._server.user
            if post.thread:
                latest = room.related(post.thread, THREAD)
            else:
                pages = islice(room.history({"types": [MESSAGE], "not_senders": [bot]}), _CONTEXT_PAGES)
                latest = (event for event in chain.from_iterable(pages) if not event.target(THREAD))
            context = list(islice((e for e in latest if e.is_message and e.sender != bot), CONTEXT_MESSAGES))
            context += filter(None, [room.message(post.thread) if post.thread else None])
            messages = filter(None, (room.message(id_.removeprefix("matrix:")) for id_ in ids))
            comments = {comment_id(message.id): message.comment(room.id, bot) for message in messages}
        return Sight(comments, "\n".join(e.body for e in context), context_ids=[comment_id(e.id) for e in context])

    def find(self, post: Post) -> Sent | None:
        with self._in(post.channel) as room:
            own = (event for event in self._own(room, post) if event.is_message)
            return next((self._sent(room, event.id) for event in own if event.body.endswith(f"Ref {post.id}")), None)

    def send(self, post: Post, text: str, guard: Guard) -> Sent:
        content = written(text)
        if post.thread:
            fallback = {"is_falling_back": True, "m.in_reply_to": {"event_id": post.thread}}
            content["m.relates_to"] = {"rel_type": THREAD, "event_id": post.thread} | fallback
        with self._in(post.channel) as room:
            guard()
            return self._sent(room, room.send(content, post.id))

    def edit(self, post: Post, text: str, guard: Guard) -> None:
        new = written(text)
        content = {"msgtype": new["msgtype"], "body": f"* {new['body']}", "m.mentions": {}, "m.new_content": new}
        with self._in(post.channel) as room:
            # The homeserver would take the edit, and some clients would show it as a message.
            if not ((event := room.event(post.remote or "")) and event.content):
                raise GoneError("the post has been removed")
            guard()
            # A post can return to an earlier text, so an edit is not named after its own. A repeat is harmless.
            room.send(content | {"m.relates_to": {"rel_type": EDIT, "event_id": post.remote}}, secrets.token_hex(8))

    def delete(self, post: Post) -> None:
        with self._in(post.channel) as room:
            if (event := room.event(post.remote or "")) and event.content:
                room.redact(event.id)
            # Its edits stay readable, and the homeserver no longer lists them as its relations.
            for edit in [event for event in self._own(room, post) if event.target(EDIT) == post.remote]:
                room.redact(edit.id)

    def is_visible(self, post: Post) -> bool:
        """If someone has redacted it, its edits go too."""
        with self._in(post.channel) as room:
            event = room.event(post.remote or "")
            if event and not event.content and room.membership(self._server.user) == "join":
                self.delete(post)
        return bool(event and event.content)

    def check_access(self, community: str, channels: Collection[str]) -> None:
        for channel in channels:
            with self._in(channel) as room:
                if room.membership(self._server.user) != "join":
                    raise NoAccessError(f"it cannot read channel {channel} (it is no longer in that room)")
                if not room.may_speak(self._server.user):
                    raise NoAccessError(f"its power level is too low to post in {channel}")

    def close(self) -> None:
        self._server.close()

    @contextmanager
    def _in(self, room: str | None) -> Iterator[Room]:
        try:
            # A moderators' room may have been set by its address.
            yield Room.named(self._server, room or "")
        except TokenError as error:
            raise NoAccessError(str(error)) from None

    def _own(self, room: Room, post: Post) -> Iterator[Event]:
        wanted = {"types": [MESSAGE], "senders": [self._server.user]}
        return chain.from_iterable(room.history(wanted, post.created - CLOCK_MARGIN))

    def _sent(self, room: Room, event: str) -> Sent:
        return Sent(event, link(room.id, event, self._server.user))
