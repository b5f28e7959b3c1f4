"""Each key that people paste into a Postgres URL is honoured, or refused by name."""

import os
import secrets
import socket
import ssl
import subprocess
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

import pytest

from fliplog.errors import UnavailableError, UsageError
from fliplog.store.connection import connect
from fliplog.store.postgres.options import connection_options
from tests.deploy.secured import secured_postgres
from tests.store.connecting import opened, scalar
from tests.support.certificates import Authority
from tests.support.command_line import fliplog
from tests.support.servers import private_postgres, require

NOWHERE = "postgresql://fliplog:hunter2@127.0.0.1:1/arena"
# The key words of libpq 18.
LIBPQ = """
host hostaddr port dbname user password passfile require_auth channel_binding connect_timeout
client_encoding options application_name fallback_application_name keepalives keepalives_idle
keepalives_interval keepalives_count tcp_user_timeout replication gssencmode sslmode requiressl
sslnegotiation sslcompression sslcert sslkey sslkeylogfile sslpassword sslcertmode sslrootcert
sslcrl sslcrldir sslsni requirepeer ssl_min_protocol_version ssl_max_protocol_version
min_protocol_version max_protocol_version krbsrvname gsslib gssdelegation scram_client_key
scram_server_key service target_session_attrs load_balance_hosts oauth_issuer oauth_client_id
oauth_client_secret oauth_scope
"""


@pytest.fixture(autouse=True)
def _no_files_of_libpq(monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path))


async def answer(address, statement):
    async with opened(address) as store:
        return await store.read(scalar, statement)


@pytest.mark.parametrize("key", LIBPQ.split())
async def test_no_key_of_libpq_is_dropped_in_silence(postgres, key):
    address = f"{postgres.url()}?{key}=1"
    try:
        is_for_the_server = key in connection_options(address).settings
    except UsageError as refusal:
        assert key in str(refusal) or key.endswith("protocol_version")
        return
    if is_for_the_server:
        with pytest.raises(UsageError, match=f"the server refuses one of its keys: .*{key}"):
            await answer(address, "SELECT 1")


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ("channel_binding=require", "channel_binding is not supported"),
        ("gssencmode=require", "gssencmode is not supported"),
        ("require_auth=scram-sha-256", "require_auth is not supported"),
        ("oauth_client_secret=hunter2", "oauth_client_secret is not supported"),
        ("sslcertmode=require", "sslcertmode is not supported"),
        ("sslmode=on", "`sslmode` parameter must be one of"),
        ("ssl=maybe", "`sslmode` parameter must be one of"),
        ("sslmode=verify-full", "root certificate file .* does not exist"),
        ("sslmode=require&sslrootcert=system", "system needs sslmode=verify-full"),
        ("sslmode=verify-ca&sslrootcert=missing.pem", "sslrootcert=missing.pem cannot be loaded"),
        (f"sslcert={__file__}", "sslcert=.* cannot be loaded"),
        (f"sslcert={__file__}&sslkey=missing.key", "sslkey=missing.key cannot be loaded"),
        ("sslmode=prefer&sslcrl=list.pem", "sslcrl would be unused"),
        ("requiressl=1", "requiressl is not supported"),
        ("ssl=true&sslmode=allow", "ssl is not supported"),
        ("connect_timeout=0", "connect_timeout must be a whole number from 1"),
        ("keepalives=0", "keepalives is not supported"),
        ("target_session_attrs=master", "target_session_attrs is expected to be one of"),
        ("hostaddr=127.0.0.1", "hostaddr is not supported"),
        ("service=absent", "the service absent cannot be read"),
        ("hunter2", "KEY=VALUE"),
    ],
)
def test_what_cannot_be_honoured_is_refused_at_once_in_one_line(query, words):
    with pytest.raises(UsageError, match=words) as refusal:
        connect(f"{NOWHERE}?{query}")
    assert "hunter2" not in str(refusal.value) and "\n" not in str(refusal.value)


