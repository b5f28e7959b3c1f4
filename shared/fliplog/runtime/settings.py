"""Settings, from the environment or `.env`."""

import hashlib
import ipaddress
import os
import secrets
import tempfile
from collections.abc import Callable
from contextlib import suppress
from difflib import get_close_matches
from pathlib import Path
from typing import Literal

import platformdirs
from dotenv.parser import parse_stream
from pydantic import Field, SecretStr, ValidationError, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from fliplog.errors import UsageError
from fliplog.runtime.private_files import make_private

ENV_FILE = ".env"
KEPT_REJECTIONS = 1000
NOTE_QUOTA_MB = 1024
_DATABASE_FILE = "fliplog.db"


class Settings(BaseSettings):
    """One field for each FLIPLOG_* variable."""

    model_config = SettingsConfigDict(
        env_prefix="FLIPLOG_",
        env_file=ENV_FILE,
        env_file_encoding="utf-8-sig",
        env_ignore_empty=True,
        extra="ignore",
    )

    home: Path = Field(
        default_factory=lambda: platformdirs.user_data_path("fliplog", False),
        description="The folder for `fliplog.db` and `secret`; by default the user's data folder, "
        "such as `~/.local/share/fliplog`.",
    )
    database_url: SecretStr | None = Field(
        default=None,
        description="The database, as `postgresql://USER:PASSWORD@HOST/NAME` or as "
        "`sqlite:///FILE` on a local disk; by default `fliplog.db` in the home "
        "folder.",
    )
    kafka: str | None = Field(
        default=None, description="Kafka's bootstrap servers; without them the queue is in-process."
    )
    kafka_security_protocol: Literal["PLAINTEXT", "SSL", "SASL_PLAINTEXT", "SASL_SSL"] = Field(
        default="PLAINTEXT",
        description="How to connect to Kafka: `PLAINTEXT`, `SSL`, `SASL_PLAINTEXT` or `SASL_SSL`.",
    )
    kafka_sasl_mechanism: Literal["PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512"] | None = Field(
        default=None,
        description="The SASL mechanism: `PLAIN` (the default), `SCRAM-SHA-256` or "
        "`SCRAM-SHA-512`.",
    )
    kafka_username: str | None = Field(default=None, description="The SASL user name.")
    kafka_password: SecretStr | None = Field(default=None, description="The SASL password.")
    kafka_ca_file: Path | None = Field(
        default=None,
        description="A PEM file of the authorities to trust for Kafka; by default the system's.",
    )
    kafka_cert_file: Path | None = Field(
        default=None, description="A client certificate for Kafka, in PEM."
    )
    kafka_key_file: Path | None = Field(
        default=None,
        description="The client certificate's unencrypted key, if it has a file of its own.",
    )
    kafka_replication: int | None = Field(
        default=None,
        ge=1,
        le=32767,
        description="The replicas of each topic; by default 3, or all that a smaller cluster has.",
    )
    public_kafka: str | None = Field(
        default=None,
        pattern=r"^[A-Za-z0-9._:,\[\]-]{1,1000}$",
        description="The bootstrap servers that `/guide` gives to everyone, with commas between; "
        "by default it says to ask the operator.",
    )
    topic_prefix: str = Field(
        default="fliplog",
        pattern=r"^[A-Za-z0-9._-]{1,200}$",
        description="The prefix of each topic's name.",
    )
    secret: SecretStr | None = Field(
        default=None,
        description="The 32 or more random characters from which all tokens derive; by default "
        "generated into `secret` in the home folder.",
    )
    checkpoint_key: SecretStr | None = Field(
        default=None,
        description="The private key that signs checkpoints; by default generated into "
        "`checkpoint.key` in the home folder.",
    )
    url: str = Field(
        default="http://127.0.0.1:8000", description="Where clients and commands find a gateway."
    )
    token: SecretStr | None = Field(
        default=None, description="The token of the agent that a client or a command plays as."
    )
    signing_key: str | None = Field(
        default=None,
        description="The file of the private key with which `fliplog.client`, `connect`, `mcp` "
        "and `play` sign for the agent of `FLIPLOG_TOKEN`.",
    )
    rate_limit: int = Field(
        default=2000, ge=1, description="How many requests one agent may make each second."
    )
    kept_rejections: int = Field(
        default=KEPT_REJECTIONS,
        ge=1,
        le=10**9,
        description="How many of one agent's rejections are stored each hour.",
    )
    max_open_matches: int = Field(
        default=1000, ge=1, description="How many matches and seeks one agent may have open."
    )
    max_open_streams: int = Field(
        default=1000,
        ge=1,
        description="How many streams and waiting requests one agent may have open.",
    )
    max_buffer_mb: int = Field(
        default=96,
        ge=1,
        description="A gateway's memory for request bodies and unread answers, in MiB.",
    )
    note_quota_mb: int = Field(
        default=NOTE_QUOTA_MB,
        ge=0,
        description="Each agent's quota of notes in MiB, which the gateway, the command service "
        "and `tournament run` all read.",
    )
    trusted_proxies: str | None = Field(
        default=None,
        description="The addresses and networks whose `X-Forwarded-For` counts, with commas "
        "between, or `none`; by default uvicorn's `FORWARDED_ALLOW_IPS`, or else "
        "loopback.",
    )
    proxy_hops: int = Field(
        default=1,
        ge=1,
        description="With `FLIPLOG_TRUSTED_PROXIES`, how many addresses at the end of "
        "`X-Forwarded-For` were written by your proxies.",
    )
    bot_tokens: SecretStr | None = Field(
        default=None,
        description="House bots' tokens, with commas between, with which `run bot` needs no "
        "database or secret; by default derived from the secret.",
    )
    bot_thinkers: int | None = Field(
        default=None,
        ge=1,
        le=256,
        description="How many searches a bot worker or a `host` service runs at once; by default "
        "one for each core, up to 8.",
    )
    log_level: Literal["debug", "info", "warning", "error"] = Field(
        default="info", description="What the services log: `debug`, `info`, `warning` or `error`."
    )

    @field_validator("trusted_proxies")
    @classmethod
    def _check_networks(cls, listed: str | None) -> str | None:
        """Refuse what is no address or network. uvicorn would take it for a name, in silence."""
        if listed and listed != "none":
            for network in listed.split(","):
                ipaddress.ip_network(network.strip())
        return listed

    @property
    def note_quota(self) -> int:
        """How many bytes of notes each agent may have stored."""
        return self.note_quota_mb * 2**20

    def database(self) -> str:
        """The database's URL. For the default one, this makes the home folder."""
        if self.database_url:
            return self.database_url.get_secret_value()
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
            return self.secret.get_secret_value()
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


