import json
import random
import shutil
import subprocess
import sys
from itertools import pairwise

import pytest
import torch

from nativelike.model import MAX_CHARACTERS, Detector, ModelError, NativelikeError, TextTooLongError
from nativelike.model.cd import reference
from nativelike.model.cd.ngrams import ngrams
from nativelike.model.glossary import Entry
from nativelike.model.glossary.community import Community, Verdict
from nativelike.model.manifest import SHIPPED
from nativelike.model.text.sentences import split_sentences

TEXT = "They fobbed us off with a ballpark figure."
TEXTS = [
    TEXT,
    "Honestly I was gobsmacked. That's par for the course, though!",
    "The train leaves at six.",
    "Cheers mate, I reckon that's bollocks.",
    "What on earth are you yammering on about?",
    "",
    "😀",
]


def flagged(detector, text, **options):
    return [flag.text for flag in detector.scan([text], **options)[0].flags]


def test_expressions_are_flagged_with_meanings_and_plain_text_is_not(detector):
    first, plain = detector.scan([TEXT, "The train leaves at six."])
    assert [(flag.text, flag.form) for flag in first.flags] == [
        ("fobbed us off", "fob someone off"),
        ("ballpark figure", "ballpark figure"),
    ]
    assert "estimate" in first.flags[1].meaning
    assert sum(first.sentences[0].scores.values()) == pytest.approx(1, abs=0.01)
    assert plain.flags == ()


def test_a_word_for_tired_people_and_broken_things_has_a_meaning_that_covers_both(detector):
    for result in detector.scan(["I'm knackered", "I am knackered.", "My laptop is knackered."]):
        [flag] = result.flags
        assert "tired" in flag.meaning and "broken" in flag.meaning and flag.plain in (None, "worn out")


@pytest.mark.parametrize("prefix", ["😀👩‍👩‍👧 ", "Tom &amp; I say **this**: ", "[See](https://example.com/a).\r\n\r\n"])
def test_offsets_are_exact(detector, prefix):
    flags = detector.scan([prefix + TEXT])[0].flags
    assert [(prefix + TEXT)[flag.start : flag.end] for flag in flags] == ["fobbed us off", "ballpark figure"]


@pytest.mark.parametrize(
    "text",
    [
        f"> {TEXT}",
        f"&gt; {TEXT}",
        f"`{TEXT}`",
        f"Look >!{TEXT}!<",
        "See https://example.com/a-ballpark-figure/gobsmacked",
        "Ich war völlig gobsmacked, als ich das gestern gehört habe.",
    ],
)
@pytest.mark.parametrize("method", ["default", "cd"])
def test_hidden_and_foreign_text_is_not_flagged(detector, text, method):
    assert flagged(detector, text, method=method) == []


def test_the_trained_search_takes_no_name_for_an_expression(detector):
    text = "We were all {} when we heard."
    assert flagged(detector, text.format("gobsmacked"), method="cd") == ["gobsmacked"]
    assert flagged(detector, text.format("Gobsmacked"), method="cd") == []


def test_shouting_and_curly_apostrophes_change_no_flag(detector):
    text = "It's only a stone's throw from here."
    results = detector.scan([text, text.upper(), text.replace("'", "’")])
    places = [[(flag.start, flag.end, flag.score) for flag in result.flags] for result in results]
    assert places[0] and places[0] == places[2]
    assert [place[:2] for place in places[1]] == [place[:2] for place in places[0]]


@pytest.mark.parametrize(
    ("literal", "figurative"),
    [
        ("They drove the tank across the field.", "The stock tanked after the news."),
        ("The skaters broke the ice on the pond.", "She threw her colleague under the bus."),
        ("She put the ball in the park by the swings.", "That number is in the ballpark."),
    ],
)
def test_a_literal_use_is_not_flagged(detector, literal, figurative):
    assert flagged(detector, literal) == []
    assert flagged(detector, figurative)


def test_a_vivid_idiom_used_literally_scores_lower_and_is_not_posted(detector):
    literal = "The toddler kicked the bucket of water across the kitchen floor."
    [result, figurative] = detector.scan([literal, "My old car finally kicked the bucket last week."])
    assert all(flag.score < figurative.flags[0].score for flag in result.flags)
    assert flagged(detector, literal, strict=True) == []


