"""A real Synapse on loopback, and its users."""

import hmac
import json
import os
import secrets
import subprocess
from contextlib import closing
from pathlib import Path
from urllib.parse import quote

import httpx
import pytest

from tests.support.services import free_port, http_get, require, wait_for

PROGRAM = Path(__file__).parents[2] / "build" / "synapse" / "bin" / "synapse_homeserver"
PASSWORD = "a password"
_FREELY = {"per_second": 10_000, "burst_count": 10_000}
_CONFIG = {
    "server_name": "example.test",
    "report_stats": False,
    "database": {"name": "sqlite3", "args": {"database": ":memory:"}},
    "signing_key": "ed25519 a_test " + "A" * 43,
    "trusted_key_servers": [],
    "federation_domain_whitelist": [],
    "send_federation": False,
    "enable_media_repo": False,
    "enable_search": False,
    "update_user_directory_from_worker": "nobody",
    "presence": {"enabled": False},
    "push": {"enabled": False},
    "stats": {"enabled": False},
    "enable_registration": True,
    "enable_registration_without_verification": True,
    "bcrypt_rounds": 4,
    "macaroon_secret_key": "a secret",
    "registration_shared_secret": "another secret",
    **dict.fromkeys(("rc_message", "rc_registration", "rc_room_creation", "rc_joins_per_room"), _FREELY),
    "rc_login": dict.fromkeys(("address", "account", "failed_attempts"), _FREELY),
    "rc_joins": dict.fromkeys(("local", "remote"), _FREELY),
    "rc_invites": dict.fromkeys(("per_room", "per_user", "per_issuer"), _FREELY),
}


class Synapse:
    def __init__(self, folder):
        program, port = require(str(PROGRAM)), free_port()
        listener = {"port": port, "bind_addresses": ["127.0.0.1"], "type": "http", "resources": [{"names": ["client"]}]}
        (folder / "log.json").write_text('{"version": 1, "root": {"level": "ERROR"}}')
        config = _CONFIG | {"listeners": [listener], "log_config": str(folder / "log.json")}
        (folder / "synapse.json").write_text(json.dumps(config))
        self.url, self._log = f"http://127.0.0.1:{port}", folder / "synapse.log"
        # It is installed without bytecode, and compiles only what it imports, once.
        command, variables = [program, "-c", "synapse.json"], os.environ | {"PYTHONDONTWRITEBYTECODE": ""}
        with self._log.open("w") as log:
            self._process = subprocess.Popen(command, cwd=folder, env=variables, stdout=log, stderr=log)
        self.http = httpx.Client(base_url=self.url, trust_env=False, timeout=120)
        try:
            wait_for(lambda: self._process.poll() is not None or http_get(port, "/health")[0] == 200, 300)
            assert self._process.poll() is None, self._log.read_text()
        except BaseException:
            self.close()
            raise

    def close(self):
        self.http.close()
        self._process.kill()
        self._process.wait()

    def user(self, name):
        account = {
            "username": f"{name}-{secrets.token_hex(4)}",
            "password": PASSWORD,
            "auth": {"type": "m.login.dummy"},
        }
        return User(self, self.http.post("/_matrix/client/v3/register", json=account).json())

    def limit(self, user, per_second, burst):
        """Holds one user to a rate of messages, as an administrator can."""
        path = "/_synapse/admin/v1/register"
        parts = self.http.get(path).json()["nonce"], f"admin-{secrets.token_hex(4)}", PASSWORD, "admin"
        mac = hmac.new(_CONFIG["registration_shared_secret"].encode(), "\0".join(parts).encode(), "sha1").hexdigest()
        account = dict(zip(("nonce", "username", "password"), parts, strict=False)) | {"admin": True, "mac": mac}
        self.http.post(
            f"/_synapse/admin/v1/users/{user.id}/override_ratelimit",
            json={"messages_per_second": per_second, "burst_count": burst},
            headers={"Authorization": f"Bearer {self.http.post(path, json=account).json()['access_token']}"},
        ).raise_for_status()


