"""The options with which to connect to Postgres, from FLIPLOG_DATABASE_URL.

asyncpg parses the URL. But it sends each key that it does not know to the server, after logging
in, and ignores some of libpq's variables. So a key that asks for more security than asyncpg has is
refused here, before any password is sent.
"""

import configparser
import os
import re
import ssl
from dataclasses import dataclass, field
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, urlencode, urlsplit

from asyncpg import ClientConfigurationError
from asyncpg.connect_utils import _parse_connect_dsn_and_args

from fliplog.errors import UsageError

CONNECT_TIMEOUT_SECONDS = 5

_TLS_FILE_KEYS = ("sslrootcert", "sslcrl", "sslcert", "sslkey")
_DRIVER_KEYS = (
    *("host", "port", "dbname", "database", "user", "password", "passfile"),
    *("target_session_attrs", "krbsrvname", "gsslib", "sslmode", "sslnegotiation", "sslpassword"),
    *("ssl_min_protocol_version", "ssl_max_protocol_version", *_TLS_FILE_KEYS),
)
# The keys that asyncpg cannot honour, each with the values that ask for nothing.
_UNSUPPORTED_KEYS: dict[str, tuple[str, ...]] = {
    "channel_binding": ("disable", "prefer"),
    "gssencmode": ("disable", "prefer"),
    "keepalives": ("1",),
    "load_balance_hosts": ("disable",),
    "max_protocol_version": ("3.0", "3.2", "latest"),
    "min_protocol_version": ("3.0",),
    "sslcertmode": ("allow",),
    "sslsni": ("1",),
    "tcp_user_timeout": ("0",),
    **dict.fromkeys(("gssdelegation", "replication", "requiressl", "sslcompression"), ("0",)),
    **dict.fromkeys(("hostaddr", "require_auth", "requirepeer", "sslcrldir", "sslkeylogfile"), ()),
    **dict.fromkeys(("oauth_client_secret", "scram_client_key", "scram_server_key", "ssl"), ()),
}
# The variables that stand in for a key. asyncpg reads those of the other keys itself.
_VARIABLES = {
    "application_name": "PGAPPNAME",
    "channel_binding": "PGCHANNELBINDING",
    "connect_timeout": "PGCONNECT_TIMEOUT",
    "gssencmode": "PGGSSENCMODE",
    "hostaddr": "PGHOSTADDR",
    "require_auth": "PGREQUIREAUTH",
    "requirepeer": "PGREQUIREPEER",
    "requiressl": "PGREQUIRESSL",
    "sslcertmode": "PGSSLCERTMODE",
    "sslcrldir": "PGSSLCRLDIR",
    "sslmode": "PGSSLMODE",
    "sslrootcert": "PGSSLROOTCERT",
    "target_session_attrs": "PGTARGETSESSIONATTRS",
}
_BAD_FORM = (
    "it must look like postgresql://USER:PASSWORD@HOST:PORT/NAME?KEY=VALUE&KEY=VALUE. "
    "In a password, write @ as %40, / as %2F, ? as %3F, # as %23 and [ ] as %5B %5D."
)


class Host(NamedTuple):
    """A server's name, address or Unix socket, and its port."""

    name: str
    port: int

    def __str__(self) -> str:
        return f"{self.name}:{self.port}"


@dataclass(frozen=True)
class ConnectionOptions:
    """Where and how to connect. `role` is libpq's `target_session_attrs`.

    `settings` are SET after connecting, since PgBouncer refuses them as `startup_settings`.
    """

    hosts: list[Host]
    role: str
    connect_timeout_seconds: int
    startup_settings: dict[str, str]
    settings: dict[str, str]
    dsn: str = field(repr=False)


def bad_url(reason: object) -> UsageError:
    return UsageError(f"FLIPLOG_DATABASE_URL cannot be used: {reason}")


def connection_options(url: str) -> ConnectionOptions:
    """Read a URL, its service file and the PG* variables, in that order of precedence."""
    try:
        parts = urlsplit(url)
        keys = dict(parse_qsl(parts.query, strict_parsing=True))
    except ValueError:
        raise bad_url(_BAD_FORM) from None
    # An unescaped password ends early, and its other half would be taken for a host or a name.
    if "#" in url or parts.netloc.count("@") > 1 or "@" in (parts.path or parts.query):
        raise bad_url(_BAD_FORM)
    keys = _service_keys(keys) | keys
    keys = {key: os.environ[name] for key, name in _VARIABLES.items() if os.getenv(name)} | keys
    if "ssl" in keys and "sslmode" not in keys:
        mode = keys.pop("ssl")
        keys["sslmode"] = {"true": "require", "false": "disable"}.get(mode, mode)
    _remove_unsupported(keys)
    _use_root_certificate(keys)

    timeout = keys.pop("connect_timeout", str(CONNECT_TIMEOUT_SECONDS))
    if not re.fullmatch(r"[1-9][0-9]{0,3}", timeout):
        raise bad_url("connect_timeout must be a whole number from 1 to 9999.")
    startup = {"application_name": "fliplog"} | _pop_keys(keys, ("application_name", "options"))
    driver_keys = _pop_keys(keys, _DRIVER_KEYS)
    dsn = f"postgresql://{parts.netloc}{parts.path}?{urlencode(driver_keys)}"
    hosts, role = _parse_with_driver(dsn, driver_keys)
    return ConnectionOptions(hosts, role, int(timeout), startup, keys, dsn)


