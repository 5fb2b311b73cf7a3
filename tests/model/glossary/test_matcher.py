import pytest

from nativelike.model.glossary import Entry, Glossary
from nativelike.model.glossary.patterns import Shape, fixed_words
from nativelike.model.text.sentences import TOKEN, split_sentences


def found(form, pos, text, **more):
    [sentence] = split_sentences(text)
    matches = Glossary([Entry(form, "a meaning", pos, **more)]).find(sentence.tokens, sentence.cased)
    return [text[slice(*sentence.offsets(match.start, match.end))] for match in matches]


@pytest.mark.parametrize(
    ("form", "pos", "marked"),
    [
        ("fob someone off", "v", "They [fobbed us off] again"),
        ("fob someone off", "v", "They keep [fobbing the poor customers off]"),
        ("fob someone off", "v", "We were [fobbed off]"),
        ("pull someone's leg", "v", "He is [pulling my brother's leg]"),
        ("spill the beans", "v", "Then [the beans were spilled]"),
        ("jump on the bandwagon", "v", "She [jumped on the latest diet bandwagon]"),
        ("throw one's hat into the ring", "v", "I [chucked my hat in the ring]"),
        ("get the wrong end of the stick", "v", "You [got the other end of the stick]"),
        ("not give a toss", "v", "I [don’t really give a toss]"),
        ("hoist oneself up", "v", "They [hoisted themselves up]"),
        ("fearmongering", "n", "This is [fear-mongering]"),
        ("fearmongering", "n", "This is [fear mongering]"),
        ("rip-off", "n", "Those are [ripoffs]"),
        ("true colours", "n", "He showed his [true colors]"),
        ("a stone's throw", "n", "It is [a stones throw] away"),
        ("hook, line and sinker", "adv", "He fell for it [hook line and sinker]"),
        ("passé", "adj", "That is so [passe]"),
        ("yeet", "v", "He [yeeted] it"),
        ("ghost", "v", "She was [ghosting] me"),
        ("crawl", "v", "It just [crawllllled] along"),
        ("noob", "n", "What a [noooooob]"),
        ("smh", "x", "Him again [smhh]"),
        ("flex", "v", "Stop [flexin'] on us"),
        ("simp", "v", "He is [simpin] for her"),
        ("simp", "n", "He keeps [simping] for her"),
        ("dox", "v", "She was [dox'd] twice"),
        ("gaslight", "v", "He [gaslit] her"),
        ("op", "n", "Both [OPs] agree"),
        ("edgy", "adj", "This one is [edgier]"),
        ("sketchy", "adj", "He acted [sketchily]"),
        ("fiddly", "adj", "The clasp is [fiddley]"),
        ("nta", "x", "Clearly [N.T.A] here"),
        ("yta", "x", "Sorry but [Y T A]"),
        ("you wish", "x", "Ha, [u wish]"),
        ("six figures", "adj", "She earns [6 figures]"),
        ("out of line", "adj", "That was [outta line]"),
        ("for what it's worth", "x", "I agree, [for what it is worth]"),
        ("where someone is coming from", "x", "I see [where they are coming from]"),
        ("move the goalposts", "v", "They [moved the goal posts]"),
        ("move the goalposts", "v", "Don't [move the 🙄 goalposts]"),
        ("take a back seat", "v", "Cost [takes a backseat]"),
        ("cut corners", "v", "They [cut corner] here"),
        ("hell freezes over", "x", "I think [hell froze over]"),
        ("on fire", "adj", "She is [on fucking fire]"),
        ("go downhill", "v", "It has [gone so downhill]"),
        ("kiss ass", "v", "Enough [ass kissing]"),
        ("take a hit", "v", "I [took an $8 hit]"),
        ("let that sink in", "x", "[Let. That. Sink. In]."),
        ("bear with someone", "v", "Please [bear with me] today"),
        ("a hell of a", "adj", "That is [a hell of a] view"),
        ("a say", "n", "We get no [say] in it"),
        ("one's so", "n", "I asked [my SO] first"),
    ],
)
def test_expressions_are_found_as_people_write_them(form, pos, marked):
    assert found(form, pos, marked.replace("[", "").replace("]", "")) == [
        marked[marked.index("[") + 1 : marked.index("]")]
    ]


