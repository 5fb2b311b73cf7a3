import pytest

from nativelike.model.glossary import Entry, Glossary
from nativelike.model.glossary.patterns import fixed_words
from nativelike.model.text.sentences import TOKEN, split_sentences


def found(form, pos, text, **more):
    [sentence] = split_sentences(text)
    matches = Glossary([Entry(form, "a meaning", pos, **more)]).find(sentence.tokens)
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
        ("throw one's hat into the ring", "v", "I chucked [my hat in the ring]"),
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
    ],
)
def test_chance_neighbours_are_not_found(form, pos, text):
    assert found(form, pos, text) == []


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
        return any(number in match.senses for match in glossary.find(tokens))

    assert [entry.form for number, entry in enumerate(glossary.entries) if not matches(number, entry.form)] == []
