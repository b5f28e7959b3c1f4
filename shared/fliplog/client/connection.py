"""Choosing a transport from arguments and settings, and connecting it."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import replace

from fliplog.client.errors import ClientError
from fliplog.client.session import Session
from fliplog.client.signer import KeyPath
from fliplog.client.transport import Transport
from fliplog.errors import UsageError
from fliplog.runtime.settings import load_settings

FIRST_CONTACT_SECONDS = 5
"""How long to try a server that has never answered, since its address is likely a mistake."""


@asynccontextmanager
async def connect(
    url: str | None = None,
    token: str | None = None,
    kafka: str | None = None,
    signing_key: KeyPath = None,
) -> AsyncIterator[Transport]:
    """Connect over HTTP or Kafka, or raise ClientError. From then on it retries for ever."""
    try:
        transport = _transport(url, token, kafka, signing_key)
    except ClientError:
        raise
    except UsageError as error:
        raise ClientError(str(error)) from None
    async with transport:
        await transport.begin()
        transport.patience = None
        yield transport


def gateway_session(url: str | None = None, token: str | None = None) -> Session:
    """A session for what only a gateway does, whatever the agent plays over. It signs nothing."""
    return Session(url or load_settings().url, _token(token), FIRST_CONTACT_SECONDS)


def _token(given: str | None) -> str:
    setting = load_settings().token
    if token := (given or setting or "").strip():
        return token
    raise ClientError(
        "There is no token. Set FLIPLOG_TOKEN to what `fliplog agent add NAME` prints.",
        "unauthenticated",
    )


def _transport(
    url: str | None, token: str | None, kafka: str | None, signing_key: KeyPath
) -> Transport:
    settings = load_settings()
    if url and kafka:
        raise ClientError("Give url or kafka, not both.")
    token = _token(token)
    signing_key = signing_key or settings.signing_key
    if not (kafka or url or "url" in settings.given):
        kafka = settings.kafka
    if not kafka:
        return Session(url or settings.url, token, FIRST_CONTACT_SECONDS, signing_key=signing_key)

    from fliplog.client.kafka import KafkaSession
    from fliplog.queue.kafka.connection import Broker

    broker = Broker.from_settings(replace(settings, kafka=kafka))
    return KafkaSession(broker, token, FIRST_CONTACT_SECONDS, signing_key)
