"""A folder that release 0.1.0 trained opens with its own weights in use."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

from nativelike.model import Detector, ModelError
from nativelike.model.manifest import Manifest
from nativelike.model.training.folder import start_folder

FOLDER = Path(__file__).parent / "folder"
RELEASED = json.loads(FOLDER.with_name("flags.json").read_text())


def assert_flags_as_released(detector):
    found = [flag for result in detector.scan(list(RELEASED)) for flag in result.flags]
    expected = [flag for flags in RELEASED.values() for flag in flags]
    assert len(expected) > 5
    assert [(f.start, f.end, f.meaning) for f in found] == [(f["start"], f["end"], f["meaning"]) for f in expected]
    for name in ("score", "cd_score"):
        assert [getattr(f, name) for f in found] == pytest.approx([f[name] for f in expected], abs=0.011)


@pytest.mark.parametrize("tuned", [False, True])
def test_it_gives_the_flags_that_it_gave(tuned):
    detector = Detector.load(FOLDER, device="cpu", threads=1)
    if tuned:
        detector.warm_up()
    assert_flags_as_released(detector)


def test_it_still_does_as_the_base_of_a_training(tmp_path):
    start_folder(Manifest.read(FOLDER), tmp_path, "any recipe")
    assert json.loads((tmp_path / "manifest.json").read_text())["format"] == 2
    assert_flags_as_released(Detector.load(tmp_path))


def test_a_feature_of_a_later_release_is_named():
    manifest = Manifest.read(FOLDER)
    features = {**manifest.features, "prior": ["mood", *manifest.features["prior"][1:]]}
    with pytest.raises(ModelError, match="'mood' is unknown"):
        Detector(replace(manifest, features=features), "cpu").scan(["a ballpark figure"])
