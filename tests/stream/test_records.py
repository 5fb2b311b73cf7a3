import pytest

from nativelike.stream.records import Comment, community_name


@pytest.mark.parametrize(
    ("name", "spellings"),
    [
        ("askuk", ["AskUK", " askuk ", "r/AskUK", "/R/askuk/", "https://old.reddit.com/r/AskUK/"]),
        ("slack:T01AB", ["Slack:T01AB"]),
        ("café club", ["Cafe\u0301\tClub"]),
    ],
)
def test_a_community_has_one_name(name, spellings):
    assert {Comment("1", community=text).community for text in spellings} == {community_name(name)} == {name}
