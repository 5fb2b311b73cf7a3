import pytest

from nativelike.model.glossary import Entry, Glossary
from nativelike.model.glossary.community import Community
from nativelike.model.glossary.plain import plain_english
from nativelike.model.manifest import Levels
from nativelike.model.results import Level
from nativelike.model.scanning.flagging import to_flags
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
        Entry("bitch", "complain", "v", plain="complain"),
        Entry("suck", "be bad", "v", plain="be terrible"),
        Entry("leg it", "run away", "v", plain="run away"),
        Entry("root for", "support", "v", plain="support"),
        Entry("not give a toss", "not care", "v", plain="not care"),
        Entry("bear with someone", "be patient", "v", plain="be patient with someone"),
        Entry("drive someone nuts", "annoy", "v", plain="greatly annoy someone"),
        Entry("quid", "a pound", "n", plain="pound"),
        Entry("crock", "nonsense", "n", plain="nonsense"),
        Entry("a blast", "great fun", "n", plain="great fun"),
        Entry("bloke", "a man", "n", plain="man"),
        Entry("hammered", "very drunk", "adj", plain="very drunk"),
        Entry("overpowered", "too strong", "adj", plain="too strong"),
        Entry("dodgy", "suspicious", "adj", plain="suspicious"),
        Entry("tbh", "to be honest", plain="to be honest"),
        Entry("i feel you", "I understand", plain="I understand"),
        Entry("reckon", "think", "v", plain="think"),
        Entry("batshit", "crazy", "adj", plain="crazy"),
        Entry("cooked", "sure to fail", "adj", plain="doomed"),
        Entry("tongue in cheek", "not serious", "adj", plain="joking"),
        Entry("flat out", "simply", "adv", plain="simply"),
        Entry("off the bat", "at once", "adv", plain="immediately"),
        Entry("shitshow", "a mess", "n", plain="total mess"),
        Entry("aussie", "an Australian", "n", plain="Australian"),
        Entry("clear as mud", "unclear", "adj", plain="unclear"),
        Entry("not the brightest crayon", "stupid", "adj", plain="not very clever"),
        Entry("game", "willing", "adj", plain="willing"),
        Entry("straya", "Australia", "n", plain="Australia"),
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
        ("They fobbed Maria off, and fobbed the BBC off.", "They put Maria off, and put the BBC off."),
        ("THEY NICKED MY BIKE", "THEY STOLE MY BIKE"),
        ("TBH you suck, and it sucks.", "To be honest you are terrible, and it is terrible."),
        ("He has legged it.", "He has run away."),
        ("She bitches about it.", "She complains about it."),
        ("We don't give a toss.", "We don't care."),
        ("Please bear with me.", "Please be patient with me."),
        ("It drove me nuts.", "It greatly annoyed me."),
        ("Those blokes paid ten quid.", "Those men paid ten pounds."),
        ("It was a blast.", "It was great fun."),
        ("He is so hammered.", "He is so drunk."),
        ("This is dodgier.", "This is more suspicious."),
        ("Yes, I feel you.", "Yes, I understand."),
        ("I reckon it's fine, and they reckon we won.", "I think it's fine, and they think we won."),
        ("He got hammered.", "He got very drunk."),
        ("It is clear as mud.", "It is unclear."),
        ("We are cooked.", "We are doomed."),
        ("I met two aussies in straya.", "I met two Australians in Australia."),
        ("It was a shitshow.", "It was a total mess."),
        # A replacement would not suit the word before it or after it.
        ("We are a bit cooked.", "We are a bit cooked [sure to fail]."),
        ("He was being tongue in cheek.", "He was being tongue in cheek [not serious]."),
        ("You sound tongue in cheek.", "You sound tongue in cheek [not serious]."),
        ("It is as clear as mud.", "It is as clear as mud [unclear]."),
        ("He is not the brightest crayon in the box.", "He is not the brightest crayon [stupid] in the box."),
        ("You got a gamer!", "You got a gamer [willing]!"),
        ("She got chuffed.", "She got chuffed [pleased]."),
        ("He is batshit insane.", "He is batshit [crazy] insane."),
        ("He refused flat out.", "He refused flat out [simply]."),
        ("I knew right off the bat.", "I knew right off the bat [at once]."),
        ("It was an absolute shitshow.", "It was an absolute shitshow [a mess]."),
        ("The band is Dodgy.", "The band is Dodgy [suspicious]."),
        # A replacement would have the wrong part of speech, determiner, preposition or place.
        ("What a bitch.", "What a bitch [complain]."),
        ("That is a crock.", "That is a crock [nonsense]."),
        ("He bitched at me.", "He bitched [complain] at me."),
        ("We need a team to root for on Sunday.", "We need a team to root for [support] on Sunday."),
        ("An overpowered hero won.", "An overpowered [too strong] hero won."),
        ("It doesn't suck.", "It doesn't suck [be bad]."),
        ('She wrote "dodgy" there.', 'She wrote "dodgy [suspicious]" there.'),
        # The tense is unknown, there is no replacement, or markup would be cut in half.
        ("I hit the sack.", "I hit the sack [go to bed]."),
        ("That is moot.", "That is moot [no longer important]."),
        ("A **ballpark** figure.", "A **ballpark** figure [a rough estimate]."),
    ],
)
def test_replaced_where_grammatical_and_glossed_where_not(text, plain):
    flags = to_flags(
        text,
        [(sentence, []) for sentence in split_sentences(text)],
        Glossary(()),
        Levels(0, 0),
        Level.DEFAULT,
        COMMUNITY,
    )
    assert plain_english(text, flags) == plain
