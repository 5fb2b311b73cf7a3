"""The scoring worker: batches from the queue, through the detector, into results."""

import gc
import logging
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

import redis

from nativelike.model import Result
from nativelike.stream.records import Comment, Unreadable
from nativelike.stream.store.dead import SCORING
from nativelike.stream.store.live import LiveCommunities
from nativelike.stream.store.queue import Job, Work
from nativelike.stream.store.scans import ScanRequest
from nativelike.workers.cache import PassageCache
from nativelike.workers.runtime import Role, Runtime, StoppedError, metrics
from nativelike.workers.runtime.logs import describe

if TYPE_CHECKING:
    from nativelike.model import Detector

NAME = "score"
LONG = 800
"""Characters. On a CPU a longer comment would hold up those behind it, so it gives way to them as it goes."""
GIVE_WAY_SECONDS = 1.0
"""After this, a long comment has waited enough."""
TOKENS_BETWEEN_SCANS = 600
"""On a CPU a full batch would keep a reader waiting, so scans are answered after every so many of its tokens."""
PART_CHARACTERS = 100_000
"""On a CPU a batch of long comments can take minutes, so it is scored and stored in parts of at most this much."""
T = TypeVar("T")
log = logging.getLogger(__name__)


def score_role(*, until_empty: bool = False, detector: "Detector | None" = None) -> Role:
    """Loads the detector that the settings name, unless it is given one."""

    def run(runtime: Runtime) -> None:
        from nativelike.workers.settings.detector import detector_for

        loaded = detector or detector_for(runtime.settings)
        loaded.warm_up()
        # The glossary and the libraries never die, and each search of them for cycles would stall a batch.
        gc.freeze()
        Scorer(runtime, loaded).run(until_empty=until_empty)

    return Role(NAME, run)


