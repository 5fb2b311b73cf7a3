from nativelike.model import Flag
from nativelike.model.training.evaluation import Label, measure, measure_sensitive


def flag(start, end, meaning="m"):
    return Flag(start, end, "", None, meaning, 1, 0)


def test_hits_easy_and_wrong_flags_are_counted_apart():
    labels = [
        Label(0, 10, (2,), True),
        Label(20, 30, (1,), False),
        Label(40, 50, (2,), True),
        Label(60, 70, (2,), False),
    ]
    flags = [flag(0, 5), flag(5, 10), flag(20, 30), flag(48, 58), flag(60, 70, None)]
    assert measure([(labels, flags)]) == {
        "flags": 5,
        "precision": 0.5,
        "recall": 0.5,
        "f1": 0.5,
        "covered": 0.75,
        "wrong": 0.4,
        "easy": 0.2,
        "explained": 0.5,
    }


def test_only_spans_that_every_pass_marked_need_covering():
    labels = [Label(0, 10, (1, 1), False), Label(20, 30, (2, 0), False)]
    assert measure([(labels, [flag(0, 10)])])["covered"] == 1


def test_sensitive_and_other_messages_are_counted_apart_and_unlabelled_ones_not_at_all():
    pairs = [(True, True), (True, False), (None, True), (False, True), *[(False, False)] * 3]
    assert measure_sensitive(pairs) == {"sensitive_recall": 0.5, "sensitive_false": 0.25}
    assert measure_sensitive([(None, True)]) == {}


def test_nothing_flagged_scores_zero():
    assert measure([([Label(0, 1, (2,), True)], [])])["f1"] == 0
