import random
import subprocess
import sys
from pathlib import Path

from tests.support.services import require
from tests.support.synapse import PROGRAM

HARD = (
    *("I was gobsmacked.", "They fobbed us off.", "Give me a ballpark figure.", "I am absolutely knackered."),
    *("That is a load of codswallop.", "It cost an arm and a leg.", "What a kerfuffle.", "He was chuffed to bits."),
    *("You are barking up the wrong tree.", "Stop faffing about.", "It all went pear-shaped.", "I am skint."),
)


def test_kills_and_faults_cause_no_doubled_or_missing_reply_no_broken_cap_and_no_post_in_watch(tmp_path):
    require("redis-server")
    require(str(PROGRAM))
    rng, file = random.Random(0), tmp_path / "comments.txt"
    file.write_text("".join(f"That was day {n}. {rng.choice(HARD)}\n" for n in range(160)))
    command = [sys.executable, "-m", "scripts.bot_faults", file, "--kills=2", "--seed=1"]
    done = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True, timeout=900)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "doubled 0, replies missing 0, private answers doubled 0, private answers missing 0" in done.stdout
    assert "caps exceeded 0, cool-downs broken 0, posted in watch 0" in done.stdout
    assert "its answer on matrix 1" in done.stdout and "its receipt 1" in done.stdout
