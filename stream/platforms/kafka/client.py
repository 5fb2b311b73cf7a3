"""kafka-python's options, and what its errors mean."""

import logging
import ssl
from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from contextlib import ExitStack, closing, contextmanager
from threading import Thread
from typing import Any

from kafka import KafkaConsumer, KafkaProducer, errors

from nativelike.model import NativelikeError
from nativelike.stream.platforms.kafka.settings import KafkaAccess, KafkaSettings
from nativelike.stream.platforms.platform import Identity, UnreachableError

_REFUSALS = (
    errors.SaslAuthenticationFailedError,
    errors.UnsupportedSaslMechanismError,
    ssl.SSLError,
    ssl.SSLCertVerificationError,
)

# This logger warns whenever the scorer has held the interpreter for a tenth of a second.
logging.getLogger("kafka.net.selector").setLevel(logging.ERROR)


def client_options(access: KafkaAccess, client: type, **defaults: Any) -> dict[str, Any]:
    """Arguments for KafkaConsumer or KafkaProducer. The user's options win, and each client gets those it knows."""
    if unknown := sorted(access.options.keys() - {*KafkaConsumer.DEFAULT_CONFIG, *KafkaProducer.DEFAULT_CONFIG}):
        raise NativelikeError(f"kafka_options: kafka-python has no option {unknown[0]!r}")
    known = client.DEFAULT_CONFIG  # type: ignore[attr-defined]
    options = {"bootstrap_servers": list(access.brokers), "client_id": "nativelike", "bootstrap_timeout_ms": 10_000}
    merged: dict[str, Any] = options | defaults | dict(access.options)
    given = {name: value for name, value in merged.items() if name in known}
    if isinstance(given.get("api_version"), list):
        given["api_version"] = tuple(given["api_version"])
    return given


@contextmanager
def plain_errors(access: KafkaAccess) -> Iterator[None]:
    """Turns what waiting cannot mend into NativelikeError, and Kafka's other errors into UnreachableError."""
    try:
        yield
    except errors.KafkaConfigurationError as error:
        raise NativelikeError(f"kafka_options: {error}") from None
    except (errors.SaslAuthenticationFailedError, errors.UnsupportedSaslMechanismError):
        raise NativelikeError(
            "Kafka refused the login: check kafka_username, kafka_password and kafka_sasl_mechanism"
        ) from None
    except errors.AuthorizationError as error:
        raise NativelikeError(f"Kafka refused access ({type(error).__name__}): check this user's ACLs") from None
    except ssl.SSLError as error:
        raise NativelikeError(f"Kafka's TLS failed: check kafka_ca, kafka_certificate and kafka_key: {error}") from None
    except errors.KafkaError as error:
        raise UnreachableError(
            f"cannot use Kafka at {', '.join(access.brokers)} ({type(error).__name__}): "
            "check that it is up, and kafka_brokers and kafka_security"
        ) from None


@contextmanager
def _real_cause() -> Iterator[None]:
    """kafka-python logs why it cannot connect, and then raises a mere timeout. This raises a refusal instead."""
    refusals: list[BaseException] = []

    def note(record: logging.LogRecord) -> bool:
        logged = [arg for arg in record.args or () if isinstance(arg, BaseException)]
        refusals.extend(e for arg in logged for e in (arg, arg.__context__) if e and type(e) in _REFUSALS)
        return True

    logger = logging.getLogger("kafka.net.manager")
    logger.addFilter(note)
    try:
        yield
    except errors.KafkaTimeoutError as timeout:
        raise (refusals[-1] if refusals else timeout) from None
    finally:
        logger.removeFilter(note)


def list_topics(consumer: KafkaConsumer) -> set[str]:
    """Asks a broker. `consumer.topics()` and `consumer.bootstrap()` can wait for ever if none answers."""
    answer: Future[set[str]] = Future()

    def ask() -> None:
        try:
            answer.set_result(consumer.topics())
        except Exception as error:
            answer.set_exception(error)

    Thread(target=ask, name="kafka topics", daemon=True).start()
    try:
        return answer.result(consumer.config["bootstrap_timeout_ms"] / 1000)
    except TimeoutError:
        raise errors.KafkaTimeoutError from None


@contextmanager
def open_consumer(access: KafkaAccess, **defaults: Any) -> Iterator[KafkaConsumer]:
    """A connected consumer that never commits by itself. Errors in the block go through `plain_errors`."""
    options = client_options(access, KafkaConsumer, allow_auto_create_topics=False, metrics_enabled=False, **defaults)
    with plain_errors(access), ExitStack() as stack:
        # A constructor that cannot reach a broker leaves its network thread running, so that is closed from here.
        def network(**config: Any) -> Any:
            return stack.enter_context(closing(KafkaConsumer.DEFAULT_CONFIG["kafka_client"](**config)))

        with _real_cause():
            consumer = KafkaConsumer(**options | {"enable_auto_commit": False, "kafka_client": network})
            stack.pop_all()
            stack.callback(consumer.close, timeout_ms=2000)
            list_topics(consumer)
        yield consumer


def check(settings: KafkaSettings, topics: Sequence[str] = ()) -> Identity:
    access, topics = settings.kafka_access(), list(filter(None, [*topics, settings.kafka_flags_topic]))
    with open_consumer(access) as consumer:
        found = list_topics(consumer)
    missing = [f"there is no topic {t}: create it, or let this user describe it" for t in topics if t not in found]
    return Identity(", ".join(access.brokers), problems=tuple(missing))