def _pop_keys(keys: dict[str, str], names: tuple[str, ...]) -> dict[str, str]:
    return {name: keys.pop(name) for name in names if name in keys}


def _service_keys(keys: dict[str, str]) -> dict[str, str]:
    """The keys of the named service. asyncpg would ignore a missing service, and unknown keys."""
    service = keys.pop("service", os.getenv("PGSERVICE"))
    path = keys.pop("servicefile", os.getenv("PGSERVICEFILE") or "~/.pg_service.conf")
    if not service:
        return {}
    services = configparser.ConfigParser(interpolation=None)
    try:
        services.read(os.path.expanduser(path), encoding="utf-8")
        return {key: value for key, value in services[service].items() if value}
    except (configparser.Error, KeyError, UnicodeError):
        raise bad_url(f"the service {service} cannot be read from {path}.") from None


def _remove_unsupported(keys: dict[str, str]) -> None:
    """Remove the keys that asyncpg cannot honour. Raises UsageError if one asks for anything."""
    for key, value in _pop_keys(keys, tuple(_UNSUPPORTED_KEYS)).items():
        if value not in _UNSUPPORTED_KEYS[key]:
            name = _VARIABLES[key] if key in _VARIABLES and os.getenv(_VARIABLES[key]) else key
            raise bad_url(
                f"{name} is not supported. Remove it. For a secure connection, give "
                "sslmode=verify-full and sslrootcert."
            )


def _use_root_certificate(keys: dict[str, str]) -> None:
    """Make `sslrootcert` turn verification on, and resolve its value `system`."""
    if keys.get("sslrootcert") == "system":
        if keys.setdefault("sslmode", "verify-full") != "verify-full":
            raise bad_url("sslrootcert=system needs sslmode=verify-full.")
        if not (authorities := ssl.get_default_verify_paths().cafile):
            raise bad_url("sslrootcert=system finds no file of authorities. Set SSL_CERT_FILE.")
        keys["sslrootcert"] = authorities
    elif "sslrootcert" in keys:
        keys.setdefault("sslmode", "verify-ca")


def _parse_with_driver(dsn: str, keys: dict[str, str]) -> tuple[list[Host], str]:
    """Parse a URL with asyncpg, for its hosts and its `target_session_attrs`.

    asyncpg also checks the options that it knows, and loads the TLS files.
    """
    arguments: dict[str, Any] = dict.fromkeys(
        (
            *("host", "port", "user", "password", "passfile", "database", "ssl", "service"),
            *("servicefile", "direct_tls", "server_settings", "target_session_attrs"),
            *("krbsrvname", "gsslib"),
        )
    )
    try:
        # asyncpg ignores the key `port` if the host stands before the `?`.
        if "port" in keys and not re.search(r":\d+(,|$)", urlsplit(dsn).netloc):
            arguments["port"] = [int(port) for port in keys["port"].split(",")]
        addresses, parsed = _parse_connect_dsn_and_args(dsn=dsn, **arguments)
    except ClientConfigurationError as error:
        raise bad_url(" ".join(str(error).split())) from None
    except OSError as error:
        files = " or ".join(f"{key}={keys[key]}" for key in _TLS_FILE_KEYS if key in keys)
        raise bad_url(f"{files or 'a TLS file'} cannot be loaded: {error}") from None
    except (ValueError, IndexError):
        raise bad_url(_BAD_FORM) from None  # The driver's own words may quote the password.

    if parsed.ssl and parsed.ssl.verify_mode == ssl.CERT_NONE:
        for key in keys.keys() & {"sslrootcert", "sslcrl"}:
            raise bad_url(f"{key} would be unused. Remove it, or set sslmode=verify-full.")
    # A Unix socket's path ends in its port.
    hosts = [
        Host(each, int(each.rpartition(".")[2])) if isinstance(each, str) else Host(*each)
        for each in addresses
    ]
    if not all(1 <= host.port <= 65535 for host in hosts):
        raise bad_url("a port must be from 1 to 65535.")
    has_several_servers = sum(not host.name.startswith("/") for host in hosts) > 1
    if has_several_servers and "target_session_attrs" not in keys:
        return hosts, "read-write"
    return hosts, parsed.target_session_attrs.value
