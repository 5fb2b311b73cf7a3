"""From Reddit's JSON for a comment or a post to a Comment."""

import re
import time
from collections.abc import Iterable, Mapping
from typing import Any

from nativelike.model.text.markup import to_prose
from nativelike.stream.platforms.reddit.client import comment_id
from nativelike.stream.records import Comment

_BOT_NAME = re.compile(r"AutoModerator|.*(?:[_-]bot|Bot|BOT)\d*|.*-ModTeam")
_BOT_FOOTER = re.compile(r"\bI(?:['’]m|\W{1,3}am)\W{1,3}a\W{1,3}bot\b", re.IGNORECASE)
_STAND_IN = "xsummonsx"


def to_comment(data: Mapping[str, Any]) -> Comment:
    """A post's text is its title, a blank line and its body. What a moderator removed may be approved again later,
    so that deletion has a version, and an author's has none.
    """
    name, author = data["name"], data.get("author")
    is_post = name.startswith("t3_")
    body = data["selftext" if is_post else "body"]
    place = {"id": comment_id(name), "community": data["subreddit"].lower(), "platform": "reddit"}
    created, ownerless, removal = (
        float(data["created_utc"]),
        author in (None, "[deleted]"),
        data.get("removed_by_category"),
    )
    if (body == "[deleted]" and ownerless) or removal in ("deleted", "author"):
        return Comment(**place, created=created, deleted=True)
    if (
        removal
        or data.get("removed")
        or data.get("banned_by")
        or (ownerless and body.lower().startswith(("[removed]", "[ removed by")))
    ):
        return Comment(**place, created=created, deleted=True, version=time.time())
    return Comment(
        **place,
        text=f"{data['title']}\n\n{body}".removesuffix("\n\n") if is_post else body,
        thread=name if is_post else data["link_id"],
        parent=None if is_post else data["parent_id"],
        link=f"https://www.reddit.com{data['permalink']}",
        author=None if ownerless else author,
        is_bot=bool(_BOT_NAME.fullmatch(author or "") or _BOT_FOOTER.search(body[-400:])),
        flair=data.get("link_flair_text") or None,
        created=created,
        version=float(data.get("edited") or 0),
    )


class Summons:
    """Finds a mention or a keyword in the writer's own words: not in a quote, code, a URL or a spoiler."""

    def __init__(self, username: str, keywords: Iterable[str]) -> None:
        # Reddit's editor puts a backslash before an underscore.
        mention = "/?u/" + re.escape(username).replace("_", r"\\?_")
        wanted = "|".join([mention, *(re.escape(keyword.strip()) for keyword in keywords if keyword.strip())])
        self._pattern = re.compile(rf"(?<![\w/>])(?:{wanted})(?![\w-]|\\_)", re.IGNORECASE)

    def __call__(self, text: str) -> bool:
        # Prose hides mentions, so a plain word takes their place.
        marked, count = self._pattern.subn(_STAND_IN, text.replace(_STAND_IN, ""))
        return count > 0 and _STAND_IN in to_prose(marked).text
