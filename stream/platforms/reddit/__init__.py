"""Subreddits, where readers summon the bot in public and moderators hear from it by modmail."""

import re
from functools import partial

from nativelike.model.results import Markup
from nativelike.stream.platforms.platform import Feeding as Feeding
from nativelike.stream.platforms.platform import Lazy, Platform, Posting, Reading
from nativelike.stream.platforms.platform import Option as Option
from nativelike.stream.platforms.reddit.settings import RedditSettings
from nativelike.stream.platforms.style import Style, backslashed, entities, unlinked

_lazy = partial(Lazy, __name__)
_THREAD = r"(?:/comments|/gallery|(?<![\w.])redd\.it)/(\w+)"

STYLE = Style(
    markup=Markup.REDDIT,
    limit=10_000,
    escape=lambda text: entities(backslashed(unlinked(text), "\\`*_[]#|^~")),
    footer="---\n{}",
    opt_out="Write `{keyword} optout` and I will leave your comments alone.",
)
PLATFORM = Platform(
    name="reddit",
    settings=RedditSettings,
    credentials=("reddit_client_id", "reddit_client_secret", "reddit_username"),
    check=_lazy("client:check"),
    reading=Reading(
        about="Read subreddits' comments and posts. Needs API credentials that Reddit has approved.",
        places="reddit_subreddits",
        source=_lazy("source:prepare"),
    ),
    posting=Posting[RedditSettings](
        style=STYLE,
        is_chat=False,
        can_post=lambda settings: settings.reddit_can_post,
        destination=_lazy("destination:RedditDestination"),
        setup=_lazy("setup:ask_questions"),
        place=lambda link: f"t3_{found[1]}" if (found := re.search(_THREAD, link)) else None,
        ask=_lazy("summons:parse"),
        keyword=lambda settings: next(iter(settings.reddit_keywords), f"u/{settings.reddit_username}"),
        exports={"wiki": _lazy("exports:wiki_page"), "automod": _lazy("exports:automoderator_rules")},
    ),
)