@pytest.mark.parametrize(
    ("form", "pos", "text"),
    [
        ("fob someone off", "v", "I found the fob and drove off"),
        ("fob someone off", "v", "Take the fob, turn it off"),
        ("fob someone off", "v", "They fobbed >!the hero!< off"),
        ("red tape", "n", "A red and white tape"),
        ("gutted", "adj", "My gut hurts"),
        ("seethe", "v", "I see the point"),
        ("goon", "n", "Please go on"),
        ("in someone's stead", "adv", "Take this instead"),
        ("leg it", "v", "The offer is legit"),
        ("drag on", "v", "I like dragons"),
        ("a say", "n", "They say that it works"),
        ("one's so", "n", "Ask your so-called friends"),
        ("one's so", "n", "It's so cold"),
        ("poot", "v", "Pootin gave a speech"),
        ("ill", "adj", "I'll be worse tomorrow"),
        ("can", "v", "We could try"),
        ("on someone", "adv", "It is on the table"),
        ("go hard", "v", "It is hard to go"),
        ("be in", "v", "It's raining in town"),
    ],
)
def test_chance_neighbours_are_not_found(form, pos, text):
    assert found(form, pos, text) == []


def test_a_word_written_apart_is_marked_as_such():
    [match] = Glossary([Entry("bigwig", "a boss", "n")]).find(["a", "big", "wig"])
    assert (match.shape, match.places) == (Shape.JOINED, (1, 2))


@pytest.mark.parametrize(
    ("written", "form", "text", "expected"),
    [
        ("IT", "IT", "Ask IT about it. ", ["IT"]),
        ("WHO", "WHO", "Who read the WHO's report?", ["WHO's"]),
        ("US", "US", "THEY LEFT US HERE", []),
        ("IT Ticket", "IT ticket", "Is it ticket time, or are IT tickets closed?", ["IT tickets"]),
        ("EOD", "eod", "Send it by eod or EOD", ["eod", "EOD"]),
        ("RED TAPE", "red tape", "Too much red tape", ["red tape"]),
    ],
)
def test_capitals_count_only_where_they_tell_an_acronym_from_a_word(written, form, text, expected):
    entry = Entry.from_row({"form": written, "meaning": "a meaning"})
    assert entry.form == Entry.from_row(entry.to_row()).form == form
    assert found(entry.form, "x", text) == expected


def test_repeating_common_words_hides_no_other_expression():
    glossary = Glossary([Entry("get it on", "start", "v"), Entry("red tape", "rules", "n")])
    matches = glossary.find(("get it on off up " * 30 + "red tape").split())
    assert [match.senses for match in matches] == [(0,), (1,)]


def test_variants_and_repeats_are_each_found():
    text = "take the mick, take the piss"
    assert found("take the piss", "v", text, variants=("take the mick",)) == ["take the mick", "take the piss"]


def test_the_article_tells_two_expressions_apart():
    glossary = Glossary([Entry("take a piss", "urinate", "v"), Entry("take the piss", "mock", "v")])
    assert [match.senses for match in glossary.find(["taking", "the", "piss"])] == [(1,)]


def test_define_gives_every_sense_of_the_whole_question():
    entries = [
        Entry("tank", "fail", "v"),
        Entry("tank", "lose on purpose", "v"),
        Entry("fob someone off", "dismiss", "v"),
    ]
    glossary = Glossary(entries)
    assert glossary.define("TANKED") == entries[:2]
    assert glossary.define("to fob somebody off?") == entries[2:]
    assert glossary.define("fish tank") == glossary.define("") == []


def test_the_shipped_glossary_is_large_and_has_no_duplicates():
    entries = Glossary.shipped().entries
    assert len({(fixed_words(entry.form), entry.pos, entry.meaning) for entry in entries}) == len(entries) >= 15_000


def test_every_shipped_entry_matches_its_own_form():
    glossary = Glossary.shipped()

    def matches(number, form):
        tokens = [{"someone's": "her", "one's": "her", "someone": "them"}.get(t, t) for t in TOKEN.findall(form)]
        tokens = [token.lower() for token in tokens]
        return any(number in match.senses for match in glossary.find(tokens))

    assert [entry.form for number, entry in enumerate(glossary.entries) if not matches(number, entry.form)] == []


def test_no_verb_is_coined_from_a_slur():
    for tags, expected in (((), 1), (("slur",), 0)):
        glossary = Glossary([Entry("knacker", "a person", "n", tags=tags)])
        assert len(glossary.find(["i", "am", "knackered"])) == expected
        assert glossary.find(["those", "knackers"])
