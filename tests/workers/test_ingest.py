import json

from nativelike.stream.platforms.platform import UnreachableError
from nativelike.stream.platforms.source import Batch
from nativelike.stream.records import Comment
from nativelike.stream.store import Store
from nativelike.workers.ingest import Ingest
from tests.support.services import free_port, http_get, wait_for
from tests.support.stores import settle


class FlakySource:
    name, calls, waits, committed = "flaky", 0, 0, False

    def batches(self, stop):
        self.calls += 1
        if self.calls == 1:
            raise UnreachableError("not yet")
        yield Batch([Comment(name, "hello") for name in "abc"], while_waiting=self.keep_alive)
        self.committed = True

    def keep_alive(self):
        self.waits += 1


def test_a_source_is_retried_and_commits_only_once_the_queue_has_had_room(new_store, start_roles):
    store, source = new_store(queue_limit=2), FlakySource()
    start_roles(store, Ingest(source).role)
    wait_for(lambda: source.waits > 1)
    assert (store.queue.backlog(), source.committed) == (2, False)
    settle(store)
    wait_for(lambda: source.committed)
    settle(store)
    assert [result.comment.id for result in store.results] == list("abc")


def test_bad_records_are_reported_listed_and_replayed_while_good_ones_are_queued(cli, redis_url):
    lines = '{"id": "a", "text": "one"}\n{"id": "b", "m1": "Zebras"}\n{"id": "a", "text": "two"}\n'
    done = cli.run("ingest", "file", "-", stdin=lines, redis_url=redis_url)
    assert done.returncode == 1
    assert "stdin:2: no" in done.stderr
    assert "Zebras" not in done.stderr
    assert Store(redis_url).queue.backlog() == 2
    assert json.loads(cli.run("dead", "list", redis_url=redis_url).stdout)["place"] == "stdin:2"
    assert cli.run("dead", "replay", "--field", "text=m1", redis_url=redis_url).stdout == "replayed 1\n"
    assert Store(redis_url).queue.backlog() == 3


def test_an_unreachable_redis_is_one_line_without_its_password(cli, durable_redis):
    durable_redis.kill()
    done = cli.run("ingest", "file", "-", redis_url=durable_redis.url.replace("//", "//:sesame@"))
    assert done.returncode == 1
    (line,) = done.stderr.splitlines()
    assert line.startswith(f"error: cannot use Redis at {durable_redis.url}")
    assert "sesame" not in line


def test_a_service_waits_for_redis_reports_not_ready_and_resumes(cli, durable_redis):
    port, store = free_port(), Store(durable_redis.url)
    durable_redis.kill()
    worker = cli.start("ingest", "file", "-", "--follow", redis_url=durable_redis.url, metrics_port=port)
    for count in (1, 2):
        print(f"comment {count}", file=worker.stdin, flush=True)
        wait_for(lambda: http_get(port, "/readyz")[0] == 503)
        assert http_get(port, "/healthz")[0] == 200
        durable_redis.start()
        wait_for(lambda n=count: store.queue.backlog() == n and http_get(port, "/readyz")[0] == 200)
        durable_redis.kill()
    worker.terminate()
    assert worker.wait(60) == 0
    assert "waiting for Redis" in [json.loads(line)["message"] for line in worker.log.read_text().splitlines()]