class User:
    def __init__(self, synapse, session):
        self._http, self.id, self.token = synapse.http, session["user_id"], session["access_token"]

    def call(self, method, *path, query=None, **content):
        url = "/_matrix/client/v3/" + "/".join(quote(part, safe="") for part in path)
        body, headers = None if method == "GET" else content, {"Authorization": f"Bearer {self.token}"}
        answer = self._http.request(method, url, params=query, json=body, headers=headers)
        assert answer.is_success, answer.text
        return answer.json()

    def sign_in(self):
        """The token of a new device."""
        who = {"type": "m.id.user", "user": self.id}
        return self.call("POST", "login", type="m.login.password", identifier=who, password=PASSWORD)["access_token"]

    def create(self, *members, **options):
        """A public room, unless `preset` says otherwise."""
        room = self.call("POST", "createRoom", **{"preset": "public_chat"} | options)["room_id"]
        for member in members:
            member.join(room)
        return room

    def join(self, room):
        self.call("POST", "join", room)

    def invite(self, room, user):
        self.call("POST", "rooms", room, "invite", user_id=user.id)

    def send(self, room, content, kind="m.room.message"):
        return self.call("PUT", "rooms", room, "send", kind, secrets.token_hex(8), **content)["event_id"]

    def say(self, room, text, html=None, thread=None, reply=None):
        relation = {"m.in_reply_to": {"event_id": reply or thread}} if reply or thread else {}
        relation |= {"rel_type": "m.thread", "event_id": thread, "is_falling_back": not reply} if thread else {}
        return self.send(room, _content(text, html) | ({"m.relates_to": relation} if relation else {}))

    def edit(self, room, event, text):
        relation = {"m.relates_to": {"rel_type": "m.replace", "event_id": event}}
        return self.send(room, _content(f"* {text}") | {"m.new_content": _content(text)} | relation)

    def react(self, room, event, key="❓"):
        relation = {"rel_type": "m.annotation", "event_id": event, "key": key}
        return self.send(room, {"m.relates_to": relation}, "m.reaction")

    def redact(self, room, event):
        self.call("PUT", "rooms", room, "redact", event, secrets.token_hex(8))

    def set_state(self, room, kind, **content):
        self.call("PUT", "rooms", room, "state", kind, "", **content)

    def set_power(self, room, user, level):
        levels = self.call("GET", "rooms", room, "state", "m.room.power_levels", "")
        self.set_state(room, "m.room.power_levels", **levels | {"users": levels["users"] | {user.id: level}})

    def rooms(self):
        return self.call("GET", "joined_rooms")["joined_rooms"]

    def invitations(self):
        """The content of each, by its room. The filter differs each time, as Synapse would answer from a cache."""
        wanted = json.dumps({"room": {"timeline": {"types": [secrets.token_hex(4)]}}})
        rooms = self.call("GET", "sync", query={"filter": wanted}).get("rooms", {}).get("invite", {})
        events = ((id_, event) for id_, room in rooms.items() for event in room["invite_state"]["events"])
        return {id_: event["content"] for id_, event in events if event["state_key"] == self.id}

    def messages(self, room, sender):
        """The content of each, oldest first. A redacted one's is empty."""
        wanted = json.dumps({"types": ["m.room.message"], "senders": [sender.id]})
        page = self.call("GET", "rooms", room, "messages", query={"dir": "b", "limit": 1000, "filter": wanted})
        return [event["content"] for event in reversed(page["chunk"])]


def _content(text, html=None):
    return {"msgtype": "m.text", "body": text} | (
        {"format": "org.matrix.custom.html", "formatted_body": html} if html else {}
    )


@pytest.fixture(scope="session")
def synapse(tmp_path_factory):
    with closing(Synapse(tmp_path_factory.mktemp("synapse"))) as server:
        yield server