@pytest.mark.parametrize("method", ["default", "cd", "paper"])
def test_flags_do_not_overlap_or_depend_on_the_batch(detector, method):
    shuffled = random.Random(0).sample(TEXTS, len(TEXTS))
    for text, together in zip(shuffled, detector.scan(shuffled, method=method), strict=True):
        [alone] = detector.scan([text], method=method)
        assert [(f.start, f.end, f.form) for f in alone.flags] == [(f.start, f.end, f.form) for f in together.flags]
        assert [f.score for f in alone.flags] == pytest.approx([f.score for f in together.flags], abs=0.011)
        assert all(a.end <= b.start for a, b in pairwise(alone.flags))


def test_the_paper_method_is_the_papers_rule(detector):
    network, vocabulary = detector.parts.classifier.network, detector.parts.vocabulary
    expected = []
    texts = ["Cheers mate, I reckon that's bollocks.", "The train leaves at six.", "In my country we have also this."]
    for text in texts:
        [sentence] = split_sentences(text)
        pieces = vocabulary.encode(sentence.tokens)
        scores = {
            (a, b): float(reference.decompose(network, pieces.ids, pieces.bounds[a], pieces.bounds[b])[0][0])
            for a, b in ngrams(sentence.tokens)
        }
        best = max(scores, key=scores.get)
        passes = network([pieces.ids])[0].argmax() == 0 and scores[best] >= 0.7
        expected.append([(*sentence.offsets(*best), round(scores[best], 2), None)] if passes else [])
    results = detector.scan(texts, method="paper")
    assert any(expected)
    assert [[(f.start, f.end, f.cd_score, f.meaning) for f in result.flags] for result in results] == expected


def test_strict_flags_are_the_sure_default_ones_above_the_strict_level(detector):
    for default, strict in zip(detector.scan(TEXTS), detector.scan(TEXTS, strict=True), strict=True):
        sure = (flag for flag in default.flags if flag.certainty == "sure")
        assert strict.flags == tuple(flag for flag in sure if flag.score >= detector.manifest.levels.strict)


def test_a_reader_who_asked_gets_easier_expressions_too(detector):
    text = "Tbh the exam was a piece of cake, but I was gobsmacked."
    assert flagged(detector, text) == ["gobsmacked"]
    assert flagged(detector, text, asked=True) == ["Tbh", "piece of cake", "gobsmacked"]


@pytest.mark.parametrize("options", [{"strict": True}, {"method": "cd"}])
def test_asked_goes_with_no_other_level_or_method(detector, options):
    with pytest.raises(NativelikeError, match="asked"):
        detector.scan([TEXT], asked=True, **options)


@pytest.mark.parametrize(
    ("text", "sensitive"),
    [
        ("Mum's is stage four now, and I'm at the end of my tether.", True),
        ("I relapsed last night after two years sober.", True),
        ("The funeral is on Monday.", True),
        ("This boss fight is killing me, I have been stuck on stage four all day.", False),
        (TEXT, False),
    ],
)
def test_a_sensitive_message_is_known_but_never_shown(detector, text, sensitive):
    [result] = detector.scan([text])
    assert result.sensitive == sensitive
    assert "sensitive" not in json.dumps(result.to_dict()) + repr(result)


def test_an_expression_across_a_window_boundary_is_flagged_once(detector):
    for words in (66, 79, 400):
        text = " ".join((["and", "then", "we", "talked"] * 100)[:words]) + " ballpark figure" + " and so we left" * 9
        [result] = detector.scan([text])
        assert [flag.text for flag in result.flags] == ["ballpark figure"]
        assert len(result.sentences) == 1


def test_too_long_a_text_is_refused(detector):
    with pytest.raises(TextTooLongError, match="text 2 has 50,001"):
        detector.scan([TEXT, "a" * (MAX_CHARACTERS + 1)])


class DictCache(dict):
    def get_many(self, keys):
        return [self.get(key) for key in keys]

    def put_many(self, items):
        self.update(items)


