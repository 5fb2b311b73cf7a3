from nativelike.stream.records import Comment, Unreadable
from nativelike.stream.store import Store
from tests.support.services import free_port, http_get, wait_for
from tests.support.stores import RedisServer, everything_in


def test_a_redis_that_cannot_write_to_its_disk_is_waited_out(cli, tmp_path):
    (folder := tmp_path / "redis").mkdir()
    server, port = RedisServer(folder, "--save", "3600 1"), free_port()
    try:
        store = Store(server.url)
        worker = cli.start("ingest", "file", "-", "--follow", redis_url=server.url, metrics_port=port)
        wait_for(lambda: http_get(port, "/readyz")[0] == 200)
        folder.rmdir()
        store.connection.redis.bgsave()
        wait_for(lambda: http_get(port, "/readyz")[0] == 503)
        print("hello", file=worker.stdin, flush=True)
        wait_for(lambda: "waiting for Redis" in worker.log.read_text())
        store.connection.redis.config_set("save", "")
        wait_for(store.queue.backlog)
        assert worker.poll() is None
    finally:
        server.kill()


def test_an_unreadable_record_and_its_deletion_can_both_be_delivered_twice(store):
    for _ in range(2):
        store.dead.add([Unreadable("topic:0:0", "not valid JSON", "zebras {", "a")])
        store.queue.submit([Comment("a", deleted=True)])
    assert "zebras" not in everything_in(store)
