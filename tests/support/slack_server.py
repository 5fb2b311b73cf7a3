"""Slack's Web API and Socket Mode on loopback, with one team and its channels."""

import time

import pytest
from aiohttp import WSMsgType, web

from tests.support.loopback import LoopbackServer, route


class SlackServer(LoopbackServer):
    bot_token, app_token = "xoxb-for-tests", "xapp-for-tests"
    team, bot, writer, channel, other_channel = "T100", "UBOT", "UWRITER", "C301", "C302"

    def __init__(self):
        super().__init__()
        self.messages = {self.channel: {}, self.other_channel: {}}
        """By channel, then by ts."""
        self.sockets, self.envelopes = [], {}
        self.scopes = ["chat:write", "commands", "users:read", "channels:history"]
        self.acknowledged = {}
        """Each acknowledgement's payload, or None, by envelope id."""

    @property
    def settings(self):
        tokens = {"slack_bot_token": self.bot_token, "slack_app_token": self.app_token}
        return tokens | {"slack_api_url": f"{self.url}/api/"}

    def ts(self):
        return f"{time.time():.6f}"

    def new_message(self, text, channel=None, **fields):
        """Stores a message without announcing it."""
        message = {"type": "message", "user": self.writer, "text": text, "ts": self.ts()} | fields
        messages = self.messages[channel or self.channel]
        messages[message["ts"]] = message
        if parent := messages.get(message.get("thread_ts")):
            parent |= {"thread_ts": parent["ts"], "latest_reply": message["ts"]}
        return message

    def say(self, text, channel=None, **fields):
        message = self.new_message(text, channel, **fields)
        self.event(message, channel)
        return message["ts"]

    def edit(self, ts, text, channel=None):
        message = self.messages[channel or self.channel][ts]
        message |= {"text": text, "edited": {"user": self.writer, "ts": f"{int(time.time())}.000000"}}
        self.event({"subtype": "message_changed", "message": dict(message), "ts": self.ts()}, channel)

    def delete(self, ts, channel=None):
        del self.messages[channel or self.channel][ts]
        self.event({"subtype": "message_deleted", "deleted_ts": ts, "ts": self.ts()}, channel)

    def event(self, event, channel=None):
        event = {"type": "message", "channel": channel or self.channel, "event_ts": event["ts"]} | event
        return self.send("events_api", {"type": "event_callback", "team_id": self.team, "event": event})

    def send(self, type_, payload):
        """Sends an envelope, such as slash_commands or interactive, and returns its id."""
        id_ = f"envelope-{self.number()}"
        self.envelopes[id_] = {"envelope_id": id_, "type": type_, "payload": payload}
        self.deliver(id_)
        return id_

    def deliver(self, id_):
        """To just one of the open connections, as Slack does."""
        if sockets := [socket for socket in self.sockets if not socket.closed]:
            self.run(sockets[self.number() % len(sockets)].send_json(self.envelopes[id_]))

    def unacknowledged(self):
        return [id_ for id_ in list(self.envelopes) if id_ not in self.acknowledged]

    def disconnect(self):
        for socket in list(self.sockets):
            self.run(socket.close())

    def refusal(self, request):
        token = self.app_token if request.path == "/api/apps.connections.open" else self.bot_token
        if request.path.startswith("/api/") and request.headers.get("Authorization") != f"Bearer {token}":
            return web.json_response({"ok": False, "error": "invalid_auth"})
        return None

    def headers(self):
        return {"x-oauth-scopes": ",".join(self.scopes)}

    def failure(self, status):
        body = {"ok": False, "error": "ratelimited" if status == 429 else "internal_error"}
        return web.json_response(body, status=status, headers={"Retry-After": "0"})

    @route("*", "/api/auth.test")
    async def auth(self, request):
        team = {"team": "A team", "team_id": self.team, "url": "https://team.slack.example/"}
        return {"ok": True, "user": "nativelike", "user_id": self.bot, "bot_id": "BBOT"} | team

    @route("*", "/api/apps.connections.open")
    async def open_connection(self, request):
        return {"ok": True, "url": f"{self.url.replace('http', 'ws')}/socket?ticket={self.number()}"}

    @route("*", "/api/conversations.history")
    async def history(self, request):
        return self._page(request["data"], lambda m: m.get("thread_ts", m["ts"]) == m["ts"], newest_first=True)

    @route("*", "/api/conversations.replies")
    async def replies(self, request):
        data = request["data"]
        if data["ts"] not in self.messages.get(data["channel"], [data["ts"]]):
            return {"ok": False, "error": "thread_not_found"}
        return self._page(data, lambda m: data["ts"] in (m["ts"], m.get("thread_ts")), newest_first=False)

    def _page(self, data, wanted, newest_first):
        if data["channel"] not in self.messages:
            return {"ok": False, "error": "channel_not_found"}
        oldest, latest = float(data.get("oldest", 0)), float(data.get("latest", "inf"))
        ends = (oldest, latest) if str(data.get("inclusive")).lower() in ("1", "true") else ()
        found = [m for m in list(self.messages[data["channel"]].values()) if wanted(m)][:: -1 if newest_first else 1]
        found = [m for m in found if oldest < float(m["ts"]) < latest or float(m["ts"]) in ends]
        start = int(data.get("cursor") or 0)
        end = start + int(data.get("limit", 100))
        metadata = {"next_cursor": str(end) if end < len(found) else ""}
        return {"ok": True, "messages": found[start:end], "has_more": end < len(found), "response_metadata": metadata}

    @route("GET", "/socket")
    async def socket(self, request):
        socket = web.WebSocketResponse(timeout=1)
        await socket.prepare(request)
        await socket.send_json({"type": "hello", "num_connections": len(self.sockets) + 1})
        self.sockets.append(socket)
        try:
            async for frame in socket:
                if frame.type is WSMsgType.TEXT:
                    self.acknowledged[frame.json()["envelope_id"]] = frame.json().get("payload")
        finally:
            self.sockets.remove(socket)
        return socket


@pytest.fixture
def slack_server():
    with SlackServer() as server:
        yield server
