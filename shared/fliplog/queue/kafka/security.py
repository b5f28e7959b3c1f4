"""TLS and SASL for Kafka: a client's arguments from the settings, and why a login failed."""

import ssl
from typing import Any

from aiokafka.conn import collect_hosts, create_conn
from aiokafka.errors import KafkaError, SaslAuthenticationFailed, UnsupportedSaslMechanismError

from fliplog.errors import UsageError
from fliplog.runtime.settings import Settings

_FOR_SASL = ("kafka_sasl_mechanism", "kafka_username", "kafka_password")
_FOR_TLS = ("kafka_ca_file", "kafka_cert_file", "kafka_key_file")


def security_options(settings: Settings) -> dict[str, Any]:
    """A client's security arguments. A setting that the protocol would ignore is refused."""
    protocol = settings.kafka_security_protocol
    tls, sasl = protocol.endswith("SSL"), protocol.startswith("SASL")
    for name in (*(() if sasl else _FOR_SASL), *(() if tls else _FOR_TLS)):
        if getattr(settings, name):
            raise UsageError(
                f"FLIPLOG_{name.upper()} has no effect while FLIPLOG_KAFKA_SECURITY_PROTOCOL is "
                f"{protocol}. Set that to {'SASL_SSL' if sasl or name in _FOR_SASL else 'SSL'}."
            )
    options: dict[str, Any] = {"security_protocol": protocol}
    if tls:
        options["ssl_context"] = _context(settings)
    if sasl:
        if not (settings.kafka_username and settings.kafka_password):
            raise UsageError(f"{protocol} needs FLIPLOG_KAFKA_USERNAME and FLIPLOG_KAFKA_PASSWORD.")
        options["sasl_mechanism"] = settings.kafka_sasl_mechanism or "PLAIN"
        options["sasl_plain_username"] = settings.kafka_username
        options["sasl_plain_password"] = settings.kafka_password
    return options


async def why_not_connected(servers: str, security: dict[str, Any]) -> Exception | None:
    """Find why a bootstrap failed by connecting again, since aiokafka tells only its log."""
    host, port, _ = collect_hosts(servers, randomize=False)[0]
    try:
        connection = await create_conn(host, port, request_timeout_ms=2000, **security)
    except SaslAuthenticationFailed:
        cause = "the login was refused: check FLIPLOG_KAFKA_USERNAME and FLIPLOG_KAFKA_PASSWORD"
    except UnsupportedSaslMechanismError:
        cause = "the broker does not offer this FLIPLOG_KAFKA_SASL_MECHANISM"
    except ssl.SSLCertVerificationError as error:
        cause = f"its certificate is not trusted, {error.verify_message}: see FLIPLOG_KAFKA_CA_FILE"
    except (KafkaError, ssl.SSLError, ConnectionResetError):
        cause = "it hung up: check FLIPLOG_KAFKA_SECURITY_PROTOCOL, and any client certificate"
    except OSError as error:
        return error
    else:
        connection.close()
        return None
    return ConnectionError(cause)


def _context(settings: Settings) -> ssl.SSLContext:
    """A TLS context that always checks the broker's certificate and name."""
    paths = (getattr(settings, name) for name in _FOR_TLS)
    authority, certificate, key = (path and path.expanduser() for path in paths)
    try:
        context = ssl.create_default_context(cafile=authority)
    except OSError as error:
        raise UsageError(
            f"FLIPLOG_KAFKA_CA_FILE must be a file of PEM certificates: {error.strerror}."
        ) from None
    # Python 3.13 turns this on, and so refuses an authority that lacks a key usage, as one from a
    # plain `openssl req -x509` does. The chain and the name are checked all the same.
    context.verify_flags &= ~ssl.VERIFY_X509_STRICT
    if key and not certificate:
        raise UsageError("FLIPLOG_KAFKA_KEY_FILE needs FLIPLOG_KAFKA_CERT_FILE.")
    try:
        if certificate:
            # Without a password OpenSSL would ask the terminal for one.
            context.load_cert_chain(certificate, key, password="")
    except OSError as error:
        raise UsageError(
            "FLIPLOG_KAFKA_CERT_FILE and FLIPLOG_KAFKA_KEY_FILE must be a PEM certificate and its "
            f"unencrypted key: {error.strerror}."
        ) from None
    return context
