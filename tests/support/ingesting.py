"""Running a live source against a store, and looking at what arrives."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from prometheus_client import REGISTRY

from nativelike.workers.runtime import Runtime
from nativelike.workers.settings import Settings
from tests.support.services import wait_for


@contextmanager
def running(store, role, **settings):
    """Runs a role, or the source of this name, for the length of the block, from the time that it is ready."""
    from nativelike.workers.ingest import ingest_role

    runtime = Runtime(Settings(**settings), store)
    role = ingest_role(role, runtime.settings) if isinstance(role, str) else role
    runtime.health.not_ready(role.name, "starting")
    with ThreadPoolExecutor(1) as pool:
        outcome = pool.submit(runtime.run, [role])
        try:
            wait_for(lambda: outcome.done() or is_ready(runtime))
            if outcome.done():
                outcome.result()
            yield runtime
        finally:
            runtime.stop.set()
        outcome.result()


def is_ready(runtime):
    return runtime.health.respond("/readyz")[0] == 200


def stored(store, id_):
    """The comment as the store has it now, queued or not."""
    (record,) = store.results.records([id_])
    return record.comment(id_) if record and record.body else None


def arrival(store, id_, text=None):
    return wait_for(lambda: (comment := stored(store, id_)) and text in (None, comment.text) and comment)


def deletion(store, id_):
    wait_for(lambda: store.results.statuses([id_])[0].state == "deleted")


def gaps(source):
    return REGISTRY.get_sample_value("nativelike_source_gaps_total", {"source": source}) or 0
