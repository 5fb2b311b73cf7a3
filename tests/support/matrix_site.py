"""Rooms on the real Synapse, with the face of the other sites. The bot reaches them through a proxy that can fail."""

import time
from dataclasses import replace
from functools import cached_property

import aiohttp
import pytest
import yarl
from aiohttp import web

from nativelike.stream.platforms.matrix.events import TYPED
from nativelike.stream.records import Comment
from tests.support.loopback import LoopbackServer, route
from tests.support.posting import Posting


class PostingMatrix(Posting, LoopbackServer):
    """`created` has each event that Synapse said it had stored, and `direct` those that were private answers."""

    platform, send_path = "matrix", "/send/"

    def __init__(self, synapse):
        super().__init__()
        self.synapse, self.direct, self.statuses, self._threads = synapse, {}, [], {}
        self.bot, self.owner, self.member = map(synapse.user, ("bot", "owner", "writer"))
        self.channel = self.owner.create(self.bot, self.member, room_version="12")
        self.community = f"matrix:{self.channel}"

    def __exit__(self, *_):
        self.run(self._session.close())
        super().__exit__()

    @property
    def settings(self):
        return {"matrix_homeserver": self.url, "matrix_token": self.bot.token}

    @cached_property
    def other_channel(self):
        return self.owner.create(self.bot)

    def thread(self, name, title="A thread"):
        if name not in self._threads:
            self._threads[name] = self.member.say(self.channel, title)
        return self._threads[name]

    def write(self, text, thread="first"):
        thread = thread and self.thread(thread)
        id_ = self.member.say(self.channel, text, thread=thread)
        place = {"channel": self.channel, "thread": thread, "author": self.member.id, "created": time.time()}
        return Comment(f"matrix:{id_}", text, self.community, "matrix", TYPED, **place)

    def rewrite(self, comment, text):
        self.member.edit(self.channel, comment.id.removeprefix("matrix:"), text)
        return replace(comment, text=text, version=time.time())

    def erase(self, comment):
        self.member.redact(self.channel, comment.id.removeprefix("matrix:"))
        return Comment(comment.id, deleted=True)

    def hide(self, posted):
        self.owner.redact(self.channel, posted.id)

    def failure(self, status):
        error = {"errcode": "M_LIMIT_EXCEEDED", "retry_after_ms": 50} if status == 429 else {"errcode": "M_UNKNOWN"}
        return web.json_response(error, status=status)

    def answered(self, room, id_, content):
        self.direct[id_] = room, content

    @route("*", "/{path:.*}")
    async def forward(self, request):
        url = yarl.URL(self.synapse.url + request.raw_path, encoded=True)
        headers = {name: request.headers[name] for name in ("Authorization",) if name in request.headers}
        try:
            answer = await self._session.request(request.method, url, data=await request.read(), headers=headers)
            body = await answer.read()
        except aiohttp.ClientConnectionError:  # A sync is often still waiting when the proxy closes.
            return self.failure(502)
        self.statuses.append(answer.status)
        if answer.ok and request.method == "PUT":
            self._note(request, await answer.json())
        return web.Response(body=body, status=answer.status, content_type=answer.content_type)

    def _note(self, request, answer):
        room, action, subject = request.url.parts[5:8]
        content, id_ = request["data"], answer.get("event_id")
        relation = content.get("m.relates_to", {})
        if action == "redact":
            for posted in self.created:
                posted.deleted |= posted.id == subject
        elif action == "send" and id_ not in (*self.direct, *(posted.id for posted in self.created)):
            assert content["m.mentions"] == {}
            if relation.get("rel_type") == "m.replace":
                self.posted(relation["event_id"]).texts.append(content["m.new_content"]["body"])
            elif content["msgtype"] == "m.text":
                self.answered(room, id_, content)
            else:
                self.record(id_, self.community, relation.get("event_id", room), content["body"])

    async def _start(self):
        self._session = aiohttp.ClientSession()
        return await super()._start()


def errands(store):
    """How many commands and invitations the source has read, and not yet dealt with."""
    return store.connection.redis.hlen(store.connection.key("source", "matrix", "errands"))


@pytest.fixture
def matrix(synapse):
    with PostingMatrix(synapse) as site:
        yield site
