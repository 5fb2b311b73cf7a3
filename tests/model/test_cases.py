"""Texts for each kind of fault: words to `flag`, to leave `quiet`, `never` in a meaning, and that a rewrite `keeps`."""

import json
from pathlib import Path

import pytest

from nativelike.model.glossary import Entry
from nativelike.model.glossary.community import Community
from nativelike.model.glossary.plain import plain_english
from nativelike.model.results import Markup

CASES = [json.loads(line) for line in Path(__file__).with_name("cases.jsonl").read_text().splitlines()]
STILL_FLAGGED = (["tight wad"], ["grub", "git "])
"""Limits that the model card states."""


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["kind"])
def test_case(detector, case, request):
    if case.get("quiet") in STILL_FLAGGED:
        assert not any(case["quiet"][0] in flag.text for flag in detector.scan([case["text"]], strict=True)[0].flags)
        request.applymarker(pytest.mark.xfail(reason="flagged at the default level", strict=True))
    text, own = case["text"], tuple(Entry.from_row({"form": f, "meaning": m}) for f, m in case.get("own", ()))
    [result] = detector.scan([text], markups=[Markup(case.get("markup", "reddit"))], communities=[Community(own)])

    def touching(words):
        start = text.index(words)
        return [flag.text for flag in result.flags if flag.start < start + len(words) and flag.end > start]

    assert all(any(len(found) >= 0.7 * len(words) for found in touching(words)) for words in case.get("flag", ()))
    assert not any(map(touching, case.get("quiet", ())))
    assert not any(words in (flag.meaning or "") for words in case.get("never", ()) for flag in result.flags)
    assert all(words in plain_english(text, result.flags) for words in case.get("keeps", ()))