def load_settings() -> Settings:
    """The settings. Raises UsageError for one that is misspelt, unreadable or out of range."""
    try:
        _refuse_unknown_variables(list(os.environ), "the environment")
        _refuse_unknown_variables(_names_in_env_file(), ENV_FILE)
        return Settings()
    except ValidationError as invalid:
        faults = (f"FLIPLOG_{str(e['loc'][0]).upper()}: {e['msg']}" for e in invalid.errors())
        raise UsageError("; ".join(faults)) from None
    except UnicodeError:
        raise UsageError("The file .env is not UTF-8; save it as UTF-8.") from None
    except OSError as error:
        raise UsageError(f"Cannot read {ENV_FILE}: {error.strerror}.") from None


def _names_in_env_file() -> list[str]:
    """The variables that `.env` sets. Other programs' lines need not be readable."""
    if not os.path.isfile(ENV_FILE):
        return []
    with open(ENV_FILE, encoding="utf-8-sig") as file:
        statements = list(parse_stream(file))
    for each in statements:
        text = each.original.string
        if each.error and "FLIPLOG" in text.upper():
            line = each.original.line + text.removesuffix(text.lstrip()).count("\n")
            raise UsageError(f"Line {line} of {ENV_FILE} cannot be read. Write it as NAME=VALUE.")
    return [each.key for each in statements if each.key]


def _refuse_unknown_variables(names: list[str], place: str) -> None:
    """Refuse a variable that is meant for Fliplog and is no setting, and name the nearest one."""
    known = [field.upper() for field in Settings.model_fields]
    # For a Service named fliplog-gateway, Kubernetes sets FLIPLOG_GATEWAY_SERVICE_HOST and more.
    services = [name.removesuffix("SERVICE_HOST") for name in names if "_SERVICE_HOST" in name]
    links = tuple(service + kind for service in services for kind in ("SERVICE_", "PORT"))
    for name in names:
        prefix, _, rest = name.upper().partition("_")
        if prefix == "FLIPLOG":
            is_unknown = rest not in (*known, "TEST_DATA") and not name.startswith(links)
        else:
            is_unknown = rest in known and bool(get_close_matches(prefix, ["FLIPLOG"], cutoff=0.85))
        if is_unknown:
            [nearest] = get_close_matches(rest, known, n=1, cutoff=0)
            raise UsageError(
                f"{name}, in {place}, is not a setting. The nearest is FLIPLOG_{nearest}. "
                "Correct it or remove it."
            )
