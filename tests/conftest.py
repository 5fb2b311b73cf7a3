"""Every module of tests/support is a plugin, so its fixtures are there for all tests."""

from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

# How long a test takes depends on what runs beside it.
settings.register_profile("untimed", deadline=None, suppress_health_check=[HealthCheck.too_slow])
settings.load_profile("untimed")

pytest.register_assert_rewrite("tests.support")
pytest_plugins = [f"tests.support.{path.stem}" for path in sorted(Path(__file__).parent.glob("support/[!_]*.py"))]
