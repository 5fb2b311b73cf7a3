import json

from nativelike.stream.records import Comment, Unreadable
from nativelike.stream.store import Store
from nativelike.stream.store.tokens import Access, Tokens
from nativelike.workers.bot.worker import bot_roles
from nativelike.workers.score import score_role
from nativelike.workers.settings import Settings
from tests.support.server import following
from tests.support.services import free_port, http_get, wait_for
from tests.support.stores import RedisServer, everything_in, settle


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


def test_a_full_redis_still_lets_one_sign_in_revoke_delete_pause_and_export(serve, cli, durable_redis):
    store = Store(durable_redis.url)
    api = serve(store)
    Tokens(store.connection).create("leaver", Access.READER, by="test")
    settle(store, *(Comment(id_, f"Zebra {id_}, gobsmacked") for id_ in "abc"))
    store.queue.submit([Comment("d", "Queued.")])
    store.connection.redis.config_set("maxmemory", 1)
    refused = api.post("/v1/comments", json=[{"text": "No room."}, {"id": "a", "deleted": True}])
    assert (refused.status_code, "Redis is full" in refused.json()["detail"]) == (503, True)
    assert api.delete("/v1/comments/b").status_code == api.post("/v1/session").status_code == 204
    assert api.put("/v1/pause", json={"paused": True}).status_code == 204
    assert api.patch("/v1/communities/default", json={"paused": True}).json()["paused"]
    assert {api.get(f"/v1/{path}").status_code for path in ("status", "flags.csv", "posts", "suggestions")} == {200}
    assert settle(store) == ["stored"]
    assert cli.run("token", "revoke", "leaver", redis_url=durable_redis.url).returncode == 0
    exported = cli.run("export", redis_url=durable_redis.url).stdout
    assert [json.loads(line)["id"] for line in exported.splitlines()] == ["c", "d"]


def test_every_role_waits_out_a_failover_and_back(serve, detector, receiver, tmp_path_factory):
    primary, replica = (RedisServer(tmp_path_factory.mktemp("r"), "--repl-diskless-sync-delay", "0") for _ in "ab")
    try:
        store, standby = Store(primary.url), Store(replica.url).connection.redis
        client, hook = store.connection.redis, {"webhook_url": receiver.hook}
        api = serve(store, score_role(detector=detector), *bot_roles(Settings(**hook)), **hook)
        standby.replicaof("127.0.0.1", primary.port)
        wait_for(lambda: standby.info("replication")["master_link_status"] == "up")
        with following(api) as events:
            wait_for(lambda: client.info("clients")["blocked_clients"] >= 5)
            standby.replicaof("NO", "ONE")
            client.replicaof("127.0.0.1", replica.port)
            wait_for(lambda: http_get(api.port, "/readyz")[0] == 503)
            wait_for(lambda: client.info("replication")["master_link_status"] == "up")
            client.replicaof("NO", "ONE")
            comment = {"id": "a", "text": "They fobbed us off with a ballpark figure."}
            wait_for(lambda: api.post("/v1/comments", json=comment).status_code == 202)
            assert next(events)[2]["id"] == "a"
        wait_for(lambda: receiver.ids == ["a"] and http_get(api.port, "/readyz")[0] == 200)
        assert not api.runtime.stop.is_set()
    finally:
        primary.kill()
        replica.kill()
