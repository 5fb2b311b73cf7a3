import re
import select
import socket
import subprocess
import sys

from tests.support.server import TOKEN, client_for, following
from tests.support.services import free_port, http_get, wait_for


def test_the_demo_prints_a_link_that_signs_in_to_a_moving_feed_and_touches_nothing_real(cli, real_store, redis_url):
    port = free_port()
    with socket.create_server(("127.0.0.1", 0)) as webhook:
        real = {"redis_url": redis_url, "webhook_url": f"http://127.0.0.1:{webhook.getsockname()[1]}/"}
        demo = cli.start("demo", "--port", port, "--rate", "20", token=TOKEN, **real)
        link = wait_for(lambda: re.search(rf"http://127.0.0.1:{port}(/\S+)", demo.log.read_text()))[1]
        with client_for(port, None) as browser, client_for(port) as program:
            assert "<nav" in browser.get(link, follow_redirects=True).text
            with following(browser) as events:
                assert next(events)[2]["flags"]
            assert {post["state"] for post in wait_for(lambda: program.get("/v1/posts").json())} == {"watched"}
        demo.terminate()
        assert (demo.wait(60), TOKEN in demo.log.read_text()) == (0, False)
        assert (select.select([webhook], [], [], 0)[0], real_store.connection.redis.keys()) == ([], [])


def test_serve_is_alive_but_not_ready_until_redis_comes_and_stops_with_streams_open(cli, durable_redis):
    port = free_port()
    durable_redis.kill()
    server = cli.start("serve", "--port", port, redis_url=durable_redis.url, token=TOKEN)
    wait_for(lambda: http_get(port, "/healthz")[0] == 200)
    assert http_get(port, "/readyz")[0] == 503
    durable_redis.start()
    wait_for(lambda: http_get(port, "/readyz")[0] == 200)
    with client_for(port) as api, following(api) as events:
        assert 'nativelike_http_requests_total{route="follow_flags",status="200"} 1' in api.get("/metrics").text
        server.terminate()
        assert (list(events), server.wait(60)) == ([], 0)
    assert '"level": "error"' not in server.log.read_text()


def test_a_taken_port_is_a_one_line_error(cli, redis_url):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        done = cli.run("serve", "--port", port, redis_url=redis_url, log_level="error")
    assert (done.returncode, done.stderr) == (1, f"error: cannot serve on 127.0.0.1:{port}: Address already in use\n")


def test_tokens_are_created_listed_and_revoked(cli, serve, real_store, redis_url):
    secret = cli.run("token", "create", "mod-1", "--role", "moderator", redis_url=redis_url).stdout.strip()
    with client_for(serve(real_store).port, secret) as api:
        assert api.get("/v1/status").json()["role"] == "moderator"
        assert cli.run("token", "list", redis_url=redis_url).stdout.split()[:2] == ["mod-1", "moderator"]
        assert [cli.run("token", "revoke", "mod-1", redis_url=redis_url).returncode for _ in "12"] == [0, 1]
        assert api.get("/v1/status").status_code == 401


def test_the_server_imports_no_torch():
    check = "import sys, nativelike.workers.server.process; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0