@pytest.mark.parametrize(
    "login",
    ["hunter2/x", "1/hunter2", "hunter2?x=y", "1#hunter2", "x@hunter2", "[hunter2]"],
)
def test_an_unescaped_password_is_refused_and_not_shown(login):
    with pytest.raises(UsageError, match="In a password, write @ as %40") as refusal:
        connect(f"postgresql://fliplog:{login}@127.0.0.1:1/arena?sslmode=require")
    assert "hunter2" not in str(refusal.value)


@pytest.mark.parametrize("place", ["a:hunter2", "a:0", "a:65536", "a,,b"])
def test_a_bad_host_or_port_is_refused(place):
    with pytest.raises(UsageError, match="cannot be used") as refusal:
        connect(f"postgresql://{place}/arena")
    assert "hunter2" not in str(refusal.value)


@pytest.mark.parametrize(
    "name",
    [
        "PGREQUIRESSL",
        "PGCHANNELBINDING",
        "PGGSSENCMODE",
        "PGREQUIREAUTH",
        "PGREQUIREPEER",
        "PGSSLCRLDIR",
    ],
)
def test_a_security_setting_in_the_environment_is_refused_by_its_own_name(monkeypatch, name):
    monkeypatch.setenv(name, "require")
    with pytest.raises(UsageError, match=name):
        connect(NOWHERE)


@pytest.mark.parametrize(
    ("address", "hosts"),
    [
        ("u@[::1]:6,a,b:7/d", [("::1", 6), ("a", 5432), ("b", 7)]),
        ("/d?host=a,b&port=6,7", [("a", 6), ("b", 7)]),
        ("a/d?port=6", [("a", 6)]),
        ("a:6/d?host=b&port=7", [("a", 6)]),
        ("%2Frun%2Fpostgresql/d?port=6", [("/run/postgresql/.s.PGSQL.6", 6)]),
        ("%2Frun%2Fpostgresql:6/d", [("/run/postgresql/.s.PGSQL.6", 6)]),
        ("/d?host=[::1]", [("::1", 5432)]),
    ],
)
def test_hosts_are_read_as_libpq_writes_them(address, hosts):
    assert connection_options(f"postgresql://{address}").hosts == hosts


async def test_an_authority_is_used_or_refused(postgres, tmp_path):
    address = f"{postgres.url()}?sslrootcert={Authority(tmp_path).certificate}"
    with pytest.raises(UnavailableError, match="rejected SSL"):
        await answer(address, "SELECT 1")
    with pytest.raises(UsageError, match="sslrootcert would be unused"):
        connect(f"{address}&sslmode=prefer")


@pytest.mark.postgres
async def test_a_url_logs_in_where_psql_does():
    who = "SELECT concat_ws(' ', user, current_database(), current_setting('application_name'))"
    passwords = {"hash": "a#b", "query": "a?b=c", "plus": "a+b", "all": "#?+:[&]"}
    with private_postgres() as server:
        place = server.url().partition("@")[2].partition("/")[0]

        def psql(address, statement):
            command = [require("psql", "postgresql-client"), "-XAtwc", statement, address]
            return subprocess.check_output(command, text=True).strip()

        for name, password in passwords.items():
            psql(server.url(), f"""CREATE ROLE "{name}" LOGIN PASSWORD '{password}'""")
        psql(server.url(), 'CREATE DATABASE "a#+b"')
        rules = Path(psql(server.url(), "SHOW hba_file"))
        rules.write_text("host all all 127.0.0.1/32 scram-sha-256\n")
        server.restart()
        addresses = [
            *(f"{name}:{quote(word)}@{place}/postgres?" for name, word in passwords.items()),
            f"plus@{place}/postgres?password=a%2Bb&",
            f"hash@{place}/a%23+b?password=a%23b&",
            f"hash:a%23b@{place}?dbname=postgres&",
        ]
        for address in (f"postgresql://{each}application_name=x%20y%40z" for each in addresses):
            assert await answer(address, who) == psql(address, who), address


