from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field, SecretStr

from nativelike.model import NativelikeError
from nativelike.model.results import Markup
from nativelike.stream.parsing import FIELD_NAMES
from nativelike.stream.settings import Area, reveal, shaped

Topic = Annotated[str, shaped(r"([A-Za-z0-9._-]{1,249})", "a topic's name")]
Broker = Annotated[str, shaped(r"((?:[\w.-]+|\[[0-9a-fA-F:]+\])(?::[0-9]{1,5})?)", "a broker's HOST:PORT")]


def _known_fields(mapping: dict[str, str]) -> dict[str, str]:
    if unknown := sorted(mapping.keys() - FIELD_NAMES.keys()):
        raise ValueError(f"{unknown[0]!r} is not one of {', '.join(FIELD_NAMES)}")
    return mapping


def _no_secrets(options: dict[str, Any]) -> dict[str, Any]:
    if any("password" in name for name in options):
        raise ValueError("passwords go in NATIVELIKE_KAFKA_PASSWORD or NATIVELIKE_KAFKA_KEY_PASSWORD")
    return options


@dataclass(frozen=True, slots=True)
class KafkaAccess:
    brokers: tuple[str, ...]
    options: Mapping[str, Any] = field(repr=False)


class KafkaSettings(Area):
    """Kafka"""

    kafka_brokers: tuple[Broker, ...] = Field((), description="Bootstrap brokers, each as HOST:PORT.")
    kafka_topics: tuple[Topic, ...] = Field((), description="The topics of comments to read.")
    kafka_group: str = Field("nativelike", min_length=1, description="The consumer group.")
    kafka_key_is_id: bool = Field(
        False, description="Whether a record with no id field takes its key as its id, and so replaces the one before."
    )
    kafka_fields: Annotated[dict[str, str], AfterValidator(_known_fields)] = Field(
        {}, description='Your names for a record\'s fields, as in {"text": "payload.message"}.'
    )
    kafka_community: str = Field("default", min_length=1, description="The community of records that name none.")
    kafka_markup: Markup = Field(Markup.REDDIT, description="The markup of records that name none.")
    kafka_security: Literal["PLAINTEXT", "SSL", "SASL_PLAINTEXT", "SASL_SSL"] = Field(
        "PLAINTEXT", description="The security protocol."
    )
    kafka_sasl_mechanism: Literal["PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512"] = Field(
        "PLAIN", description="The SASL mechanism."
    )
    kafka_username: str | None = Field(None, description="The SASL user.")
    kafka_password: SecretStr | None = Field(None, description="The SASL password.")
    kafka_ca: Path | None = Field(None, description="A PEM file of authorities to trust. Default: the system's.")
    kafka_certificate: Path | None = Field(None, description="A PEM client certificate, for mutual TLS.")
    kafka_key: Path | None = Field(None, description="Its PEM private key.")
    kafka_key_password: SecretStr | None = Field(None, description="That key's password.")
    kafka_options: Annotated[dict[str, Any], AfterValidator(_no_secrets)] = Field(
        {}, description='More options for kafka-python, as in {"session_timeout_ms": 10000}.'
    )
    kafka_flags_topic: Topic | None = Field(None, description="Gets the result for each flagged comment.")

    def kafka_access(self) -> KafkaAccess:
        self.need("kafka_brokers")
        options: dict[str, Any] = {"security_protocol": self.kafka_security}
        if self.kafka_security.startswith("SASL") and "sasl_mechanism" not in self.kafka_options:
            options["sasl_mechanism"] = self.kafka_sasl_mechanism
            options["sasl_plain_username"] = self.need("kafka_username")
            options["sasl_plain_password"] = self.need("kafka_password")
        elif self.kafka_password:
            raise NativelikeError("kafka_password needs kafka_security SASL_SSL and a kafka_sasl_mechanism")
        files = {"ssl_cafile": self.kafka_ca, "ssl_certfile": self.kafka_certificate, "ssl_keyfile": self.kafka_key}
        for option, path in files.items():
            if path is None:
                continue
            if not self.kafka_security.endswith("SSL"):
                raise NativelikeError(f"{path} would not be used: set kafka_security to SSL or SASL_SSL")
            if not path.is_file():
                raise NativelikeError(f"{path}: no such file")
            options[option] = str(path)
        options["ssl_password"] = reveal(self.kafka_key_password)
        return KafkaAccess(self.kafka_brokers, options | self.kafka_options)
