from dataclasses import replace

from nativelike.model.glossary import Entry, Glossary
from nativelike.model.glossary.community import Community
from nativelike.model.glossary.corrections import OWN, anchored, is_correction

TEXTS = ["They fobbed us off with a ballpark figure.", "She cut a piece of cake and put it on my plate."]
FRUIT, CAR = Entry("lemon", "a sour fruit"), Entry("lemon", "a bad car", plain="bad car", tags=("insult",))
SHIPPED = Glossary([FRUIT, CAR])


def test_a_correction_changes_its_sense_where_the_model_flags_it_and_nothing_else(detector):
    before = detector.scan(TEXTS)
    fob, ballpark = before[0].flags
    forms = (fob.form, "piece of cake", "a piece of cake")
    senses = [entry for entry in detector.parts.glossary.entries if entry.form in forms]
    ours = Community(tuple(replace(e, id=e.key, meaning="ours", plain="", tags=("vulgar",)) for e in senses))
    after = detector.scan(TEXTS, communities=[ours] * 2)
    changed, same = after[0].flags
    assert (changed.meaning, changed.plain, changed.tags) == ("ours", None, ("vulgar",))
    assert (changed.sense, changed.score, same) == (fob.sense, fob.score, ballpark)
    assert len(senses) > 1 and len(after[1].flags) == len(before[1].flags)


def test_a_row_is_a_shipped_sense_by_its_id_or_by_its_words():
    car = replace(CAR, id=CAR.key)
    assert anchored(Entry("lemon", "a bad car"), SHIPPED) == anchored(car, SHIPPED) == car
    assert anchored(replace(car, id="s00000000"), SHIPPED) == car
    correction = anchored(replace(car, meaning="a dud"), SHIPPED)
    assert [e.meaning for e in Community((correction,)).senses("lemon", SHIPPED)] == ["a sour fruit", "a dud"]


def test_any_other_row_is_an_own_entry():
    rows = [Entry("lemon", "our mascot", id="7"), Entry("lime", "copied", id=CAR.key), replace(CAR, origin=OWN)]
    assert not any(is_correction(anchored(row, SHIPPED)) for row in rows)
