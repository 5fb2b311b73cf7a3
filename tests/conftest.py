"""Every module of tests/support is a plugin, so its fixtures are there for all tests."""

from pathlib import Path

import pytest

pytest.register_assert_rewrite("tests.support")
pytest_plugins = [f"tests.support.{path.stem}" for path in sorted(Path(__file__).parent.glob("support/[!_]*.py"))]
