"""Discord's REST API and gateway on loopback, with one server and its channels."""

import time
from datetime import UTC, datetime

import pytest
from aiohttp import WSMsgType, web

from tests.support.loopback import LoopbackServer, route

MESSAGE_CONTENT = 1 << 15


def user(id_, bot=False):
    return {"id": id_, "username": f"user{id_}", "discriminator": "0", "avatar": None, "bot": bot}


class DiscordServer(LoopbackServer):
    token, guild, application = "discord-token", "100000000000000100", "100000000000000200"
    bot, writer = "100000000000000201", "100000000000000500"
    channel, other_channel = "100000000000000301", "100000000000000302"

    def __init__(self):
        super().__init__()
        self.channels = {id_: self.new_channel(id_) for id_ in (self.channel, self.other_channel)}
        self.messages, self.sockets, self.identified = {}, [], []
        self.content_allowed = True
        self.public, self.endpoint, self.commands_allowed, self.members = False, None, True, 2
        self.guild_late = False
        """Whether the server's data is held back at a log-in, until `send_guild`."""
        self._events = []

    @property
    def settings(self):
        return {"discord_token": self.token, "discord_api_url": f"{self.url}/api/v10"}

    def snowflake(self):
        return str((int(time.time() * 1000) - 1420070400000 << 22) + self.number())

    def new_channel(self, id_):
        return {"id": id_, "guild_id": self.guild, "type": 0, "name": id_, "position": 0, "permission_overwrites": []}

    def new_message(self, content, channel=None, author=None, **fields):
        """Stores a message without announcing it."""
        message = {"id": self.snowflake(), "channel_id": channel or self.channel, "guild_id": self.guild, "type": 0}
        message |= {"content": content, "author": author or user(self.writer), "edited_timestamp": None}
        message |= {"timestamp": datetime.now(UTC).isoformat(), "tts": False, "pinned": False}
        message |= {"mention_everyone": False, "mentions": [], "mention_roles": [], "attachments": [], "embeds": []}
        self.messages[message["id"]] = message = message | fields
        return message

    def say(self, content, channel=None, author=None, **fields):
        message = self.new_message(content, channel, author, **fields)
        self.dispatch("MESSAGE_CREATE", message)
        return message["id"]

    def edit(self, id_, content):
        self.messages[id_] |= {"content": content, "edited_timestamp": datetime.now(UTC).isoformat()}
        self.dispatch("MESSAGE_UPDATE", self.messages[id_])

    def delete(self, *ids):
        place = {"channel_id": self.messages[ids[0]]["channel_id"], "guild_id": self.guild}
        for id_ in ids:
            del self.messages[id_]
        event = ("MESSAGE_DELETE_BULK", {"ids": ids}) if len(ids) > 1 else ("MESSAGE_DELETE", {"id": ids[0]})
        self.dispatch(event[0], place | event[1])

    def start_thread(self, parent=None):
        metadata = {"archived": False, "auto_archive_duration": 60, "archive_timestamp": datetime.now(UTC).isoformat()}
        thread = self.new_channel(self.snowflake()) | {"type": 11, "parent_id": parent or self.channel}
        thread |= {"owner_id": self.writer, "message_count": 0, "member_count": 1, "thread_metadata": metadata}
        self.channels[thread["id"]] = thread
        self.dispatch("THREAD_CREATE", thread)
        return thread["id"]

    def close_thread(self, id_, **state):
        """With archived or locked."""
        self.channels[id_]["thread_metadata"] |= state

    def send_guild(self):
        self.dispatch("GUILD_CREATE", self.guild_data())

    def dispatch(self, event, data):
        self.run(self.broadcast(event, data))

    async def broadcast(self, event, data):
        self._events.append(packet := {"op": 0, "t": event, "d": dict(data), "s": self.number()})
        for socket in list(self.sockets):
            if not socket.closed:
                await socket.send_json(packet)

    def disconnect(self, code=4000):
        for socket in list(self.sockets):
            self.run(socket.close(code=code))

    def refusal(self, request):
        tokenless = request.path.startswith(("/gateway", "/api/v10/interactions", "/api/v10/webhooks"))
        return None if tokenless or request.headers.get("Authorization") == f"Bot {self.token}" else self.failure(401)

    def failure(self, status, code=0):
        body = {"message": "Failed", "code": code, "retry_after": 0.05, "global": False}
        return web.json_response(body, status=status, headers={"Via": "1.1 google"})

    @route("GET", "/api/v10/users/@me")
    async def me(self, request):
        return user(self.bot, bot=True)

    @route("GET", "/api/v10/oauth2/applications/@me")
    async def application_info(self, request):
        about = {"id": self.application, "name": "nativelike", "description": "", "icon": None, "verify_key": ""}
        about |= {"bot_public": self.public, "bot_require_code_grant": False, "owner": user(self.writer)}
        return about | {"flags": self.content_allowed << 19, "interactions_endpoint_url": self.endpoint}

    @route("PUT", "/api/v10/applications/{application}/commands")
    async def accept_commands(self, request):
        return []

    @route("GET", "/api/v10/applications/{application}/guilds/{guild}/commands")
    async def guild_commands(self, request):
        return [] if self.commands_allowed and request.match_info["guild"] == self.guild else self.failure(403, 50001)

    @route("GET", "/api/v10/guilds/{guild}")
    async def get_guild(self, request):
        guild = {k: v for k, v in self.guild_data().items() if k not in ("channels", "threads", "members")}
        return guild | {"approximate_member_count": self.members}

    @route("GET", "/api/v10/guilds/{guild}/members/{member}")
    async def get_member(self, request):
        return self.guild_data()["members"][0]

    @route("GET", "/api/v10/gateway/bot")
    async def gateway_address(self, request):
        return {"url": self._gateway_url(), "shards": 1, "session_start_limit": {}}

    @route("GET", "/api/v10/channels/{channel}")
    async def get_channel(self, request):
        return self.channels.get(request.match_info["channel"]) or self.failure(404)

    @route("GET", "/api/v10/channels/{channel}/messages")
    async def history(self, request):
        channel, data = request.match_info["channel"], request["data"]
        if channel not in self.channels:
            return self.failure(404)
        after, before, limit = int(data.get("after", 0)), int(data.get("before", 1 << 64)), int(data.get("limit", 50))
        found = [m for m in list(self.messages.values()) if m["channel_id"] == channel]
        found = sorted((m for m in found if after < int(m["id"]) < before), key=lambda m: int(m["id"]))
        return (found[:limit] if "after" in data else found[-limit:])[::-1]

    @route("GET", "/api/v10/channels/{channel}/messages/{message}")
    async def get_message(self, request):
        return self.messages.get(request.match_info["message"]) or self.failure(404)

    @route("GET", "/gateway")
    async def gateway(self, request):
        socket = web.WebSocketResponse(timeout=1)
        await socket.prepare(request)
        await socket.send_json({"op": 10, "d": {"heartbeat_interval": 41250}})
        try:
            async for frame in socket:
                packet = frame.json() if frame.type is WSMsgType.TEXT else {"op": None}
                if packet["op"] == 1:
                    await socket.send_json({"op": 11})
                elif packet["op"] == 2:
                    await self._identify(socket, packet["d"])
                elif packet["op"] == 6:
                    for missed in [event for event in self._events if event["s"] > packet["d"]["seq"]]:
                        await socket.send_json(missed)
                    await socket.send_json({"op": 0, "t": "RESUMED", "d": {}, "s": self.number()})
                    self.sockets.append(socket)
        finally:
            self.sockets = [other for other in self.sockets if other is not socket]
        return socket

    def guild_data(self):
        channels = list(self.channels.values())
        everyone = {"id": self.guild, "name": "@everyone", "permissions": "274877975552", "position": 0}
        guild = {"id": self.guild, "name": "A server", "owner_id": "1", "roles": [everyone], "unavailable": False}
        guild |= {"member_count": 2, "members": [{"user": user(self.bot, bot=True), "roles": [], "flags": 0}]}
        threads = [channel for channel in channels if channel["type"] == 11]
        return guild | {"channels": [channel for channel in channels if channel not in threads], "threads": threads}

    async def _identify(self, socket, data):
        self.identified.append(data)
        if data["intents"] & MESSAGE_CONTENT and not self.content_allowed:
            await socket.close(code=4014)
            return
        ready = {"user": user(self.bot, bot=True), "session_id": "session", "resume_gateway_url": self._gateway_url()}
        ready["guilds"] = [{"id": self.guild, "unavailable": True}]
        for event, body in (("READY", ready), ("GUILD_CREATE", self.guild_data()))[: 1 if self.guild_late else 2]:
            await socket.send_json({"op": 0, "t": event, "d": body, "s": self.number()})
        self.sockets.append(socket)

    def _gateway_url(self):
        return f"{self.url.replace('http', 'ws')}/gateway"


@pytest.fixture
def discord_server():
    with DiscordServer() as server:
        yield server
