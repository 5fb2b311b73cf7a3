import subprocess
import sys

from nativelike.stream.records import Comment, Unreadable
from nativelike.stream.store.suggestions import Suggestion
from nativelike.workers.score import score_role
from nativelike.workers.server import keys
from tests.support.server import TOKEN, log_post
from tests.support.stores import settle


def test_schemathesis_finds_no_5xx_and_no_departure_from_the_schema(serve, real_store, detector, tmp_path, monkeypatch):
    # It tries a wrong token on every route, and expects no throttle.
    monkeypatch.setattr(keys, "GUESSES", 10_000)
    settle(real_store, Comment("c1", "I was gobsmacked."))
    real_store.dead.add([Unreadable("a:1", "broken", "{")])
    real_store.suggestions.add("bakers", Suggestion("autolyse"))
    log_post(real_store, "sent", "posted", 2e9)
    api = serve(real_store, score_role(detector=detector), server_rate_limit=10_000)
    command = [sys.executable, "-m", "schemathesis.cli", "run", f"{api.base_url}/openapi.json", "--no-color"]
    command += ["--header", f"Authorization: Bearer {TOKEN}", "--seed", "1", "--max-examples", "20"]
    command += ["--phases", "examples,coverage,fuzzing", "--checks", "all"]
    # The stream never ends, and a schema cannot say every rule, such as that a form needs a word.
    command += ["--exclude-path", "/v1/flags/stream", "--exclude-checks", "positive_data_acceptance"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8", timeout=900)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "Tested: " in done.stdout
