import json
import subprocess

from nativelike.stream.records import Comment
from nativelike.stream.store import Store
from tests.support.services import free_port, http_get, require, wait_for

COMMENTS = 'id,text\na,"Honestly, I was gobsmacked by the price."\nb,The shop opens at nine.\n'


def flags(output):
    return [
        (result["id"], [flag["text"] for flag in result["flags"]]) for result in map(json.loads, output.splitlines())
    ]


def test_ingest_score_and_export_give_one_result_for_each_comment(cli, redis_url):
    assert cli.run("ingest", "file", "-", stdin=COMMENTS, redis_url=redis_url).returncode == 0
    assert cli.run("score", "--until-empty", redis_url=redis_url).returncode == 0
    exported = cli.run("export", redis_url=redis_url).stdout
    assert flags(exported) == [("a", ["gobsmacked"]), ("b", [])]
    assert "sentences" not in exported


def test_run_needs_no_redis(cli):
    done = cli.run("run", "-", "--format", "jsonl", stdin=COMMENTS)
    assert (done.returncode, flags(done.stdout)) == (0, [("a", ["gobsmacked"]), ("b", [])])


def test_a_missing_model_is_an_error_without_a_traceback(cli):
    done = cli.run("run", "-", "--model", "nowhere", stdin=COMMENTS, log_level="error")
    (line,) = done.stderr.splitlines()
    assert (done.returncode, "nowhere" in line) == (1, True)


def test_metrics_pass_promtool_and_are_scraped_by_prometheus(cli, redis_url, tmp_path):
    port, web = free_port(), free_port()
    job = {"job_name": "score", "scrape_interval": "1s", "static_configs": [{"targets": [f"127.0.0.1:{port}"]}]}
    (tmp_path / "prometheus.yml").write_text(json.dumps({"scrape_configs": [job]}))
    worker = cli.start("score", redis_url=redis_url, metrics_port=port)
    Store(redis_url).queue.submit([Comment("a", "Honestly, I was gobsmacked by the price.")])
    wait_for(lambda: http_get(port, "/healthz")[0] == 200)

    def scraped():
        status, body = http_get(web, "/api/v1/query?query=nativelike_latency_seconds_count")
        return status == 200 and [series["value"][1] for series in json.loads(body)["data"]["result"]] == ["1"]

    command = [require("prometheus"), "--config.file=prometheus.yml", "--storage.tsdb.path=data"]
    command += [f"--web.listen-address=127.0.0.1:{web}"]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.DEVNULL) as prometheus:
        try:
            wait_for(scraped, timeout=240)
        finally:
            prometheus.kill()
    assert http_get(port, "/readyz")[0] == 200
    page = http_get(port, "/metrics")[1]
    checked = subprocess.run([require("promtool"), "check", "metrics"], input=page, text=True, capture_output=True)
    assert checked.returncode == 0, checked.stderr
    worker.terminate()
    assert worker.wait(60) == 0
    assert "gobsmacked" not in page + worker.log.read_text()
