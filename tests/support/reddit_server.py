"""Reddit's API on loopback: tokens, listings, their depth and cursors, and the rate-limit headers."""

import base64
import hashlib
import re
import time

import pytest
from aiohttp import web

from tests.support.loopback import LoopbackServer, route

SCOPES = {
    "/api/v1/me": "identity",
    "/user/.*": "history",
    "/api/comment/": "submit",
    "/api/(editusertext|del)/": "edit",
    "/api/compose/|/message/.*": "privatemessages",
    "/api/info/?|/r/.*": "read",
}


class RedditServer(LoopbackServer):
    username = "glossary_helper"
    depth = 1000

    def __init__(self):
        super().__init__()
        self.things = {}
        """Comments and posts by fullname, in the order made."""
        self.hidden = set()
        """Fullnames that listings leave out: deleted, removed, or held by the spam filter."""
        self.private, self.moderated = set(), set()
        self.banned = set()
        """Subreddits that are not found alone, and that a listing of several leaves out."""
        self.scopes = {"*"}
        self.remaining, self.reset = 100_000, 1

    @property
    def settings(self):
        return {
            "reddit_client_id": "app",
            "reddit_client_secret": "app-secret",
            "reddit_username": self.username,
            "reddit_password": "account-password",
            "reddit_api_url": self.url,
            "reddit_login_url": self.url,
            "reddit_poll_seconds": 0.05,
            "reddit_recheck_seconds": 0.05,
        }

    def post(self, title="A post", selftext="", subreddit="casual", **fields):
        """Like `comment`, returns the fullname."""
        return self._add("t3", subreddit, {"title": title, "selftext": selftext, "link_flair_text": None} | fields)

    def comment(self, body, parent=None, subreddit="casual", **fields):
        above = self.things.get(parent, {})
        parent = parent or "t3_old"
        place = {"body": body, "parent_id": parent, "link_id": above.get("link_id", parent), "replies": ""}
        return self._add("t1", above.get("subreddit", subreddit), place | fields)

    def edit(self, name, text, *, marked=True):
        """Reddit does not mark an edit made within three minutes."""
        self.things[name] |= {self._text_field(name): text} | ({"edited": time.time()} if marked else {})

    def delete(self, name):
        self.things[name] |= {self._text_field(name): "[deleted]", "author": "[deleted]"}
        self.hidden.add(name)

    def remove(self, name):
        """By a moderator, as other moderators see it: the text is still there."""
        self.things[name] |= {"removed": True, "banned_by": "a_moderator"}
        self.hidden.add(name)

    def approve(self, name):
        self.things[name] |= {"removed": False, "banned_by": None}
        self.hidden.discard(name)

    def listing(self, things, after=None):
        children = [{"kind": thing["name"][:2], "data": thing} for thing in things]
        return {"kind": "Listing", "data": {"children": children, "after": after, "before": None}}

    def refusal(self, request):
        if request.path != "/api/v1/access_token" and request.headers.get("Authorization") != "bearer access":
            return self.failure(401)
        needed = {scope for path, scope in SCOPES.items() if re.fullmatch(path, request.path)}
        if "*" not in self.scopes and needed - self.scopes:
            challenge = {"www-authenticate": 'Bearer realm="reddit", error="insufficient_scope"'}
            return web.json_response({"error": 403}, status=403, headers=challenge)
        return None

    def headers(self):
        self.remaining = max(0, self.remaining - 1)
        limits = {"remaining": self.remaining, "used": len(self.calls), "reset": self.reset}
        return {f"x-ratelimit-{name}": str(value) for name, value in limits.items()}

    @route("POST", "/api/v1/access_token")
    async def token(self, request):
        if request.headers.get("Authorization") != f"Basic {base64.b64encode(b'app:app-secret').decode()}":
            return self.failure(401)
        if request["data"].get("password", "account-password") != "account-password":
            return {"error": "invalid_grant"}
        return {"access_token": "access", "expires_in": 86400, "scope": " ".join(self.scopes), "token_type": "bearer"}

    @route("GET", "/api/v1/me")
    async def me(self, request):
        return {"name": self.username, "id": "me"}

    @route("GET", "/api/info")
    @route("GET", "/api/info/")
    async def info(self, request):
        names = request["data"]["id"].split(",")[:100]
        return self.listing([self.things[name] for name in names if name in self.things])

    @route("GET", "/r/{subreddits}/comments")
    @route("GET", "/r/{subreddits}/comments/")
    async def comments(self, request):
        return self._page(request, self._newest(request, "t1"))

    @route("GET", "/r/{subreddits}/new")
    async def posts(self, request):
        return self._page(request, self._newest(request, "t3"))

    @route("GET", "/r/{subreddits}/about/edited")
    async def edited(self, request):
        if not self.moderated or not self._subreddits(request) <= self.moderated:
            return self.failure(403)
        things = [thing for thing in self._newest(request, "t") if thing["edited"]]
        return self._page(request, sorted(things, key=lambda thing: -thing["edited"]))

    def _subreddits(self, request):
        names = request.match_info["subreddits"].lower()
        return self.moderated if names == "mod" else set(names.split("+"))

    def _newest(self, request, kind):
        subreddits = self._subreddits(request)
        if subreddits & self.private:
            raise web.HTTPForbidden
        if not (subreddits := subreddits - self.banned):
            raise web.HTTPNotFound
        things = reversed(list(self.things.values()))
        return [t for t in things if t["name"].startswith(kind) and t["subreddit"].lower() in subreddits]

    def _page(self, request, things):
        data, things = request["data"], [t for t in things if t["name"] not in self.hidden][: self.depth]
        names, limit = [thing["name"] for thing in things], min(100, int(data.get("limit", 25)))
        if (cursor := data.get("after") or data.get("before")) and cursor not in names:
            return self.listing([])
        if "before" in data:
            return self.listing(things[: names.index(cursor)][-limit:])
        rest = things[names.index(cursor) + 1 :] if cursor else things
        return self.listing(rest[:limit], rest[limit - 1]["name"] if len(rest) > limit else None)

    def _add(self, kind, subreddit, fields):
        # Hashed, so that nothing can depend on the order of ids.
        id_ = hashlib.md5(str(self.number()).encode()).hexdigest()[:9]
        thing = {"id": id_, "name": f"{kind}_{id_}", "subreddit": subreddit, "author": "a_writer", "edited": False}
        thing |= {"created_utc": time.time(), "permalink": f"/r/{subreddit}/comments/{id_}/", "locked": False}
        self.things[thing["name"]] = thing | fields
        return thing["name"]

    def _text_field(self, name):
        return "body" if name.startswith("t1") else "selftext"


@pytest.fixture
def reddit_server():
    with RedditServer() as server:
        yield server