class Scorer:
    def __init__(self, runtime: Runtime, detector: "Detector") -> None:
        self._runtime, self._store, self._detector = runtime, runtime.store, detector
        self._consumer = self._store.queue.consumer(runtime.settings.claim_after_seconds)
        self._communities = LiveCommunities(self._store.communities)
        self._cache = PassageCache(_count_lookups) if runtime.settings.cache else None

    def run(self, *, until_empty: bool = False) -> None:
        settings, detector = self._runtime.settings, self._detector
        metrics.MODEL.labels(detector.version, detector.device).set(1)
        metrics.FELL_BACK.set(detector.fell_back)
        self._retry(self._consumer.forget_departed)
        self._runtime.health.ready(NAME)
        log.info("scoring", extra={"model": detector.version, "device": detector.device})
        take = partial(self._consumer.take, settings.batch_size, wait=settings.batch_wait_seconds, block=0.25)
        on_cpu = detector.device == "cpu"
        while not self._runtime.stop.is_set():
            work = self._retry(take)
            if self._cache:
                self._cache.forget_unused()
            # A full batch means a backlog, and then only throughput counts.
            self._do(work, give_way=on_cpu and len(work.jobs) < settings.batch_size)
            if until_empty and not work.jobs and not self._retry(self._store.queue.backlog):
                return

    def _do(self, work: Work, *, give_way: bool = False) -> None:
        if work.scans:
            self._answer(work.scans)
        if work.reclaimed:
            self._score_suspects(work.jobs)
            return
        long = [job for job in work.jobs if give_way and job.comment and len(job.comment.text) > LONG]
        if rest := [job for job in work.jobs if job not in long]:
            if self._detector.device == "cpu":
                for part in self._in_turn(_parts(rest), also_held=long):
                    self._score(part, pause=self._answer_waiting, pause_after=TOKENS_BETWEEN_SCANS)
            else:
                self._score(rest)
        give_way_for_now = partial(self._give_way, time.monotonic() + GIVE_WAY_SECONDS)
        for part in self._in_turn(_parts(long)):
            self._score(part, pause=give_way_for_now)

    def _in_turn(self, parts: Sequence[Sequence[Job]], also_held: Sequence[Job] = ()) -> Iterator[Sequence[Job]]:
        """Keeps the later parts from being taken over meanwhile. At a stop, it leaves them to be."""
        for number, part in enumerate(parts):
            if number:
                if self._runtime.stop.is_set():
                    return
                held = [job for later in (*parts[number:], also_held) for job in later]
                self._retry(partial(self._consumer.renew, held))
            yield part

    def _give_way(self, until: float) -> None:
        if time.monotonic() < until and not self._runtime.stop.is_set():
            self._do(self._retry(partial(self._consumer.take, self._runtime.settings.batch_size)))
        else:
            self._answer_waiting()

    def _answer_waiting(self) -> None:
        self._do(self._retry(partial(self._consumer.take_scans, self._runtime.settings.batch_size)))

    def _score_suspects(self, jobs: Sequence[Job]) -> None:
        """One at a time, so that the comment that killed a worker, if any did, takes the blame alone."""
        metrics.RECLAIMED.inc(len(jobs))
        limit = self._runtime.settings.max_attempts
        for (job,) in self._in_turn([[job] for job in jobs]):
            if job.comment and self._retry(partial(self._consumer.count_attempt, job)) > limit:
                self._finish([(job, f"it was being scored alone when a worker died, {limit} times")])
            else:
                self._score([job])

    def _score(self, jobs: Sequence[Job], **pausing: Any) -> None:
        comments = [job.comment for job in jobs if job.comment]
        metrics.BATCH_SIZE.observe(len(jobs))
        for job in jobs:
            metrics.QUEUE_WAIT.observe(job.waited)
        answers = iter(self._retry(lambda: self._detect(comments, cache=self._cache, sentences=False, **pausing)))
        self._finish([(job, next(answers) if job.comment else job.fault) for job in jobs])

    def _finish(self, done: Sequence[tuple[Job, Result | str | None]]) -> None:
        started = time.perf_counter()
        failed = ((job, cause) for job, cause in done if isinstance(cause, str))
        if dead := [Unreadable(SCORING, cause, id=job.id, community=job.community) for job, cause in failed]:
            self._retry(lambda: self._store.dead.add(dead))
            metrics.DEAD_LETTERS.labels("score").inc(len(dead))
            for letter in dead:
                log.error("a comment could not be scored", extra={"id": letter.id, "cause": letter.cause})
        results = [(job, answer if isinstance(answer, Result) else None) for job, answer in done]
        finished = self._retry(lambda: self._consumer.finish(results, self._detector.version))
        for (_, result), end in zip(results, finished, strict=True):
            metrics.SCORED.labels(end.outcome).inc()
            if result and end.outcome == "stored":
                metrics.LATENCY.observe(end.latency)
                metrics.FLAGS.inc(len(result.flags))
        if expired := sum(end.outcome == "expired" for end in finished):
            log.warning("comments expired before they were scored", extra={"count": expired})
        _time_stage("store", time.perf_counter() - started)

    def _answer(self, tickets: Sequence[str]) -> None:
        groups: dict[tuple[Any, ...], dict[str, ScanRequest]] = defaultdict(dict)
        for ticket, request in self._retry(lambda: self._store.scans.take(tickets)).items():
            groups[request.method, request.strict, request.asked, request.explain][ticket] = request
        for (method, strict, asked, explain), requests in groups.items():
            options = {"method": method, "strict": strict, "asked": asked, "explain": explain}
            detect = partial(self._detect, list(requests.values()), **options)
            self._retry(partial(self._store.scans.answer, dict(zip(requests, self._retry(detect), strict=True))))
            metrics.SCANS.inc(len(requests))

    def _detect(self, items: Sequence[Comment | ScanRequest], **options: Any) -> list[Result | str]:
        """A result or a cause for each item. A batch that raises is halved until the culprit is alone."""
        if not items:
            return []
        texts, markups = [item.text for item in items], [item.markup for item in items]
        try:
            communities = self._communities.get_many([item.community for item in items])
            return [
                *self._detector.scan(texts, markups=markups, communities=communities, on_stage=_time_stage, **options)
            ]
        except (redis.RedisError, StoppedError):
            raise
        except Exception as error:
            cause = describe(error)
        if options.pop("pause", None):
            # The error may have been that of the work that these gave way to.
            return self._detect(items, **options)
        if len(items) > 1:
            half = len(items) // 2
            return self._detect(items[:half], **options) + self._detect(items[half:], **options)
        # If this raises too, the detector is at fault, not the comment: die, and let another worker take over.
        self._detector.scan(["Is the detector still working?"])
        return [cause]

    def _retry(self, action: Callable[[], T]) -> T:
        return self._runtime.retry(NAME, action)


def _parts(jobs: Sequence[Job]) -> list[list[Job]]:
    parts: list[list[Job]] = []
    room = 0
    for job in jobs:
        size = len(job.comment.text) if job.comment else 0
        if not parts or size > room:
            parts.append([])
            room = PART_CHARACTERS
        parts[-1].append(job)
        room -= size
    return parts


def _time_stage(stage: str, seconds: float) -> None:
    metrics.STAGE.labels(stage).observe(seconds)


def _count_lookups(hits: int, misses: int) -> None:
    metrics.CACHE.labels("hit").inc(hits)
    metrics.CACHE.labels("miss").inc(misses)