def test_a_cached_sentence_is_not_scored_again_and_leaves_no_text(detector):
    cache, stages = DictCache(), []
    [first] = detector.scan([TEXT], cache=cache)
    [again] = detector.scan(["😀\n\n" + TEXT], cache=cache, on_stage=lambda stage, _: stages.append(stage))
    assert [(flag.start + 3, flag.score) for flag in first.flags] == [(flag.start, flag.score) for flag in again.flags]
    assert "context" not in stages
    assert cache and b"ballpark" not in b"".join(cache.values())


def test_running_out_of_memory_splits_the_batch(detector, monkeypatch):
    expected = [[flag.text for flag in result.flags] for result in detector.scan(TEXTS)]
    read = detector.parts.reader.read

    def small_device(batch, *rest):
        if len(batch) > 2:
            raise torch.OutOfMemoryError
        return read(batch, *rest)

    monkeypatch.setattr(detector.parts.reader, "read", small_device)
    assert [[flag.text for flag in result.flags] for result in detector.scan(TEXTS)] == expected


def test_a_communitys_entries_always_match_and_its_mutes_always_hold(detector):
    community = Community(
        (Entry("zorp", "ban for a day"), Entry("fob someone off", "ours")), frozenset({"Ballpark-Figure"})
    )
    [result] = detector.scan([TEXT + " So he got zorped."], communities=[community])
    assert [(flag.text, flag.meaning) for flag in result.flags] == [
        ("fobbed us off", "ours"),
        ("zorped", "ban for a day"),
    ]


@pytest.mark.parametrize("apostrophe", "’‘ʼ´")
def test_any_apostrophe_will_do_in_an_entry_or_a_mute(detector, apostrophe):
    entry = Entry.from_row({"form": f"Baker{apostrophe}s zorp", "meaning": "a spare loaf"})
    text = "Keep the baker's zorp. It's only a stone's throw from here."
    community = Community((entry,), frozenset({f"a stone{apostrophe}s throw"}))
    assert flagged(detector, text, communities=[community]) == ["baker's zorp"]


def test_verdicts_move_that_expressions_score_and_leaving_them_out_undoes_it(detector):
    other, flag = detector.scan([TEXT])[0].flags

    def scores(*verdicts):
        community = Community(
            verdicts=tuple(Verdict(flag.expression, right, flag.score, flag.features) for right in verdicts)
        )
        return {f.form: f.score for f in detector.scan([TEXT], communities=[community])[0].flags}

    assert scores(True, True)[flag.form] >= flag.score > scores(False)[flag.form]
    assert list(scores(*[False] * 3)) == [other.form]
    assert scores(*[False] * 50) == {other.form: other.score}
    assert scores() == {other.form: other.score, flag.form: flag.score}


@pytest.fixture
def copy(tmp_path):
    return shutil.copytree(SHIPPED, tmp_path / "model")


def test_a_missing_damaged_or_newer_model_is_named(copy):
    with pytest.raises(ModelError, match="no model in"):
        Detector.load(copy / "nowhere")
    (copy / "spans.safetensors").write_bytes(b"broken")
    with pytest.raises(ModelError, match=r"spans\.safetensors is damaged"):
        Detector.load(copy)
    (copy / "manifest.json").write_text(json.dumps({"format": 3}))
    with pytest.raises(ModelError, match="format 3"):
        Detector.load(copy)


def test_editing_the_glossary_changes_the_version(detector, copy):
    with (copy / "glossary.csv").open("a") as file:
        file.write("zorp,ban for a day\n")
    assert Detector.load(copy).version != detector.version


def test_an_unknown_device_is_named():
    with pytest.raises(NativelikeError, match="cuda:99"):
        Detector.load(device="cuda:99")


def test_the_shipped_files_are_within_their_size_limits():
    sizes = [file.stat().st_size for file in SHIPPED.rglob("*.*")]
    assert max(sizes) < 50e6
    assert sum(sizes) < 150e6


def test_records_and_the_glossary_need_no_torch():
    code = "import sys, nativelike.model.glossary.community, nativelike.workers.cli as c; c.build_app()"
    assert subprocess.run([sys.executable, "-c", code + "; sys.exit('torch' in sys.modules)"]).returncode == 0
