"""Reading a Postgres URL. Each of libpq's keys is honoured, or refused by name."""

import configparser
import os
import random
import re
import socket
import ssl
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple
from urllib.parse import parse_qsl, unquote, urlencode

from fliplog.errors import UsageError

# A login may hold `?` and `#`. It ends at its first `@`, or at a later one before the host ends.
_URL = re.compile(r"\w+://(?:([^/@]*(?:@[^/?@]*)*)@)?([^/?]*)/?([^?]*)\??(.*)", re.DOTALL)
_HOST_IN_URL = re.compile(r"(\[[^\]]*\]|[^:,]*):?([^,]*),")
# An IPv6 address in brackets, or else a name or folder; then perhaps a port.
_HOST = re.compile(r"(?:\[([^\]]+)\]|([^:]*))(?::([^:]*))?")

# The variable that stands in for a key. asyncpg reads those of the login itself.
_VARIABLES = {
    "application_name": "PGAPPNAME",
    "channel_binding": "PGCHANNELBINDING",
    "connect_timeout": "PGCONNECT_TIMEOUT",
    "gssdelegation": "PGGSSDELEGATION",
    "gssencmode": "PGGSSENCMODE",
    "host": "PGHOST",
    "hostaddr": "PGHOSTADDR",
    "load_balance_hosts": "PGLOADBALANCEHOSTS",
    "min_protocol_version": "PGMINPROTOCOLVERSION",
    "port": "PGPORT",
    "require_auth": "PGREQUIREAUTH",
    "requirepeer": "PGREQUIREPEER",
    "ssl_max_protocol_version": "PGSSLMAXPROTOCOLVERSION",
    "ssl_min_protocol_version": "PGSSLMINPROTOCOLVERSION",
    "sslcert": "PGSSLCERT",
    "sslcertmode": "PGSSLCERTMODE",
    "sslcrl": "PGSSLCRL",
    "sslcrldir": "PGSSLCRLDIR",
    "sslkey": "PGSSLKEY",
    "sslmode": "PGSSLMODE",
    "sslnegotiation": "PGSSLNEGOTIATION",
    "sslrootcert": "PGSSLROOTCERT",
    "sslsni": "PGSSLSNI",
    "target_session_attrs": "PGTARGETSESSIONATTRS",
}
# The keys that asyncpg honours as libpq does.
_FOR_DRIVER = (
    *("user", "password", "passfile", "dbname", "krbsrvname", "gsslib"),
    *("sslmode", "sslnegotiation", "sslrootcert", "sslcrl", "sslcert", "sslkey", "sslpassword"),
    *("ssl_min_protocol_version", "ssl_max_protocol_version"),
)
# What asyncpg cannot do: for each key, the values that do not ask for it, and what to do instead.
_VERIFY = "Remove it, and verify the server with sslmode=verify-full and sslrootcert."
_PASSWORD = "Log in with a password or a client certificate."
_UNSUPPORTED: dict[str, tuple[tuple[str, ...], str]] = {
    "channel_binding": (("disable", "prefer"), _VERIFY),
    "gssdelegation": (("0",), "Remove it."),
    "gssencmode": (("disable", "prefer"), _VERIFY),
    "max_protocol_version": (("3.0", "3.2", "latest"), "Remove it."),
    "min_protocol_version": (("3.0",), "Remove it."),
    "oauth_client_id": ((), _PASSWORD),
    "oauth_client_secret": ((), _PASSWORD),
    "oauth_issuer": ((), _PASSWORD),
    "oauth_scope": ((), _PASSWORD),
    "replication": (("0", "false", "no", "off"), "Remove it."),
    "require_auth": ((), _VERIFY),
    "requirepeer": ((), "Remove it, and keep the socket in a folder that only Postgres can write."),
    "scram_client_key": ((), _PASSWORD),
    "scram_server_key": ((), _PASSWORD),
    "sslcertmode": (("allow",), "Remove it."),
    "sslcompression": (("0",), "Remove it."),
    "sslcrldir": ((), "Join the lists in one file, and name that in sslcrl."),
    "sslkeylogfile": ((), "Set SSLKEYLOGFILE instead."),
    "sslsni": (("1",), "Remove it."),
}
# What the server takes only as a session starts. Any other setting is SET, as PgBouncer requires.
_AT_STARTUP = (
    *("options", "log_connections", "log_disconnections", "ignore_system_indexes"),
    *("post_auth_delay", "local_preload_libraries", "session_preload_libraries"),
    *("jit_debugging_support", "jit_profiling_support"),
)
# For each key: its TCP option's names on Linux and macOS, our default, and the kernel's limit.
_TCP = {
    "keepalives_idle": (("TCP_KEEPIDLE", "TCP_KEEPALIVE"), 10, 32767),
    "keepalives_interval": (("TCP_KEEPINTVL",), 5, 32767),
    "keepalives_count": (("TCP_KEEPCNT",), 3, 127),
    "tcp_user_timeout": (("TCP_USER_TIMEOUT",), 0, 2**31 - 1),
}
_SSL_MODES = ("disable", "allow", "prefer", "require", "verify-ca", "verify-full")
_SSL_SWITCH = {"true": "require", "1": "require", "false": "disable", "0": "disable"}
_ROLES = ("any", "read-write", "read-only", "primary", "standby", "prefer-standby")


