"""Settings, and the files that they name. `variables.py` reads them from the environment."""

import hashlib
import ipaddress
import os
import secrets
import tempfile
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Literal

import platformdirs

from fliplog.errors import UsageError
from fliplog.runtime.private_files import make_private
from fliplog.runtime.variables import checked, read_variables, secret_variable, variable

KEPT_REJECTIONS = 1000
NOTE_QUOTA_MB = 1024
MIRROR_MARK = "mirror"
"""The empty file that marks a home folder as a mirror's."""
_DATABASE_FILE = "fliplog.db"


def _check_networks(listed: str | None) -> str | None:
    """Refuse what is no address or network. uvicorn would take it for a name, in silence."""
    if listed and listed != "none":
        for network in listed.split(","):
            ipaddress.ip_network(network.strip())
    return listed


@dataclass(eq=False)
class Settings:
    """One field for each FLIPLOG_* variable. `load_settings` reads and checks them."""

    home: Path = variable(
        default_factory=lambda: platformdirs.user_data_path("fliplog", False),
        description="The folder for `fliplog.db` and `secret`; by default the user's data folder, "
        "such as `~/.local/share/fliplog`.",
    )
    database_url: str | None = secret_variable(
        description="The database, as `postgresql://USER:PASSWORD@HOST/NAME` or as "
        "`sqlite:///FILE` on a local disk; by default `fliplog.db` in the home "
        "folder.",
    )
    kafka: str | None = variable(
        default=None, description="Kafka's bootstrap servers; without them the queue is in-process."
    )
    kafka_security_protocol: Literal["PLAINTEXT", "SSL", "SASL_PLAINTEXT", "SASL_SSL"] = variable(
        default="PLAINTEXT",
        description="How to connect to Kafka: `PLAINTEXT`, `SSL`, `SASL_PLAINTEXT` or `SASL_SSL`.",
    )
    kafka_sasl_mechanism: Literal["PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512"] | None = variable(
        default=None,
        description="The SASL mechanism: `PLAIN` (the default), `SCRAM-SHA-256` or "
        "`SCRAM-SHA-512`.",
    )
    kafka_username: str | None = variable(default=None, description="The SASL user name.")
    kafka_password: str | None = secret_variable(description="The SASL password.")
    kafka_ca_file: Path | None = variable(
        default=None,
        description="A PEM file of the authorities to trust for Kafka; by default the system's.",
    )
    kafka_cert_file: Path | None = variable(
        default=None, description="A client certificate for Kafka, in PEM."
    )
    kafka_key_file: Path | None = variable(
        default=None,
        description="The client certificate's unencrypted key, if it has a file of its own.",
    )
    kafka_replication: int | None = variable(
        default=None,
        ge=1,
        le=32767,
        description="The replicas of each topic; by default 3, or all that a smaller cluster has.",
    )
    public_kafka: str | None = variable(
        default=None,
        pattern=r"^[A-Za-z0-9._:,\[\]-]{1,1000}$",
        description="The bootstrap servers that `/guide` gives to everyone, with commas between; "
        "by default it says to ask the operator.",
    )
    topic_prefix: str = variable(
        default="fliplog",
        pattern=r"^[A-Za-z0-9._-]{1,200}$",
        description="The prefix of each topic's name.",
    )
    secret: str | None = secret_variable(
        description="The 32 or more random characters from which all tokens derive; by default "
        "generated into `secret` in the home folder.",
    )
    checkpoint_key: str | None = secret_variable(
        description="The private key that signs checkpoints; by default generated into "
        "`checkpoint.key` in the home folder.",
    )
    url: str = variable(
        default="http://127.0.0.1:8000", description="Where clients and commands find a gateway."
    )
    token: str | None = secret_variable(
        description="The token of the agent that a client or a command plays as."
    )
    signing_key: str | None = variable(
        default=None,
        description="The file of the private key with which `fliplog.client`, `connect`, `mcp` "
        "and `play` sign for the agent of `FLIPLOG_TOKEN`.",
    )
    rate_limit: int = variable(
        default=2000, ge=1, description="How many requests one agent may make each second."
    )
    kept_rejections: int = variable(
        default=KEPT_REJECTIONS,
        ge=1,
        le=10**9,
        description="How many of one agent's rejections are stored each hour.",
    )
    max_open_matches: int = variable(
        default=1000, ge=1, description="How many matches and seeks one agent may have open."
    )
    max_open_streams: int = variable(
        default=1000,
        ge=1,
        description="How many streams and waiting requests one agent may have open.",
    )
    max_buffer_mb: int = variable(
        default=96,
        ge=1,
        description="A gateway's memory for request bodies and unread answers, in MiB.",
    )
    note_quota_mb: int = variable(
        default=NOTE_QUOTA_MB,
        ge=0,
        description="Each agent's quota of notes in MiB, which the gateway, the command service "
        "and `tournament run` all read.",
    )
    trusted_proxies: str | None = variable(
        default=None,
        check=_check_networks,
        description="The addresses and networks whose `X-Forwarded-For` counts, with commas "
        "between, or `none`; by default uvicorn's `FORWARDED_ALLOW_IPS`, or else "
        "loopback.",
    )
    proxy_hops: int = variable(
        default=1,
        ge=1,
        description="With `FLIPLOG_TRUSTED_PROXIES`, how many addresses at the end of "
        "`X-Forwarded-For` were written by your proxies.",
    )
    bot_tokens: str | None = secret_variable(
        description="House bots' tokens, with commas between, with which `run bot` needs no "
        "database or secret; by default derived from the secret.",
    )
    bot_thinkers: int | None = variable(
        default=None,
        ge=1,
        le=256,
        description="How many searches a bot worker or a `host` service runs at once; by default "
        "one for each core, up to 8.",
    )
    log_level: Literal["debug", "info", "warning", "error"] = variable(
        default="info", description="What the services log: `debug`, `info`, `warning` or `error`."
    )
    given: frozenset[str] = frozenset()
    """The names of those that were set, even to their default."""

    @property
    def note_quota(self) -> int:
        """How many bytes of notes each agent may have stored."""
        return self.note_quota_mb * 2**20

    def database(self) -> str:
        """The database's URL. For the default one, this makes the home folder."""
        if self.database_url:
            self._refuse_mirror_with_other_database(self.database_url)
            return self.database_url
        path = str(self._home() / _DATABASE_FILE)
        return "sqlite:///" + path.replace("%", "%25").replace("?", "%3F")

    def sqlite_file(self) -> Path | None:
        """The database's file, if it is SQLite's. Unlike `database`, this makes no home folder."""
        if not self.database_url:
            return self.home.expanduser().absolute() / _DATABASE_FILE
        return sqlite_path(self.database())

    def witness_file(self) -> Path:
        """The file in which `RollbackDetector` keeps the log's last known heads."""
        if file := self.sqlite_file():
            return file.with_name(f"{file.name}.witness")
        name = hashlib.sha256(self.database().encode(errors="replace")).hexdigest()[:16]
        return self.home.expanduser().absolute() / f"postgres-{name}.witness"

    def server_secret(self, may_generate: bool = False) -> str:
        """FLIPLOG_SECRET, or else the one in the home folder."""
        if self.secret:
            return self.secret
        if not may_generate and not (self._home() / "secret").exists():
            raise UsageError(
                f"This database was made with a secret that is not in {self._home()}. "
                "Set FLIPLOG_SECRET to it, or FLIPLOG_HOME to the folder that has it."
            )
        return self.private_file("secret", lambda: secrets.token_urlsafe(32))

    def private_file(self, name: str, generate: Callable[[], str]) -> str:
        """A file in the home folder that only its owner can read, made on first use."""
        path = self._home() / name
        try:
            if not path.exists():
                # Linking a whole file into place lets one of two racing processes win cleanly.
                with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft:
                    print(generate(), file=draft, flush=True)
                    os.fsync(draft.fileno())
                    with suppress(FileExistsError):
                        os.link(draft.name, path)
            make_private(path)
            return path.read_text().strip()
        except OSError as error:
            raise UsageError(f"Cannot use {path}: {error.strerror}. Set FLIPLOG_HOME.") from None

    def _refuse_mirror_with_other_database(self, url: str) -> None:
        """Whoever names a mirror's folder means its log, and must not be shown another."""
        home = self.home.expanduser()
        if os.path.isfile(home / MIRROR_MARK):
            named = sqlite_path(url)
            if not named or named.resolve() != (home / _DATABASE_FILE).resolve():
                raise UsageError(
                    f"{home} is a mirror, but FLIPLOG_DATABASE_URL names another database. "
                    "To read the mirror, set that to nothing: FLIPLOG_DATABASE_URL="
                )

    def _home(self) -> Path:
        home = self.home.expanduser().absolute()
        try:
            home.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise UsageError(f"Cannot use {home}: {error.strerror}. Set FLIPLOG_HOME.") from None
        return home


def sqlite_path(url: str) -> Path | None:
    """The file that a URL of the form `sqlite:///FILE` names. None for any other URL."""
    # Imported here, since a client reads the settings too and has no use for SQLAlchemy.
    from sqlalchemy import make_url
    from sqlalchemy.exc import ArgumentError

    try:
        parsed = make_url(url)
    except (ArgumentError, ValueError):
        return None
    if parsed.get_backend_name().lower() != "sqlite" or parsed.host or "?" in url:
        return None
    return Path(parsed.database) if parsed.database and parsed.database != ":memory:" else None


VARIABLES = {each.name: each for each in fields(Settings) if each.metadata}


def load_settings(**overrides: object) -> Settings:
    """The settings. Raises UsageError for one that is misspelt, unreadable or out of range."""
    values = checked(VARIABLES, {**read_variables(VARIABLES), **overrides})
    return Settings(**values, given=frozenset(values))