async def test_keys_reach_the_socket_and_the_session(postgres_url):
    keys = (
        "connect_timeout=10&keepalives=1&gssencmode=disable"
        "&channel_binding=prefer&target_session_attrs=read-write&application_name=mine"
        "&options=-c%20work_mem%3D7MB%20-c%20log_connections%3Don&search_path=a,b&lock_timeout=1h"
    )
    expected = {
        "application_name": "mine",
        "work_mem": "7MB",
        "search_path": "a,b",
        "lock_timeout": "5s",
        "log_connections": "on",
    }
    async with opened(f"{postgres_url}?{keys}") as store:
        for name, value in expected.items():
            assert await store.read(scalar, f"SHOW {name}") == value
            assert (await store.fetch(f"SHOW {name}"))[0][0] == value
        [(port,)] = await store.fetch("SELECT inet_client_port()")
        with own_socket(port) as own:
            assert own.getsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE)
            idle = getattr(socket, "TCP_KEEPIDLE", None) or socket.TCP_KEEPALIVE
            assert own.getsockopt(socket.IPPROTO_TCP, idle) == 10


def own_socket(port):
    """A copy of this process's socket on a local port."""
    for descriptor in map(int, os.listdir("/dev/fd")):
        with suppress(OSError):
            found = socket.fromfd(descriptor, socket.AF_INET, socket.SOCK_STREAM)
            if found.getsockname() == ("127.0.0.1", port):
                return found
            found.close()
    raise LookupError(port)


@pytest.mark.parametrize(
    ("query", "name"),
    [
        ("schema=public", "schema"),
        ("keepalives_idle=30", "keepalives_idle"),
        ("work_mem=lots", "work_mem"),
        ("shared_buffers=1GB", "shared_buffers"),
        ("options=-c%20colour%3Dred", "colour"),
        ("sslnegotiation=direct", "direct TLS"),
    ],
)
async def test_a_key_that_the_server_or_the_driver_refuses_is_no_outage(postgres, query, name):
    with pytest.raises(UsageError, match=f"FLIPLOG_DATABASE_URL cannot be used: .*{name}"):
        await answer(f"{postgres.url()}?{query}", "SELECT 1")


@pytest.mark.slow
def test_a_service_stops_at_a_refused_key_and_does_not_wait(postgres):
    env = {
        "FLIPLOG_DATABASE_URL": f"{postgres.url()}?shared_buffers=1GB",
        "FLIPLOG_SECRET": secrets.token_hex(16),
    }
    assert "shared_buffers" in fliplog("serve", "--port", "0", env=env, exits=1).err


@pytest.mark.parametrize("query", ["ssl=true", "ssl=require", "sslmode=require"])
async def test_tls_that_is_asked_for_is_never_done_without(postgres, query):
    with pytest.raises(UnavailableError, match="rejected SSL"):
        await answer(f"{postgres.url()}?{query}", "SELECT 1")


async def test_the_service_file_that_the_environment_names_is_honoured(postgres, monkeypatch):
    Path("~/.pg_service.conf").expanduser().write_text("[arena]\nsslmode=require\n")
    monkeypatch.setenv("PGSERVICE", "arena")
    with pytest.raises(UnavailableError, match="rejected SSL"):
        await answer(postgres.url(), "SELECT 1")


@pytest.mark.slow
@pytest.mark.postgres
async def test_tls_is_used_and_verified_as_the_url_says(tmp_path, monkeypatch):
    encrypted = "SELECT version FROM pg_stat_ssl WHERE pid = pg_backend_pid()"
    authority, other = Authority(tmp_path), Authority(tmp_path, "other")
    variable = ssl.get_default_verify_paths().openssl_cafile_env
    with secured_postgres(authority) as server:
        assert await answer(f"{server.url()}?ssl=require", encrypted) == "TLSv1.3"
        older = f"{server.url()}?ssl=true&ssl_max_protocol_version=TLSv1.2"
        assert await answer(older, encrypted) == "TLSv1.2"

        system = f"{server.url()}?sslrootcert=system"
        monkeypatch.setenv(variable, str(authority.certificate))
        assert await answer(system, encrypted) == "TLSv1.3"
        by_name = system.replace("127.0.0.1", "localhost")
        with pytest.raises(UnavailableError, match="Hostname mismatch"):
            await answer(by_name, encrypted)
        monkeypatch.setenv(variable, str(other.certificate))
        with pytest.raises(UnavailableError, match="certificate verify failed"):
            await answer(system, encrypted)