class Host(NamedTuple):
    """A server's name, address or socket folder, and its port. With no name, the local server."""

    name: str
    port: int

    def __str__(self) -> str:
        return f"{self.name or 'localhost'}:{self.port}"


@dataclass(frozen=True)
class PostgresUrl:
    """Where and how to connect. `role` is libpq's `target_session_attrs`."""

    hosts: list[Host]
    role: str
    connect_timeout: int
    socket_options: list[tuple[int, int, int]]
    startup_settings: dict[str, str]
    settings: dict[str, str]
    driver_dsn: str = field(repr=False)


def unusable(reason: object) -> UsageError:
    return UsageError(f"FLIPLOG_DATABASE_URL cannot be used: {reason}")


def parse(url: str) -> PostgresUrl:
    """Read a URL, its service file and the PG* variables, in that order of precedence."""
    keys = _Keys(url)
    for key, (harmless, advice) in _UNSUPPORTED.items():
        value = keys.pop(key, None)
        if value is not None and value not in harmless:
            asked = f"{keys.name(key)}={value}" if harmless else keys.name(key)
            raise unusable(f"{asked} is not supported. {advice}")
    _settle_ssl_mode(keys)
    _check_tls_files(keys)
    hosts = _hosts(keys)
    if keys.get("client_encoding") == "auto":
        del keys["client_encoding"]
    fallback_name = keys.pop("fallback_application_name", "fliplog")
    application = {"application_name": keys.pop("application_name", fallback_name)}
    role = keys.choice("target_session_attrs", _ROLES, "read-write" if len(hosts) > 1 else "any")
    return PostgresUrl(
        hosts=hosts,
        role=role,
        connect_timeout=keys.number("connect_timeout", 5, 1, 3600),
        socket_options=_socket_options(keys),
        startup_settings=application | keys.take(_AT_STARTUP),
        driver_dsn=f"postgresql://?{urlencode(keys.take(_FOR_DRIVER))}",
        settings=dict(keys),  # Last, as it is whatever the lines above have left.
    )


class _Keys(dict[str, str]):
    """The connection's keys that are not yet dealt with."""

    def __init__(self, url: str) -> None:
        super().__init__(_keys_in(url))
        self.update(_service_keys(self) | self)
        self._variables = {
            key: name for key, name in _VARIABLES.items() if key not in self and os.getenv(name)
        }
        self.update({key: os.environ[name] for key, name in self._variables.items()})

    def name(self, key: str) -> str:
        """The key as the operator gave it: by its own name, or by its variable."""
        return self._variables.get(key, key)

    def take(self, keys: tuple[str, ...]) -> dict[str, str]:
        return {key: self.pop(key) for key in keys if key in self}

    def choice(self, key: str, values: tuple[str, ...], default: str) -> str:
        value = self.pop(key, default)
        if value not in values:
            raise unusable(f"{self.name(key)} must be one of: {', '.join(values)}.")
        return value

    def number(self, key: str, default: int, least: int, most: int) -> int:
        return _number(self.name(key), self.pop(key, str(default)), least, most)


def _number(name: str, text: str, least: int, most: int) -> int:
    if not re.fullmatch(r"\d{1,10}", text.strip()) or not least <= int(text) <= most:
        # The text is not shown: with a stray "/" in a password, half of that reads as the port.
        raise unusable(f"{name} must be a whole number from {least} to {most}.")
    return int(text)


def _keys_in(url: str) -> dict[str, str]:
    """A URL's keys. As in libpq, those after the `?` win, and `+` and `#` are plain characters."""
    parts = _URL.fullmatch(url)
    assert parts
    login, hosts, database, query = parts.groups("")
    try:
        keys = dict(parse_qsl(query.removesuffix("&").replace("+", "%2B"), strict_parsing=True))
    except ValueError:
        raise unusable("after its ? come KEY=VALUE pairs, with & between them.") from None
    if "database" in keys:
        keys["dbname"] = keys.pop("database")
    user, _, password = login.partition(":")
    names, ports = zip(*_HOST_IN_URL.findall(f"{hosts},"), strict=True)
    named = {
        "user": user,
        "password": password,
        "host": ",".join(names),
        "port": ",".join(ports) if any(ports) else "",
        "dbname": database,
    }
    return {key: unquote(value) for key, value in named.items() if value} | keys


