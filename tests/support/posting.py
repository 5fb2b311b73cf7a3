"""The loopback servers, extended with what the bot needs: posting, editing, deleting, modmail and interactions.

Each has the same small face for tests: `write`, `rewrite`, `erase`, `created` and `showing`.
"""

import time
from dataclasses import dataclass, replace

import pytest
from aiohttp import web

from nativelike.model.results import Markup
from nativelike.stream.records import Comment
from tests.support.discord_server import DiscordServer, user
from tests.support.loopback import route
from tests.support.reddit_server import RedditServer
from tests.support.slack_server import SlackServer


@dataclass
class Posted:
    """Something that the bot created. It stays on the list after it is deleted."""

    id: str
    community: str
    place: str
    """The thing replied to, the thread or the channel."""
    texts: list
    """Every version."""
    time: float
    deleted: bool = False

    @property
    def text(self):
        return self.texts[-1]


class Posting:
    def __init__(self):
        super().__init__()
        self.created = []

    @property
    def showing(self):
        return [posted for posted in list(self.created) if not posted.deleted]

    def record(self, id_, community, place, text):
        self.created.append(Posted(id_, community, place, [text], time.time()))

    def posted(self, id_):
        return next(posted for posted in self.created if posted.id == id_)


class PostingReddit(Posting, RedditServer):
    platform, community, send_path = "reddit", "casual", "/api/comment"

    def __init__(self):
        super().__init__()
        self.modmail, self.filtered, self.banned_from, self.errors = [], set(), set(), []
        self._threads = {}

    def thread(self, name, title="A post", **fields):
        if name not in self._threads:
            self._threads[name] = self.post(title, **fields)
        return self._threads[name]

    def write(self, text, thread="first", parent=None, **fields):
        from nativelike.stream.platforms.reddit.things import Summons, to_comment

        name = self.comment(text, parent.id.removeprefix("reddit:") if parent else self.thread(thread), **fields)
        return replace(to_comment(self.things[name]), summons=Summons(self.username, ["!explain"])(text))

    def rewrite(self, comment, text):
        self.edit(comment.id.removeprefix("reddit:"), text)
        return replace(comment, text=text, version=time.time())

    def erase(self, comment):
        self.delete(comment.id.removeprefix("reddit:"))
        return Comment(comment.id, deleted=True)

    def hide(self, posted):
        self.filtered.add(posted.id)

    def refusal(self, request):
        stranger = request.headers.get("Authorization") == "bearer stranger" and request.method == "GET"
        return None if stranger else super().refusal(request)

    async def token(self, request):
        answer = await super().token(request)
        is_app = isinstance(answer, dict) and request["data"]["grant_type"] == "client_credentials"
        return answer | {"access_token": "stranger"} if is_app else answer

    async def info(self, request):
        listing = await super().info(request)
        if request.headers["Authorization"] == "bearer stranger":
            for child in listing["data"]["children"]:
                if child["data"]["name"] in self.filtered:
                    child["data"] = child["data"] | {"body": "[removed]", "author": "[deleted]"}
        return listing

    @route("GET", "/r/{subreddit}/about/")
    async def about(self, request):
        return {"kind": "t5", "data": {"user_is_banned": request.match_info["subreddit"] in self.banned_from}}

    @route("GET", "/user/{name}/comments/")
    async def own_comments(self, request):
        return self._page(request, [self.things[posted.id] for posted in reversed(self.created)])

    @route("GET", "/message/sent/")
    async def sent(self, request):
        return self._page(request, self.modmail[::-1])

    @route("POST", "/api/compose/")
    async def compose(self, request):
        data = request["data"]
        message = {"name": f"t4_{self.number()}", "created_utc": time.time(), "body": data["text"]}
        self.modmail.append(message | {"dest": data["to"], "subject": data["subject"]})
        return {"json": {"errors": []}}

    @route("POST", "/api/comment/")
    async def reply(self, request):
        target, text = request["data"]["thing_id"], request["data"]["text"]
        if (subreddit := self.things[target]["subreddit"].lower()) in self.banned_from or self.things[target]["locked"]:
            return self.failure(403)
        if self.errors:
            return {"json": self.errors.pop(0)}
        assert len(text) <= 10_000
        name = self.comment(text, target, author=self.username)
        self.record(name, subreddit, target, text)
        return {"json": {"errors": [], "data": {"things": [{"kind": "t1", "data": self.things[name]}]}}}

    @route("POST", "/api/editusertext/")
    async def edit_own(self, request):
        name, text = request["data"]["thing_id"], request["data"]["text"]
        if self.things.get(self.things[name]["link_id"], {}).get("archived"):
            return {"json": {"errors": [["TOO_OLD", "Das ist zu alt.", "parent"]]}}
        self.posted(name).texts.append(text)
        self.edit(name, text)
        return {"json": {"errors": []}}

    @route("POST", "/api/del/")
    async def delete_own(self, request):
        self.posted(request["data"]["id"]).deleted = True
        self.delete(request["data"]["id"])
        return {}

    def failure(self, status):
        return web.json_response({"error": status}, status=status, headers={"Retry-After": "0"})


