"""The mock broker speaks neither TLS nor SASL, so a front end on loopback adds them."""

import socket
import socketserver
import ssl
import struct
import subprocess
from contextlib import suppress
from threading import Thread

import pytest

from nativelike.model import NativelikeError
from nativelike.stream.platforms.kafka.client import check
from nativelike.stream.store import Store
from nativelike.workers.settings import Settings
from tests.support.ingesting import arrival, running
from tests.support.services import require

HANDSHAKE, VERSIONS, AUTHENTICATE = 17, 18, 36


def read_frame(file):
    size = file.read(4)
    return file.read(struct.unpack(">i", size)[0]) if size else b""


def framed(body):
    return struct.pack(">i", len(body)) + body


def address(port):
    return b"127.0.0.1" + struct.pack(">i", port)


class FrontEnd(socketserver.BaseRequestHandler):
    def handle(self):
        port, ours = self.server.broker_port, self.server.server_address[1]
        with (
            suppress(OSError),
            self.server.tls.wrap_socket(self.request, server_side=True) as client,
            socket.create_connection(("127.0.0.1", port)) as broker,
        ):
            requests, answers, logged_in = client.makefile("rb"), broker.makefile("rb"), False
            while request := read_frame(requests):
                kind, version, correlation = struct.unpack(">hh4s", request[:8])
                if kind == HANDSHAKE:
                    answer = correlation + struct.pack(">hih5s", 0, 1, 5, b"PLAIN")
                elif kind == AUTHENTICATE:
                    logged_in = request.endswith(b"\0reader\0sesame")
                    answer = correlation + struct.pack(">hhi", 0 if logged_in else 58, -1, 0) + bytes(8 * version)
                elif logged_in or kind == VERSIONS:
                    broker.sendall(framed(request))
                    answer = read_frame(answers).replace(address(port), address(ours))
                else:
                    return
                client.sendall(framed(answer))


@pytest.fixture
def secured(broker, tmp_path):
    if not broker.mock:
        pytest.skip("the front end fits only the mock broker")
    certificate, key = tmp_path / "certificate.pem", tmp_path / "key.pem"
    command = "req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    subprocess.run(
        [require("openssl"), *command.split(), "-out", certificate, "-keyout", key], check=True, capture_output=True
    )
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), FrontEnd) as server:
        server.daemon_threads, server.broker_port = True, int(broker.address.rpartition(":")[2])
        server.tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH, cafile=certificate)
        server.tls.load_cert_chain(certificate, key)
        server.tls.verify_mode = ssl.CERT_REQUIRED
        Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        files = {"kafka_ca": certificate, "kafka_certificate": certificate, "kafka_key": key}
        login = {"kafka_security": "SASL_SSL", "kafka_username": "reader", "kafka_password": "sesame"}
        yield broker.settings | files | login | {"kafka_brokers": [f"127.0.0.1:{server.server_address[1]}"]}
        server.shutdown()


def test_comments_are_read_through_mutual_tls_and_a_sasl_login(redis_url, broker, secured):
    topic, store = broker.topic(), Store(redis_url)
    broker.send(topic, {"id": "a", "text": "hello"})
    with running(store, "kafka", kafka_topics=[topic], **secured):
        assert arrival(store, "a").text == "hello"


@pytest.mark.parametrize(("setting", "value"), [("kafka_password", "wrong"), ("kafka_ca", None)])
def test_a_wrong_password_or_an_untrusted_broker_is_named(broker, secured, setting, value):
    options = broker.options | {"bootstrap_timeout_ms": 3000}
    with pytest.raises(NativelikeError, match=setting):
        check(Settings(**secured | {setting: value, "kafka_options": options}))
