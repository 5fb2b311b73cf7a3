import pytest

from nativelike.model.community import Community
from nativelike.model.flagging import to_flags
from nativelike.model.glossary import Entry, Glossary
from nativelike.model.plain import plain_english
from nativelike.model.text.sentences import split_sentences

COMMUNITY = Community(
    (
        Entry("fob someone off", "dismiss with excuses", "v", plain="put someone off"),
        Entry("iron something out", "solve", "v", plain="solve"),
        Entry("pull someone's leg", "tease", "v", plain="tease someone"),
        Entry("keep one's hair on", "stay calm", "v", plain="stay calm"),
        Entry("nick", "steal", "v", plain="steal"),
        Entry("hit the sack", "go to bed", "v", plain="go to bed"),
        Entry("ballpark figure", "a rough estimate", "n", plain="estimate"),
        Entry("chuffed", "pleased", "adj", plain="pleased"),
        Entry("moot", "no longer important", "adj"),
    )
)


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("They keep fobbing us off.", "They keep putting us off."),
        ("We ironed it out.", "We solved it."),
        ("She pulls my leg.", "She teases me."),
        ("Keep your hair on!", "Stay calm!"),
        ("He nicked it, and it was nicked again.", "He stole it, and it was stolen again."),
        ("Give me a ballpark figure, or two ballpark figures.", "Give me an estimate, or two estimates."),
        ("I want to hit the sack.", "I want to go to bed."),
        ("😀 **Chuffed** today.", "😀 **Pleased** today."),
        # The tense is unknown, there is no replacement, or markup would be cut in half.
        ("I hit the sack.", "I hit the sack [go to bed]."),
        ("That is moot.", "That is moot [no longer important]."),
        ("A **ballpark** figure.", "A **ballpark** figure [a rough estimate]."),
    ],
)
def test_replaced_where_grammatical_and_glossed_where_not(text, plain):
    flags = to_flags(text, [(sentence, []) for sentence in split_sentences(text)], Glossary(()), 0, COMMUNITY)
    assert plain_english(text, flags) == plain
