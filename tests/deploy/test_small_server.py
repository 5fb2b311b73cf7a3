import json
import subprocess
import sys

import pytest

from tests.deploy.chart import ROOT
from tests.support.services import require


@pytest.mark.skipif(sys.platform != "linux", reason="systemd and /proc are Linux's")
def test_the_units_command_scores_stops_cleanly_and_fits_in_2_gb():
    require("redis-server")
    command = sys.executable, ROOT / "scripts/measure-memory", ROOT / "workers/data/demo.jsonl", "--longest", "1"
    done = subprocess.run(command, capture_output=True, text=True, timeout=900)
    assert done.returncode == 0, done.stdout + done.stderr
    figures = json.loads(done.stdout)
    assert figures["redis_bytes_a_comment"] > 0
    assert 100 < figures["peak_mib_after_comments"] < 2000
