"""A bot that a test turns by hand, and a receiver for its webhook."""

import asyncio
import json
import time

import pytest
from aiohttp import web

from nativelike.model import Flag, Result
from nativelike.stream.store import Store
from nativelike.stream.store.ledger import Ledger
from nativelike.workers.settings import Settings
from tests.support.loopback import LoopbackServer, route

STRICT = 0.6
KNOWN = {
    "gobsmacked": ("very surprised", 0.99, ()),
    "knackered": ("very tired", 0.99, ()),
    "chuffed": ("very pleased", 0.8, ()),
    "dodgy": ("not to be trusted", 0.4, ()),
    "plonker": ("a stupid person", 0.99, ("insult",)),
    "blorptastic": (None, 0.95, ()),
}


def only(*platforms):
    return pytest.mark.parametrize("site", platforms, indirect=True)


def flags_in(text):
    """Flags with known scores, for tests of what the bot does with them."""
    found = ((text.find(word), word, *about) for word, about in KNOWN.items())
    return tuple(
        Flag(at, at + len(word), word, meaning and word, meaning, score, 1.0, tags=tags)
        for at, word, meaning, score, tags in sorted(found)
        if at >= 0
    )


def score(store, *comments):
    store.queue.submit(comments)
    consumer = store.queue.consumer(60)
    jobs = consumer.take(10_000).jobs
    consumer.finish([(job, Result(flags_in(job.comment.text if job.comment else ""))) for job in jobs], "test")


class Bot:
    def __init__(self, site, store, lease=60, **settings):
        from nativelike.workers.bot.courier import Courier
        from nativelike.workers.bot.desk import Desk
        from nativelike.workers.bot.planner import Planner
        from nativelike.workers.bot.reports import Reports
        from nativelike.workers.bot.worker import connect

        self.site, self.store = site, store
        settings = Settings(**site.settings | {"bot_delay_seconds": 0, "bot_doubt_seconds": 0.01} | settings)
        self.ledger = Ledger(store.connection, site.platform, lease)
        self.desk = Desk(site.platform, settings, store, self.ledger, connect(site.platform, settings), STRICT)
        self.planner, self.reports = Planner(self.desk), Reports(self.desk)
        self.courier = Courier(self.desk, self.desk.destination)
        self.ledger.acquire()

    def configure(self, **changes):
        self.store.communities.configure(self.site.community, by="a test", **changes)

    def read(self, *comments):
        """Plans, but sends nothing yet."""
        score(self.store, *comments)
        while self.ledger.mark("cursor") != self.store.events.latest() != "0-0":
            self.planner.step(0)

    def deliver(self, within=5):
        """Until nothing is due within so many seconds."""
        deadline, due = time.monotonic() + 90, self.ledger.key("due")
        while self.store.connection.redis.zcount(due, "-inf", time.time() + within):
            assert time.monotonic() < deadline, "the bot never came to rest"
            if not self.courier.step():
                time.sleep(0.005)

    def hear(self, *comments):
        self.read(*comments)
        self.deliver()

    def posts_about(self, text, thread="control", **fields):
        """Whether one more comment gets one more post. A test of silence ends with this, or a dead bot would pass."""
        before = len(self.site.created)
        self.hear(self.site.write(text, thread, **fields))
        return len(self.site.created) == before + 1

    @property
    def log(self):
        return self.ledger.posts.recent(1000)[::-1]


@pytest.fixture
def new_bot(site, redis_url):
    made = []

    def make(store=None, **settings):
        made.append(Bot(site, store or Store(redis_url), **settings))
        return made[-1]

    yield make
    for bot in made:
        bot.desk.destination.close()


@pytest.fixture
def bot(new_bot):
    """In auto mode."""
    made = new_bot()
    made.configure(mode="auto")
    return made


class Receiver(LoopbackServer):
    def __init__(self):
        super().__init__()
        self.bodies, self.refused, self.status = [], set(), 400
        self.dripping = {}
        """By id, how an answer starts that then goes on for ever, a byte at a time."""

    @property
    def hook(self):
        return f"{self.url}/hook"

    @property
    def ids(self):
        return [json.loads(body)["id"] for body in list(self.bodies)]

    @route("POST", "/hook")
    async def receive(self, request):
        if request["data"]["id"] in self.refused:
            return self.failure(self.status)
        if start := self.dripping.get(request["data"]["id"]):
            request.transport.write(start)
            while request.transport and not request.transport.is_closing():
                request.transport.write(b"x")
                await asyncio.sleep(0.02)
            return web.Response()
        self.bodies.append(await request.read())
        return {}


@pytest.fixture
def receiver():
    with Receiver() as server:
        yield server


@pytest.fixture
def scoring(start_roles, detector):
    """scoring(store) runs the real detector on it until the test ends."""
    from nativelike.workers.score import score_role

    # The first time, this compiles kernels for longer than a command waits.
    detector.warm_up()
    return lambda store: start_roles(store, score_role(detector=detector))
