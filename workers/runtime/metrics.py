"""The pipeline's metrics. Other roles define theirs beside their own code, in the same default registry."""

from prometheus_client import Counter, Gauge, Histogram, disable_created_metrics

disable_created_metrics()

SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.15, 0.25, 0.5, 1, 2.5, 5, 15, 60, 300, 1800)

INGESTED = Counter("nativelike_ingested_total", "Comments read, by what became of them.", ["source", "outcome"])
SOURCE_LAG = Gauge("nativelike_source_lag_seconds", "Age of the newest comment of the last batch.", ["source"])
SOURCE_GAPS = Counter("nativelike_source_gaps_total", "Times that a source is known to have missed some.", ["source"])
QUEUE_FULL = Counter("nativelike_queue_full_seconds_total", "Time spent waiting for room in the queue.", ["source"])
BACKLOG = Gauge("nativelike_backlog", "Comments waiting or being scored, across all workers.")
DEAD_WAITING = Gauge("nativelike_dead_letters_waiting", "Dead letters now stored, across all workers.")
DEAD_LETTERS = Counter("nativelike_dead_letters_total", "Records set aside.", ["stage"])
OUTAGES = Counter("nativelike_outage_retries_total", "Failed attempts to reach Redis or a source.", ["service"])

SCORED = Counter("nativelike_scored_total", "Comments taken off the queue, by what became of them.", ["outcome"])
RECLAIMED = Counter("nativelike_reclaimed_total", "Comments taken over from another worker.")
FLAGS = Counter("nativelike_flags_total", "Flags stored.")
SCANS = Counter("nativelike_scans_total", "Scans on request answered.")
CACHE = Counter("nativelike_cache_lookups_total", "Passages looked up in the cache.", ["result"])
LATENCY = Histogram("nativelike_latency_seconds", "From ingest to stored result.", buckets=SECONDS)
QUEUE_WAIT = Histogram("nativelike_queue_wait_seconds", "From ingest to being taken by a worker.", buckets=SECONDS)
STAGE = Histogram("nativelike_stage_seconds", "Time in each stage of scoring a batch.", ["stage"], buckets=SECONDS)
BATCH_SIZE = Histogram("nativelike_batch_size", "Comments in a batch.", buckets=[2**n for n in range(13)])
MODEL = Gauge("nativelike_model_info", "The model in use.", ["version", "device"])
FELL_BACK = Gauge("nativelike_model_fell_back", "1 if the tuned path failed its start-up check.")

# A series that first appears at 1 has no increase to alert on.
for _metric, _labels in (
    (DEAD_LETTERS, ("read", "score")),
    (SCORED, ("stored", "superseded", "expired", "dead")),
    (CACHE, ("hit", "miss")),
    (OUTAGES, ("redis",)),
):
    for _label in _labels:
        _metric.labels(_label)
