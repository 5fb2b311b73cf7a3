"""How the common words of replacements are used. A word that is not listed is given no benefit of the doubt."""

import re

from nativelike.model.glossary import words as lexicon
from nativelike.model.text.dictionary import GRAMMAR_WORDS, lemmas


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


VOWEL_SOUND = re.compile(r"(?i:(?!uni[^nm]|us[eu]|ur[ia]|ut[ei]|eu|one\b)[aeiou]|hones|hono|hour|heir)|[FHLMNRSX][A-Z]")
PREPOSITIONS = _words(
    """of to in on at by for from with without into onto upon about over under through against towards toward around
    between like as than off out up down away back along across past"""
)
MODALS = _words(
    """will would can could should must might may shall won't wouldn't can't cannot couldn't shouldn't wont cant gonna
    wanna gotta please let's i'll you'll he'll she'll we'll they'll it'll"""
)
DO = _words("do does did don't doesn't didn't dont doesnt didnt")
HAVE = _words("have has had having haven't hasn't hadn't i've we've you've they've ive would've could've should've")
GET = _words("get gets got getting gotten")
LINKING = GET | _words(
    """seem seems seemed look looks looked looking sound sounds sounded feel feels felt feeling become becomes became
    stay stays stayed"""
)
OBJECT_PRONOUNS = lexicon.PERSONS | _words(
    """it this these those someone something everyone everything anyone anything somebody people myself yourself himself
    herself itself ourselves themselves"""
)
DEGREE = _words(
    """so too very really pretty quite rather super extremely absolutely totally completely more most less least kinda
    bit little somewhat fairly incredibly slightly how as that this fucking damn real hella"""
)
CURSES = _words("fucking fuckin damn hell fuck shit ass")
LAUGHTER = _words("lol lmao lmfao haha xd")
TIMES = _words("time times day days week weeks month months year years morning night weekend season way")
ADJUNCTS = _words(
    """and but or because if when while until since before after during unless although though tho so now today tonight
    yesterday tomorrow again here there anymore too already yet together anyway right lately sometimes later then"""
)
"""Words that can follow a complete clause."""
_ADVERBS = _words(
    "not never just still also always even ever already often all both kinda sometimes almost now then fucking fuckin"
)
_QUANTIFIERS = _words("each every many much few several more most enough both two three four five ten")