class PostingDiscord(Posting, DiscordServer):
    """It ignores `enforce_nonce`, so that the bot's own care is what gets tested."""

    platform, community, send_path = "discord", f"discord:{DiscordServer.guild}", "POST /api/v10/channels"
    moderator_role, locale = "100000000000000700", "en-GB"

    def __init__(self):
        super().__init__()
        self.commands, self.deferred, self.answers, self._threads = [], {}, {}, {}

    def thread(self, name, title="A thread"):
        if name not in self._threads:
            self._threads[name] = self.start_thread()
            self.channels[self._threads[name]]["name"] = title
        return self._threads[name]

    def write(self, text, thread="first", author=DiscordServer.writer):
        thread = thread and self.thread(thread)
        id_ = self.say(text, thread, user(author))
        place = {"channel": self.channel, "thread": thread, "author": author, "created": time.time()}
        return Comment(f"discord:{id_}", text, self.community, "discord", Markup.DISCORD, **place)

    def rewrite(self, comment, text):
        self.edit(comment.id.removeprefix("discord:"), text)
        return replace(comment, text=text, version=time.time())

    def erase(self, comment):
        self.delete(comment.id.removeprefix("discord:"))
        return Comment(comment.id, deleted=True)

    def hide(self, posted):
        self.delete(posted.id)

    def interact(self, name, options=(), *, message=None, permissions=0, roles=(), guild=None, kind=2, button=None):
        """Gives a command, and returns the key of its entries in `deferred` and `answers`."""
        id_, data = self.snowflake(), {"id": "1", "name": name, "type": 1, "options": list(options)}
        if message is not None:
            target = self.new_message(message)
            data |= {"type": 3, "target_id": target["id"], "resolved": {"messages": {target["id"]: target}}}
        member = {"user": user(self.writer), "roles": list(roles), "flags": 0, "permissions": str(permissions)}
        event = {"id": id_, "application_id": self.application, "type": 2, "token": id_, "version": 1, "data": data}
        event |= {"guild_id": self.guild, "channel": self.channels[self.channel], "channel_id": self.channel}
        event |= {"type": kind, "locale": self.locale}
        if button:
            event |= {"type": 3, "data": {"custom_id": button, "component_type": 2}, "message": self.new_message("")}
        if guild:
            event |= {"guild_id": guild, "channel": self.new_channel("9") | {"guild_id": guild}, "channel_id": "9"}
        self.dispatch("INTERACTION_CREATE", event | {"member": member, "attachment_size_limit": 1})
        return id_

    def guild_data(self):
        guild = super().guild_data()
        return guild | {"roles": [*guild["roles"], guild["roles"][0] | {"id": self.moderator_role, "name": "mods"}]}

    def _state(self, channel):
        return self.channels.get(channel, {}).get("thread_metadata", {})

    def fault_for(self, call):
        return super().fault_for(replace(call, path=f"{call.method} {call.path}"))

    @route("PUT", "/api/v10/applications/{application}/commands")
    async def register(self, request):
        self.commands = request["data"]
        return [{"id": "1", "application_id": self.application, "description": ""} | c for c in self.commands]

    @route("POST", "/api/v10/interactions/{id}/{token}/callback")
    async def callback(self, request):
        if (id_ := request.match_info["id"]) in self.deferred:
            return web.json_response({"message": "Already acknowledged", "code": 40060}, status=400)
        self.deferred[id_] = request["data"]
        return {"interaction": {"id": id_, "type": 2}}

    @route("POST", "/api/v10/webhooks/{application}/{token}")
    @route("PATCH", "/api/v10/webhooks/{application}/{token}/messages/@original")
    async def answer(self, request):
        rows = [row["components"] for row in request["data"].get("components", ())]
        ids = [button["custom_id"] for row in rows for button in row if len(button["label"]) <= 80]
        assert len(request["data"]["content"]) <= 2000 and len(rows) <= 5 and len({*ids}) == sum(map(len, rows))
        self.answers.setdefault(request.match_info["token"], []).append(request["data"])
        return self.messages.pop(self.new_message(request["data"]["content"])["id"])

    @route("POST", "/api/v10/channels/{channel}/messages")
    async def create(self, request):
        channel, text = request.match_info["channel"], request["data"]["content"]
        assert len(text) <= 2000 and request["data"]["allowed_mentions"] == {"parse": []}
        if (state := self._state(channel)).get("locked"):
            return self.failure(403, 160005)
        state["archived"] = False
        message = self.new_message(text, channel, user(self.bot, bot=True))
        self.record(message["id"], self.community, channel, text)
        await self.broadcast("MESSAGE_CREATE", message)
        return message

    @route("PATCH", "/api/v10/channels/{channel}/messages/{message}")
    async def edit_own(self, request):
        if (id_ := request.match_info["message"]) not in self.messages:
            return self.failure(404)
        if (state := self._state(request.match_info["channel"])).get("locked") or state.get("archived"):
            return self.failure(403, 160005) if state.get("locked") else self.failure(400, 50083)
        assert request["data"]["allowed_mentions"] == {"parse": []}
        self.messages[id_]["content"] = request["data"]["content"]
        self.posted(id_).texts.append(request["data"]["content"])
        return self.messages[id_]

    @route("DELETE", "/api/v10/channels/{channel}/messages/{message}")
    async def delete_own(self, request):
        if self._state(request.match_info["channel"]).get("locked"):
            return self.failure(403, 160005)
        if self.messages.pop(request.match_info["message"], None) is None:
            return self.failure(404)
        self.posted(request.match_info["message"]).deleted = True
        return web.Response(status=204, content_type="text/plain")


