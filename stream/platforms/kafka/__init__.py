"""Kafka topics of comments to read, and one that gets the flags."""

from functools import partial

from nativelike.model.results import Markup as Markup
from nativelike.stream.platforms.kafka.settings import KafkaSettings
from nativelike.stream.platforms.platform import Feeding, Lazy, Option, Platform, Reading
from nativelike.stream.platforms.platform import Posting as Posting
from nativelike.stream.platforms.style import Style as Style
from nativelike.stream.platforms.style import backslashed as backslashed
from nativelike.stream.platforms.style import entities as entities
from nativelike.stream.platforms.style import unlinked as unlinked

_lazy = partial(Lazy, __name__)

PLATFORM = Platform(
    name="kafka",
    settings=KafkaSettings,
    credentials=("kafka_brokers",),
    check=_lazy("client:check"),
    reading=Reading(
        about="Read JSON records from Kafka topics. Start several to share the partitions.",
        places="kafka_topics",
        source=_lazy("source:prepare"),
        options=(
            Option("--brokers", "kafka_brokers", "HOST:PORT,...", "Bootstrap brokers."),
            Option("--group", "kafka_group", "NAME", "The consumer group."),
            Option("--field", "kafka_fields", "OURS=YOURS", "Your name for a field, as in text=message."),
        ),
    ),
    feeding=Feeding("kafka_flags_topic", _lazy("outlet:KafkaOutlet")),
)
