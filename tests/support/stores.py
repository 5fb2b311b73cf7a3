"""Real Redis, and stores on it and on the embedded one."""

import subprocess
from contextlib import suppress

import pytest
import redis

from nativelike.model import Flag, Result
from nativelike.stream.store import Store
from tests.support.services import free_port, require, wait_for


class RedisServer:
    def __init__(self, folder, *options):
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"
        self._command = [require("redis-server"), "--bind", "127.0.0.1", "--port", str(self.port), "--dir", str(folder)]
        self._command += ["--save", "", *options]
        self.start()

    def start(self):
        self._process = subprocess.Popen(self._command, stdout=subprocess.DEVNULL)
        wait_for(self._answers)

    def kill(self):
        self._process.kill()
        self._process.wait()

    def _answers(self):
        with suppress(redis.ConnectionError), redis.Redis.from_url(self.url, retry=None) as client:
            return client.ping()
        return False


@pytest.fixture(scope="session")
def shared_redis(tmp_path_factory):
    server = RedisServer(tmp_path_factory.mktemp("redis"))
    yield server
    server.kill()


@pytest.fixture
def redis_url(shared_redis):
    """An empty real Redis."""
    with redis.Redis.from_url(shared_redis.url) as client:
        client.flushall()
    return shared_redis.url


@pytest.fixture
def durable_redis(tmp_path):
    """A Redis of the test's own, to kill and start again."""
    server = RedisServer(tmp_path, "--appendonly", "yes", "--appendfsync", "always")
    yield server
    server.kill()


@pytest.fixture(params=["redis", "embedded"])
def new_store(request):
    """Makes a Store with the given options, in one test on real Redis and in another on the embedded store."""
    url = request.getfixturevalue("redis_url") if request.param == "redis" else None
    return lambda **options: Store(url, **options)


@pytest.fixture
def store(new_store):
    return new_store()


def flag_in(text, expression="gobsmacked"):
    start = text.index(expression)
    return Flag(start, start + len(expression), expression, expression, "very surprised", 0.9, 1.2, features={"x": 1.0})


def finish(consumer, jobs):
    """Stores a result for each job, flagging "gobsmacked", for tests of the store that need no detector."""
    texts = [job.comment.text if job.comment else "" for job in jobs]
    results = [Result((flag_in(text),) if "gobsmacked" in text else ()) for text in texts]
    return [end.outcome for end in consumer.finish(list(zip(jobs, results, strict=True)), "test")]


def settle(store, *comments):
    """Submits comments, and finishes everything that is queued."""
    store.queue.submit(comments)
    consumer = store.queue.consumer(60)
    return finish(consumer, consumer.take(10_000).jobs)


def everything_in(store):
    """Every key and value, as one string to search."""
    client = store.connection.raw
    readers = {
        b"string": client.get,
        b"hash": client.hgetall,
        b"set": client.smembers,
        b"stream": client.xrange,
        b"list": lambda key: client.lrange(key, 0, -1),
        b"zset": lambda key: client.zrange(key, 0, -1),
        b"none": str,
    }
    return repr([(key, readers[client.type(key)](key)) for key in client.scan_iter()])