class PostingSlack(Posting, SlackServer):
    platform, community, send_path = "slack", f"slack:{SlackServer.team}", "chat.postMessage"
    admin, outside_admin, locale = "UADMIN", "UOUTSIDE", "en-GB"

    def __init__(self):
        super().__init__()
        self.responses, self.ephemeral, self._threads = {}, [], {}

    def thread(self, name, title="A thread"):
        if name not in self._threads:
            self._threads[name] = self.say(title)
        return self._threads[name]

    def write(self, text, thread="first", author=SlackServer.writer):
        thread = thread and self.thread(thread)
        ts = self.say(text, user=author, **{"thread_ts": thread} if thread else {})
        place = {"channel": self.channel, "thread": thread, "author": author, "created": float(ts)}
        return Comment(f"slack:{self.channel}:{ts}", text, self.community, "slack", Markup.SLACK, **place)

    def rewrite(self, comment, text):
        self.edit(comment.id.rpartition(":")[2], text)
        return replace(comment, text=text, version=time.time())

    def erase(self, comment):
        self.delete(comment.id.rpartition(":")[2])
        return Comment(comment.id, deleted=True)

    def hide(self, posted):
        self.delete(posted.id)

    def interact(self, command, text, by=SlackServer.writer):
        """Returns a function that gives the private answer, by whichever way it comes, or None until it does."""
        key = str(self.number())
        url = {"response_url": f"{self.url}/respond/{key}"}
        where = {"team": {"id": self.team}, "user": {"id": by}, "channel": {"id": self.channel}}
        if command == "click":
            envelope = self.send("interactive", {"type": "block_actions", "actions": [{"value": text}]} | where | url)
        elif command == "explain":
            action = {"type": "message_action", "callback_id": "explain", "message": {"text": text, "ts": "1.0"}}
            envelope = self.send("interactive", action | where | url)
        else:
            where = {"team_id": self.team, "user_id": by, "channel_id": self.channel}
            envelope = self.send("slash_commands", {"command": command, "text": text} | where | url)
        return lambda: self.acknowledged.get(envelope) or self.responses.get(key)

    def mention(self, text, thread=None, by=SlackServer.writer, team=SlackServer.team):
        """Slack announces it twice, to an app that has both events."""
        fields = {"user": by, "team": team} | ({"thread_ts": thread} if thread else {})
        ts = self.say(text.replace("@bot", f"<@{self.bot}>"), **fields)
        self.event(self.messages[self.channel][ts] | {"type": "app_mention"})
        return ts

    @route("POST", "/api/chat.postEphemeral")
    async def whisper(self, request):
        self.ephemeral.append(request["data"])
        return {"ok": True, "message_ts": self.ts()}

    @route("POST", "/respond/{key}")
    async def respond(self, request):
        assert len(self.calls_to(request.path)) <= 5
        self.responses[request.match_info["key"]] = request["data"]
        return {"ok": True}

    @route("*", "/api/users.info")
    async def member(self, request):
        id_ = request["data"]["user"]
        team = "T999" if id_ == self.outside_admin else self.team
        member = {"id": id_, "team_id": team, "is_admin": id_ in (self.admin, self.outside_admin)}
        return {"ok": True, "user": member | ({"locale": self.locale} if "include_locale" in request["data"] else {})}

    @route("*", "/api/conversations.replies")
    async def replies(self, request):
        data = request["data"]
        messages = list(self.messages[data["channel"]].values())
        oldest, latest = float(data.get("oldest", 0)), float(data.get("latest", "inf"))
        found = [m for m in messages if m.get("thread_ts") == data["ts"] and oldest <= float(m["ts"]) <= latest]
        found = [m for m in messages if m["ts"] == data["ts"]] + found
        return {"ok": True, "messages": found} if found else {"ok": False, "error": "thread_not_found"}

    @route("POST", "/api/chat.postMessage")
    async def create(self, request):
        data = request["data"]
        assert len(data["text"]) <= 3000 and data["mrkdwn"] is False
        thread = {"thread_ts": data["thread_ts"]} if data.get("thread_ts") else {}
        message = self.new_message(data["text"], data["channel"], user=self.bot, bot_id="BBOT", **thread)
        self.record(message["ts"], self.community, data.get("thread_ts") or data["channel"], data["text"])
        return {"ok": True, "ts": message["ts"]}

    @route("POST", "/api/chat.update")
    async def edit_own(self, request):
        data = request["data"]
        if data["ts"] not in self.messages[data["channel"]]:
            return {"ok": False, "error": "message_not_found"}
        self.messages[data["channel"]][data["ts"]]["text"] = data["text"]
        self.posted(data["ts"]).texts.append(data["text"])
        return {"ok": True}

    @route("POST", "/api/chat.delete")
    async def delete_own(self, request):
        if self.messages[request["data"]["channel"]].pop(request["data"]["ts"], None) is None:
            return {"ok": False, "error": "message_not_found"}
        self.posted(request["data"]["ts"]).deleted = True
        return {"ok": True}


SITES = {"reddit": PostingReddit, "discord": PostingDiscord, "slack": PostingSlack}


@pytest.fixture(params=[*SITES, "matrix"])
def site(request):
    """Each platform in turn. `only(...)`, in tests.support.bots, narrows it."""
    if request.param == "matrix":
        yield request.getfixturevalue("matrix")
        return
    with SITES[request.param]() as server:
        yield server
