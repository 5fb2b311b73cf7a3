"""What the bot's posts say around their lines."""

from collections.abc import Sequence

from nativelike.stream.platforms.table import POSTING
from nativelike.stream.store.posts import NOTICES, Line, Post
from nativelike.stream.store.suggestions import Suggestion
from nativelike.workers.answers.wording import MAY_MEAN

HEADING = "Expressions used here, in plain words:"


def render(post: Post, lines: Sequence[Line], keyword: str) -> str:
    posting = POSTING[post.platform]
    style, public = posting.style, post.kind not in NOTICES
    report = f": reply `{keyword} wrong` if I am" if posting.ask else ""
    about = f"I am a bot, and can be wrong{report}. {style.opt_out.format(keyword=keyword)} " if public else ""
    rows = [(line.expression, MAY_MEAN.format(meaning=line.meaning) if line.unsure else line.meaning) for line in lines]
    return style.compose(post.heading or HEADING, rows, style.footer.format(f"{about}Ref {post.id}"))


def waiting(suggestions: Sequence[Suggestion]) -> str:
    """What awaits the moderators, in at most two sentences."""
    sentences = []
    for opening, reported in (("Waiting for a meaning from you", False), ("Readers say that these are wrong", True)):
        forms = [suggestion.form for suggestion in suggestions if (suggestion.origin == "report") == reported]
        named = "; ".join(forms[:5]) + (f"; and {len(forms) - 5} more" if len(forms) > 5 else "")
        sentences += [f"{opening}: {named}."] * bool(forms)
    return " ".join(sentences)
