from nativelike.model import Flag
from nativelike.model.evaluation import Label, measure


def flag(start, end, meaning="m"):
    return Flag(start, end, "", None, meaning, 1, 0)


def test_hits_easy_and_wrong_flags_are_counted_apart():
    labels = [Label(0, 10, 2, True), Label(20, 30, 1, False), Label(40, 50, 2, True), Label(60, 70, 2, False)]
    flags = [flag(0, 5), flag(5, 10), flag(20, 30), flag(48, 58), flag(60, 70, None)]
    assert measure([(labels, flags)]) == {
        "flags": 5,
        "precision": 0.5,
        "recall": 0.5,
        "f1": 0.5,
        "wrong": 0.4,
        "easy": 0.2,
        "explained": 0.5,
    }


def test_nothing_flagged_scores_zero():
    assert measure([([Label(0, 1, 2, True)], [])])["f1"] == 0
