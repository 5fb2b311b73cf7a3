"""The exports of chat services. A message gets the id and the community that it has when it is read live."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

from nativelike.model.results import Markup

Message = Mapping[str, Any]
Convert = Callable[[Message], dict[str, Any] | None]
"""To a record with our own fields, or None for what nobody wrote: a join, a pin, a picture with no words."""

SLACK_WRITTEN = (None, "bot_message", "file_share", "me_message", "thread_broadcast")
_SLACK_TS = re.compile(r"\d+\.\d+")
_DISCORD_COLUMNS = {"authorid", "date", "content", "attachments"}
_DISCORD_NOTICES = """RecipientAdd RecipientRemove Call ChannelNameChange ChannelIconChange ChannelPinnedMessage
GuildMemberJoin ThreadCreated PollResult""".split()
_TELEGRAM_HIDDEN = ("code", "pre", "spoiler", "blockquote")
_TELEGRAM_MASK = "░"


@dataclass(frozen=True)
class SlackPlace:
    """A day's file does not say where it is from."""

    channel: str
    team: str | None = None


def converter(about: Message, item: Any, slack: Callable[[], SlackPlace]) -> Convert | None:
    """For an item of a JSON list, if it is an export's. `about` is the object that holds the list."""
    if not isinstance(item, dict):
        return None
    if isinstance(about.get("guild"), dict) and isinstance(about.get("channel"), dict) and "content" in item:
        return partial(_discord, about["guild"], about["channel"])
    if _SLACK_TS.fullmatch(str(item.get("ts"))) and "type" in item and "id" not in item:
        return partial(_slack, slack())
    if {"id", "type"} <= about.keys() and {"id", "type", "date"} <= item.keys():
        return partial(_telegram, about)
    return None


def table_converter(columns: list[str], name: str) -> Convert | None:
    """DiscordChatExporter's CSV has no ids, but its file's name ends with the channel's."""
    names = {re.sub(r"[ _-]", "", column): column for column in columns}
    if not _DISCORD_COLUMNS.issubset(names):
        return None
    channel = re.search(r"\[(\d+)\][^/]*$", name)

    def convert(row: Message) -> dict[str, Any] | None:
        record = {"text": row.get("content"), "author": row.get(names["authorid"]), "created": row.get("date")}
        return record | {"channel": channel and channel[1], "markup": Markup.DISCORD} if record["text"] else None

    return convert


def _discord(guild: Message, channel: Message, message: Message) -> dict[str, Any] | None:
    if message.get("type") in _DISCORD_NOTICES or not message["content"]:
        return None
    author, id_, in_thread = _object(message, "author"), message.get("id"), "Thread" in str(channel.get("type"))
    return {
        "id": id_ and f"discord:{id_}",
        "text": message["content"],
        "community": f"discord:{guild.get('id')}",
        "markup": Markup.DISCORD,
        # The exporter calls a thread's channel its category.
        "channel": channel.get("categoryId" if in_thread else "id"),
        "thread": channel.get("id") if in_thread else None,
        "parent": _object(message, "reference").get("messageId"),
        "link": id_ and f"https://discord.com/channels/{guild.get('id')}/{channel.get('id')}/{id_}",
        "author": author.get("id"),
        "is_bot": author.get("isBot"),
        "created": message.get("timestamp"),
        "version": message.get("timestampEdited"),
    }


def _slack(place: SlackPlace, message: Message) -> dict[str, Any] | None:
    if message.get("subtype") not in SLACK_WRITTEN or not message.get("text"):
        return None
    team = place.team or message.get("team")
    thread = None if message.get("thread_ts") == message["ts"] else message.get("thread_ts")
    return {
        "id": f"slack:{place.channel}:{message['ts']}",
        "text": message["text"],
        "community": team and f"slack:{team}",
        "markup": Markup.SLACK,
        "channel": place.channel,
        "thread": thread,
        "parent": thread,
        "author": message.get("user"),
        "is_bot": "bot_id" in message,
        "created": message["ts"],
        "version": _object(message, "edited").get("ts"),
    }


def _telegram(chat: Message, message: Message) -> dict[str, Any] | None:
    text = message.get("text")
    if message["type"] == "service" or not text:
        return None
    return {
        "id": f"telegram:{chat['id']}:{message['id']}",
        "text": "".join(map(_telegram_run, text)) if isinstance(text, list) else text,
        "community": f"telegram:{chat['id']}",
        "markup": Markup.PLAIN,
        "channel": chat["id"],
        "parent": message.get("reply_to_message_id"),
        "author": message.get("from_id"),
        "is_bot": "via_bot" in message,
        "created": message.get("date_unixtime") or message["date"],
        "version": message.get("edited_unixtime") or message.get("edited"),
    }


def _telegram_run(run: Any) -> str:
    """Plain text has no way to mark a spoiler, a quote or code, so these are masked, which moves no offset."""
    if not isinstance(run, dict):
        return str(run)
    text = str(run.get("text", ""))
    return re.sub(r"\S", _TELEGRAM_MASK, text) if run.get("type") in _TELEGRAM_HIDDEN else text


def _object(message: Message, key: str) -> Message:
    return found if isinstance(found := message.get(key), dict) else {}
