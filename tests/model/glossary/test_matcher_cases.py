"""The cases that the Reddit app's matcher must pass too.

Brackets mark where `form` matches, and with none it must not. The app must not match those of the kind "loose".
"""

import json
from pathlib import Path

import pytest

from nativelike.model.glossary import Glossary
from nativelike.model.text.sentences import split_sentences

CASES = [json.loads(line) for line in Path(__file__).with_name("matcher_cases.jsonl").read_text("utf-8").splitlines()]


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case['kind']}: {case['text']}")
def test_a_form_matches_where_it_is_marked(case):
    glossary, marked = Glossary.shipped(), case["text"]
    assert any(entry.form == case["form"] for entry in glossary.entries)
    found = [
        sentence.offsets(match.start, match.end)
        for sentence in split_sentences(marked.replace("⟦", "").replace("⟧", ""))
        for match in glossary.find(sentence.tokens, sentence.cased)
        if any(glossary.entries[number].form == case["form"] for number in match.senses)
    ]
    assert found == ([(marked.index("⟦"), marked.index("⟧") - 1)] if "⟦" in marked else [])
