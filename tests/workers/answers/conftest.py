import pytest

from nativelike.stream.store import Store
from nativelike.workers.answers.private import Answers
from nativelike.workers.settings import Settings


@pytest.fixture
def scored(redis_url, scoring):
    """A store whose scans the real detector answers."""
    scoring(store := Store(redis_url))
    return store


@pytest.fixture
def answers(scored):
    return Answers(scored, Settings(), 90)
