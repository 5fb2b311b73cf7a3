"""As if only the package's own requirements were installed."""

import os

import pytest

from nativelike.model.extras import LIBRARIES

TEXT = "They fobbed us off with a ballpark figure.\n"


@pytest.fixture(autouse=True)
def _no_extras(tmp_path, monkeypatch):
    names = sorted({name for own in LIBRARIES.values() for name in own} - {"packaging"})
    (tmp_path / "sitecustomize.py").write_text(f"import sys; sys.modules.update(dict.fromkeys({names}))")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)


def test_a_worker_needs_no_extra(cli):
    done = cli.run("run", "-", stdin=TEXT)
    assert (done.returncode, "ballpark figure:" in done.stdout, "failed its check" in done.stderr) == (0, True, False)


@pytest.mark.parametrize("command", ["train --out own --labels text.txt", "l1 train text.txt --out own"])
def test_a_command_names_the_extra_that_it_lacks(cli, tmp_path, command):
    (tmp_path / "text.txt").write_text(TEXT)
    done = cli.run(*command.split())
    name = command.split()[0]
    assert done.stderr == f"error: {name} needs an extra: in the project's folder, pip install '.[{name}]'\n"
    assert (done.returncode, (tmp_path / "own").exists()) == (1, False)