def _service_keys(keys: dict[str, str]) -> dict[str, str]:
    """The keys of the service that is named, if one is, from libpq's connection service file."""
    service = keys.pop("service", os.getenv("PGSERVICE"))
    path = keys.pop("servicefile", os.getenv("PGSERVICEFILE") or "~/.pg_service.conf")
    if not service:
        return {}
    services = configparser.ConfigParser(interpolation=None)
    try:
        services.read(os.path.expanduser(path), encoding="utf-8")
        return {key: value for key, value in services[service].items() if value}
    except (configparser.Error, KeyError, UnicodeError):
        raise unusable(f"the service {service} cannot be read from {path}.") from None


def _hosts(keys: _Keys) -> list[Host]:
    names = keys.pop("host", "").split(",")
    addresses = keys.pop("hostaddr").split(",") if "hostaddr" in keys else [""] * len(names)
    if names == [""]:
        names *= len(addresses)
    ports = keys.pop("port", "").split(",")
    if len(ports) == 1:
        ports *= len(names)
    if not len(names) == len(addresses) == len(ports):
        raise unusable("host, hostaddr and port must list equally many values.")
    hosts = []
    for given, address, port in zip(names, addresses, ports, strict=True):
        name = given
        if parts := _HOST.fullmatch(given):
            name, port = parts[1] or parts[2], parts[3] or port
        if address and name not in ("", address) and keys["sslmode"] == "verify-full":
            raise unusable(
                f"{keys.name('hostaddr')} is not supported beside a host name with "
                "sslmode=verify-full. Remove it."
            )
        hosts.append(Host(address or name, _number("the port", port or "5432", 1, 65535)))
    if keys.choice("load_balance_hosts", ("disable", "random"), "disable") == "random":
        random.shuffle(hosts)
    return hosts


def _socket_options(keys: _Keys) -> list[tuple[int, int, int]]:
    options = [(socket.SOL_SOCKET, socket.SO_KEEPALIVE, keys.number("keepalives", 1, 0, 1))]
    for key, (names, default, most) in _TCP.items():
        given = key in keys
        value = keys.number(key, default, 0, most)
        known = [getattr(socket, name) for name in names if hasattr(socket, name)]
        if value and known:  # Zero leaves the system's default.
            options.append((socket.IPPROTO_TCP, known[0], value))
        elif value and given:
            raise unusable(f"{key} is not supported on this system. Remove it.")
    return options


def _settle_ssl_mode(keys: _Keys) -> None:
    """Leave one `sslmode`: the strictest that it, `ssl` or `requiressl` asks for."""
    asked = []
    if "sslmode" in keys:
        keys["sslmode"] = keys["sslmode"].replace("_", "-")
        asked.append(keys.choice("sslmode", _SSL_MODES, ""))
    if "ssl" in keys:
        keys["ssl"] = keys["ssl"].lower()
        mode = keys.choice("ssl", (*_SSL_SWITCH, *_SSL_MODES), "")
        asked.append(_SSL_SWITCH.get(mode, mode))
    by_variable = not asked and os.getenv("PGREQUIRESSL") == "1"
    if keys.number("requiressl", int(by_variable), 0, 1):
        asked.append("require")
    system = keys.get("sslrootcert") == "system"
    unasked = "verify-full" if system else "verify-ca" if "sslrootcert" in keys else "prefer"
    keys["sslmode"] = max(asked, key=_SSL_MODES.index, default=unasked)
    if system:
        if keys["sslmode"] != "verify-full":
            raise unusable(f"{keys.name('sslrootcert')}=system needs sslmode=verify-full.")
        if not (authorities := ssl.get_default_verify_paths().cafile):
            raise unusable("sslrootcert=system finds no file of authorities. Set SSL_CERT_FILE.")
        keys["sslrootcert"] = authorities


def _check_tls_files(keys: _Keys) -> None:
    """Refuse a file that cannot be loaded, which on connecting would look like an outage."""
    mode = keys["sslmode"]
    has_root = "sslrootcert" in keys or os.path.exists(os.path.expanduser("~/.postgresql/root.crt"))
    verifies = mode.startswith("verify") or (mode == "require" and has_root)
    if verifies and not has_root:
        raise unusable(f"sslmode={mode} needs sslrootcert: a file of authorities, or system.")
    trial = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    for key in ("sslrootcert", "sslcrl", "sslkey", "sslcert"):
        if key not in keys or mode == "disable":
            continue
        try:
            if key == "sslkey":
                Path(keys[key]).read_bytes()
            elif key == "sslcert":
                usual = Path(os.path.expanduser("~/.postgresql/postgresql.key"))
                private_key = keys.get("sslkey", usual if usual.exists() else None)
                trial.load_cert_chain(keys[key], private_key, keys.get("sslpassword", ""))
            elif verifies:
                trial.load_verify_locations(keys[key])
            else:
                raise unusable(
                    f"{keys.name(key)} would be unused, since sslmode={mode} verifies nothing. "
                    "Remove it, or set sslmode=verify-full."
                )
        except OSError as error:
            raise unusable(f"{keys.name(key)}={keys[key]} cannot be loaded: {error}") from None