STANDS_ALONE = _words(
    """agree apologise apologize argue arrive begin boast brag cheat chat collapse complain continue cooperate crash cry
    dance decide decline delay die disappear drink eat end escape exaggerate explode fade fail fall fight finish flirt
    focus gossip grow happen help hesitate hide hurry improve increase intervene interfere joke kiss laugh leave lie
    listen lose masturbate meet move overreact panic participate pay persist play pretend quit react recover relax rest
    retire return rise run shout sleep speak spread start stop struggle study succeed suffer surrender survive talk
    travel try understand urinate vomit wait walk wander win withdraw work worry care confess concentrate appear rush"""
)
"""Verbs that need no object."""
TAKES_NO_OBJECT = _words(
    """agree apologise apologize argue arrive boast brag chat collapse come complain cooperate cry dance die disappear
    fall flirt go gossip happen hesitate intervene interfere joke laugh lie listen look masturbate overreact participate
    persist react rise sleep struggle succeed talk think urinate wait wander work care appear stay live rush run fade
    panic relax rest retire speak travel walk confess concentrate focus hurry explode"""
)
TAKES_CLAUSE = _words("think believe understand realise notice guess hope admit predict reveal insist suppose know")
STATES = _words("be know like love want understand believe seem own need prefer hate mean dislike have matter suit")
"""Verbs that have no continuous tense."""
_GOVERNED = {
    "about": """complain talk chat boast brag argue joke lie worry think care gossip panic angry annoyed upset excited
        worried nervous happy sad bitter honest serious confused enthusiastic anxious embarrassed pleased crazy""",
    "with": "argue chat talk flirt agree fight struggle interfere help angry annoyed pleased happy bored busy friendly",
    "at": "laugh shout look fail angry annoyed good bad skilled excellent terrible amazed shocked surprised",
    "for": "pay wait search fight look ask work good bad ready suitable difficult easy hard desire talent",
    "to": "talk listen go happen lie travel move return rude unfair similar harmful insult threat",
    "on": "focus work depend opinion limit attack effect advice information",
    "from": "steal escape recover hide withdraw benefit",
    "by": "annoyed amazed shocked surprised confused upset worried impressed embarrassed",
    "of": "tired afraid full aware proud",
}
_PAIRS = frozenset((word, preposition) for preposition, words in _GOVERNED.items() for word in words.split())
PORTIONS = _words(
    """amount bit collection core essence example flood form group heart kind lack list lot lots majority mixture number
    part period piece point range series set sign source summary supply type version centre center loss leader fan
    end"""
)
"""Nouns that "of" can follow."""
ONLY_AFTER_VERBS = _words("afraid away alive alone asleep awake aware ashamed glad ill unwell ready fine")
SCALING = _words("very too more most less least bit little slightly somewhat fairly")
UNGRADED = _words("perfect excellent impossible complete finished ruined doomed destroyed dead wonderful great")
"""Adjectives that those words do not suit."""
ACTIVITIES = _words("being joking happening talking complaining laughing coming improving recovering working")
"""They stand for an adjective after "is", but not after "being"."""
CHANGES = _words(
    """aggressive angry annoyed annoying arrogant bad-tempered bitter boring confused crazy destroyed disappointed drunk
    emotional excited exhausted fat frustrated high nasty nervous offended pregnant ready rich risky ruined strange
    stuck tense tired upset"""
)
"""Adjectives that can follow "get"."""
EMPHATIC = _words("big clear complete great huge main major perfect pure real total")
"""Adjectives that cannot follow another."""
LEADING = _words("simply plainly very nearly almost extremely far")
"""Adverbs that need a word after them."""
UNCOUNTABLE = _words(
    """abuse advice aggression alcohol anger anxiety approval attention awareness behaviour behavior beer blame bravery
    cannabis cash chaos charm clothing cocaine coffee confidence confusion content control corruption courage cowardice
    credit criticism damage deception determination energy enthusiasm equipment evidence excitement experience faeces
    fame flattery food football freedom fuel fun gossip harm hatred help heroin honesty hope humour humor influence
    information intelligence jargon knowledge laughter luck madness marijuana mischief money music news nonsense noise
    optimism paperwork patience poverty power praise pressure pride progress propaganda publicity research respect
    rubbish sadness semen sense sex silence sleep slang strength stress stuff stupidity support talk tea trash trouble
    urine violence vomit waste water wealth weather wine wisdom work bureaucracy drama garbage junk style prison"""
)
_COUNTED = _words("thing warning meeting feeling building beginning ending beating saying offering king ring string")


def governs(word: str, preposition: str) -> bool:
    return (word, preposition) in _PAIRS


def is_adverb(token: str) -> bool:
    return token in _ADVERBS or (token.endswith("ly") and set(lemmas(token)) == {"adv"})


def is_determiner(token: str) -> bool:
    return token in lexicon.DETERMINERS or token in _QUANTIFIERS or lexicon.is_possessive(token) or token.isdigit()


def may_modify(token: str) -> bool:
    """It can stand between a determiner and its noun."""
    kinds = lemmas(token)
    if token in GRAMMAR_WORDS or not token.isalpha():
        return token in ("very", "most")
    return "adj" in kinds or "verb" not in kinds or token in kinds.get("noun", ())


def is_uncountable(noun: str) -> bool:
    return noun in UNCOUNTABLE or noun.endswith(("ness", "ism")) or (noun.endswith("ing") and noun not in _COUNTED)
