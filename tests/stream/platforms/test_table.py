import inspect
import subprocess
import sys
from dataclasses import fields, is_dataclass

import pytest

from nativelike.stream.platforms.platform import Lazy
from nativelike.stream.platforms.table import PLATFORMS, place_id
from nativelike.stream.records import community_name

CALLED_WITH = {"check": 2, "source": 1, "destination": 1, "outlet": 1, "setup": 1, "listen": 4, "ask": 2, "exports": 1}


def lazy_parts(value, name=""):
    if isinstance(value, Lazy):
        yield name, value
    elif isinstance(value, dict):
        yield from (found for item in value.values() for found in lazy_parts(item, name))
    elif is_dataclass(value):
        yield from (found for field in fields(value) for found in lazy_parts(getattr(value, field.name), field.name))


@pytest.mark.parametrize("platform", PLATFORMS.values(), ids=list(PLATFORMS))
def test_a_record_names_only_functions_and_settings_that_exist(platform):
    parts = dict.fromkeys(lazy_parts(platform))
    assert parts
    for name, part in parts:
        inspect.signature(part.load()).bind(*[None] * CALLED_WITH[name])
    assert not platform.is_wanted(platform.settings()) and not platform.places(platform.settings())
    assert all(name.startswith(f"{platform.name}_") for name in platform.settings.model_fields)


def test_the_command_line_starts_without_any_services_library():
    code = "import sys; from nativelike.workers.cli import build_app; build_app(); print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert "nativelike.stream.platforms.table" in loaded
    assert not loaded & {"praw", "kafka", "discord", "slack_sdk", "mautrix", "httpx", "redis", "torch"}


@pytest.mark.parametrize(
    ("link", "place"),
    [
        ("https://www.reddit.com/r/casual/comments/abc12/a_title/", "t3_abc12"),
        ("https://discord.com/channels/1/22/333", "22"),
        ("https://team.slack.com/archives/C301", "C301"),
        ("https://app.slack.com/client/T1/C301", "C301"),
        ("https://team.slack.com/archives/C301/p1700000000000200", "1700000000.000200"),
        ("https://team.slack.com/archives/C301/p1700000000000200?thread_ts=1690000000.000100", "1690000000.000100"),
        ("https://matrix.to/#/!aB1:example.org?via=example.org", "!aB1:example.org"),
        ("https://matrix.to/#/%21aB-_1/%24Ev_-1?via=example.org", "$Ev_-1"),
        ("https://app.element.io/#/room/#general:example.org/$Ev1", "$Ev1"),
        ("https://matrix.to/#/%23mods:example.org", "#mods:example.org"),
        ("t3_abc12", "t3_abc12"),
    ],
)
def test_a_copied_link_names_its_thread_or_channel(link, place):
    assert place_id(link) == place


def test_only_a_subreddits_name_is_rewritten():
    names = ("r/Casual", "https://www.reddit.com/r/Casual/", "slack:T1")
    assert list(map(community_name, names)) == ["casual", "casual", "slack:T1"]
