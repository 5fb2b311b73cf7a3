import os
import re
import subprocess
from pathlib import Path

from tests.support.services import require

SCRIPT = Path(__file__).parents[2] / "scripts" / "check-gpu"


def check_gpu(*args, **variables):
    return subprocess.run([SCRIPT, *args], env=os.environ | variables, capture_output=True, text=True, timeout=1200)


def test_the_rehearsal_passes_every_step_and_writes_the_figures(tmp_path):
    require("redis-server")
    done = check_gpu("--cpu", "--out", tmp_path, NATIVELIKE_MODEL="nowhere")
    assert done.returncode == 0, [done.stderr, *(log.read_text() for log in tmp_path.glob("*.log"))]
    report = (tmp_path / "report.md").read_text()
    assert re.findall(r"- (\w+): ok", report) == ["kernels", "worker", "train", "bench"]
    assert "comments/s through one worker" in report


def test_without_a_gpu_it_says_why_and_runs_nothing(tmp_path):
    done = check_gpu("--out", tmp_path, CUDA_VISIBLE_DEVICES="")
    assert (done.returncode, list(tmp_path.glob("*.log"))) == (1, [])
    assert "error: device cuda is not available: " in done.stderr
