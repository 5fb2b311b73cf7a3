import os
import random
import re
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

from nativelike.stream.records import Comment
from scripts.faults.trials import judge
from tests.support.services import require
from tests.support.stores import settle

OPENINGS = ("Honestly, I was gobsmacked by", "They gave us a ballpark figure for", "We read about", "Nobody likes")
THINGS = ("price", "new bridge", "election", "match", "weather", "menu", "timetable")


def test_kills_and_a_restart_of_redis_leave_one_unchanged_result_for_each_comment(tmp_path):
    require("redis-server")
    rng, file = random.Random(0), tmp_path / "comments.txt"
    file.write_text("".join(f"{rng.choice(OPENINGS)} the {rng.choice(THINGS)} in {n}.\n" for n in range(600)))
    command = [sys.executable, "-m", "scripts.faults", file, "--kills=3", "--restarts=1", "--times=2", "--seed=14"]
    command += [f"--brokers={real}"] if (real := os.environ.get("NATIVELIKE_TEST_KAFKA")) else []
    done = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True, timeout=900)
    assert done.returncode == 0, done.stdout + done.stderr
    assert set(re.findall(r"kill -9 ([a-z]+)", done.stdout)) == {"ingest", "score", "redis"}
    assert re.search(r"comments 600, flags [1-9]\d+, missing 0, doubled 0, different 0", done.stdout)


def test_a_lost_doubled_or_changed_result_fails_the_trial(store):
    settle(store, Comment("same", "hello"), Comment("changed", "gobsmacked"), Comment("twice", "one"))
    settle(store, Comment("twice", "two"))
    rig = SimpleNamespace(store=store, export=lambda: [result.to_dict() for result in store.results])
    verdict = judge(rig, [{"id": id_, "flags": []} for id_ in ("same", "changed", "twice", "lost")])
    assert (verdict.missing, verdict.doubled, verdict.different, verdict.passed) == (1, 1, 1, False)
