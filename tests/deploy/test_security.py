import asyncio
import json
import ssl
from contextlib import suppress
from types import SimpleNamespace

import asyncpg
import pytest

from fliplog.bootstrap import SERVICES
from fliplog.client.connection import connect
from fliplog.client.errors import ClientError
from fliplog.domain.commands import Move, Resign, Seek
from fliplog.errors import UnavailableError, UsageError
from fliplog.host.notes import NoteBuffer
from fliplog.protocol.notes import Note
from fliplog.queue.contract import Message
from fliplog.queue.kafka.connection import Broker
from fliplog.queue.kafka.inbox_reader import read_inbox
from fliplog.queue.kafka.layout import ensure_inbox
from fliplog.queue.kafka.queue import KafkaQueue
from fliplog.runtime.settings import load_settings
from fliplog.store.connection import connect as connect_store
from fliplog.store.queries import identity
from tests.deploy.secured import (
    DENY,
    PASSWORDS,
    ROOT,
    grant,
    grant_documented_acls,
    secured_kafka,
    secured_postgres,
)
from tests.queue.test_layout import make_with_defaults, until_sound
from tests.support.arena import move, until
from tests.support.certificates import Authority, handshake
from tests.support.cluster import Cluster
from tests.support.command_line import fliplog
from tests.support.over_http import over_http
from tests.support.probing import address, ask, scrape

ROLES = (*SERVICES, "serve", "reader")
PRIVATE_TABLES = ("programs", "program_setups", "program_ids", "uploads", "roster_rows")
NEEDED = {
    "gateway": {"uploads", "program_setups", "roster_rows"},
    "host": {"uploads", "program_setups", "programs"},
}
NEEDED["serve"] = NEEDED["gateway"] | NEEDED["host"]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """Upgraded by the owner over TLS, with the documented roles and ACLs, and the agent alice."""
    directory = tmp_path_factory.mktemp("secured")
    authority = Authority(directory)
    with secured_postgres(authority) as postgres, secured_kafka(authority) as kafka:
        asyncio.run(grant_documented_acls(kafka))
        site = SimpleNamespace(authority=authority, postgres=postgres, kafka=kafka)
        postgres.create_database("arena")
        site.cluster = cluster = Cluster(url_for(site, "fliplog"), kafka, directory)
        cluster.env |= as_variables(login(site, "fliplog")) | {"FLIPLOG_TOPIC_PREFIX": "fliplog"}
        cluster.cli("db", "upgrade")
        for _ in range(2):
            postgres.sql(f"\n{(ROOT / 'deploy' / 'roles.sql').read_text()}", "arena")
        site.token = cluster.cli("agent", "add", "alice")
        site.operator_token = cluster.cli("agent", "add", "judge", "--operator")
        yield site
        for service in cluster.services.values():
            service.kill()


def url_for(site, role, authority=None):
    trusted = (authority or site.authority).certificate
    place = f"127.0.0.1:{site.postgres.port}/arena"
    return f"postgresql://{role}@{place}?sslmode=verify-full&sslrootcert={trusted}"


def login(site, user, **changes):
    return {
        "kafka": site.kafka.sasl,
        "kafka_security_protocol": "SASL_SSL",
        "kafka_username": user,
        "kafka_password": PASSWORDS[user],
        "kafka_ca_file": site.authority.certificate,
        **changes,
    }


def as_variables(settings):
    return {f"FLIPLOG_{name.upper()}": str(value) for name, value in settings.items()}


def queue_for(settings):
    return KafkaQueue(Broker.from_settings(load_settings(**settings)))


@pytest.mark.kafka
@pytest.mark.postgres
@pytest.mark.slow
async def test_an_outside_agent_plays_with_each_service_under_its_own_role(site, monkeypatch):
    cluster = site.cluster

    def env_of(role):
        return cluster.env | {"FLIPLOG_DATABASE_URL": url_for(site, f"fliplog_{role}")}

    for name in SERVICES:
        cluster.add(name, env=env_of(name) | {"FLIPLOG_LOG_LEVEL": "debug"})
    cluster.add("host", env={"FLIPLOG_DATABASE_URL": url_for(site, "fliplog_host")})
    cluster.start(*SERVICES)
    for name, value in as_variables(login(site, "alice")).items():
        monkeypatch.setenv(name, value)
    async with connect(token=site.token) as alice:
        match = await alice.find_match(Seek(opponent="greedy", mark="B"))
        assert (await alice.act(match, Move(2, 3), 0)).status == "accepted"
        alice.note(match, 0, Note("by Kafka"))
        async for turn in alice.stream_turns():
            if turn.view.turn_number == 2:
                break
        assert (await alice.act(match, Resign(), 2)).result.reason == "resignation"

    token = cluster.cli("agent", "add", "bob")
    cluster.cli("agent", "inbox", "bob")
    for name, value in as_variables(login(site, "bob")).items():
        monkeypatch.setenv(name, value)
    async with connect(token=token) as bob:
        his = await bob.find_match(Seek(opponent="greedy", mark="B"))
        assert (await anext(bob.stream_turns())).match_id == his
        assert (await bob.act(his, Resign(), 0)).result.reason == "resignation"

    gateway = address(cluster.services["gateway"])
    async with over_http(gateway, {"alice": site.token, "judge": site.operator_token}) as http:
        assert (await http.act(None, match, move(0, 0))).status_code == 401
        created = await http.post("/v1/matches", "alice", {"black": "alice", "white": "greedy"})
        assert created.status_code == 201, created.text
        notes = f"/v1/matches/{match}/notes"
        assert (await http.post(notes, "alice", {"turnNumber": 0, "text": "x"})).status_code == 200

        async def both_stored():
            return len((await http.get(notes, "alice")).json()["notes"]) == 2

        await until(both_stored)

        terms = {"entrants": ["random", "greedy"], "qualify": True, "size": 6}
        begun = await http.post("/v1/tournaments", "judge", terms)
        page = f"/v1/tournaments/{begun.json()['tournamentId']}"

        async def completed():
            return (await http.get(page, "judge")).json()["status"] == "completed"

        await until(completed)
    started = site.postgres.sql("SELECT body FROM events WHERE type = 'GameStarted'", "arena")
    assert {json.loads(body)["actor"] for body in started.splitlines()} == {"@host"}

    async def level():
        metrics = await scrape(gateway)
        lag = metrics.get(("fliplog_consumer_lag_messages", "command-service"))
        return lag == 0 and metrics.get(("fliplog_refusals_total", "unauthenticated", "gateway"))

    await until(level)
    status = fliplog("status", "--json", env=env_of("reader")).json()
    assert [service["state"] for service in status["services"]] == ["up"] * len(cluster.services)
    assert status["problems"] == []
    for service in cluster.services.values():
        assert (await ask(address(service), "/readyz")).status_code == 200
        assert service.stop() == 0, service.log()
        assert PASSWORDS["fliplog"] not in service.log()

    services = queue_for(login(site, "fliplog"))
    await services.publish("commands", [Message("k", b"{}", {})] * 3)
    assert (await services.backlog())["command-service"] == 3
    cluster.cli("db", "restored")
    assert (await services.backlog())["command-service"] == 0
    await services.close()
    async with read_inbox(Broker(site.kafka.bootstrap), "bob") as inbox:
        assert await inbox.since(0) == []


@pytest.mark.kafka
@pytest.mark.postgres
@pytest.mark.slow
async def test_an_inbox_that_is_denied_to_the_services_is_reported_and_holds_up_no_other(site):
    services = queue_for(login(site, "fliplog"))
    for name in ("denied", "granted"):
        await ensure_inbox(Broker(site.kafka.bootstrap), name)
    await grant(
        site.kafka, [("fliplog", "Topic", "fliplog.inbox.denied", "literal", "Write")], DENY
    )

    async def denials():
        faults = await services.check_topics(8, inboxes=["denied", "granted"])
        return [each.message for each in faults if "writing is denied" in each.message]

    [denial] = await until(denials)
    assert denial.startswith("fliplog.inbox.denied: ")
    turn = Message("k", b"{}", {})
    delivery = services.copy_to_inboxes("turn", [("denied", turn), ("granted", turn)])
    await until(lambda: not delivery.pending)
    await services.close()
    for name, count in (("denied", 0), ("granted", 1)):
        async with read_inbox(Broker(site.kafka.bootstrap), name) as inbox:
            assert len(await inbox.since(0)) == count


@pytest.mark.kafka
@pytest.mark.postgres
@pytest.mark.slow
async def test_the_services_may_mend_a_topic_and_a_login_with_fewer_rights_reports_it(site):
    await make_with_defaults(Broker(site.kafka.bootstrap, "fliplog.other"))
    for rights in ("Read, Write, Create", "DescribeConfigs"):
        await grant(site.kafka, [("limited", "Topic", "fliplog.other.", "prefixed", rights)])
        limited = queue_for(login(site, "limited", topic_prefix="fliplog.other"))
        said = "cannot be read" if "Read" in rights else "changing that failed"

        async def reported(limited=limited, said=said):
            with suppress(UnavailableError):  # An ACL takes a moment to apply.
                faults = await limited.check_topics(2, mend=True)
                return any(f"{said} (TopicAuth" in each.message for each in faults) and faults

        [grave] = [fault for fault in await until(reported) if fault.stops_clocks]
        assert "adding more failed (TopicAuthorizationFailedError)" in grave.message

    services = queue_for(login(site, "fliplog", topic_prefix="fliplog.other"))
    assert await services.check_topics(2, mend=True) == []
    await until_sound(services, 2)


def test_an_authority_without_a_key_usage_is_trusted_where_python_is_strict(tmp_path, monkeypatch):
    default_context = ssl.create_default_context

    def as_in_python_3_13(**options):
        context = default_context(**options)
        context.verify_flags |= ssl.VERIFY_X509_STRICT
        return context

    monkeypatch.setattr(ssl, "create_default_context", as_in_python_3_13)
    authority = Authority(tmp_path, key_usage=False)
    settings = load_settings(
        kafka="127.0.0.1:1", kafka_security_protocol="SSL", kafka_ca_file=authority.certificate
    )
    ours, issued = Broker.from_settings(settings).security["ssl_context"], authority.issue("broker")

    handshake(ours, issued, "127.0.0.1")
    with pytest.raises(ssl.SSLCertVerificationError, match="key usage"):
        handshake(as_in_python_3_13(cafile=authority.certificate), issued, "127.0.0.1")
    with pytest.raises(ssl.SSLCertVerificationError, match="mismatch"):
        handshake(ours, issued, "another.example")


@pytest.mark.kafka
@pytest.mark.postgres
@pytest.mark.slow
@pytest.mark.parametrize(
    ("user", "topic"), [("alice", "turns"), ("alice", "receipts"), ("stranger", "commands")]
)
async def test_the_acls_let_only_agents_send_and_only_commands(site, user, topic):
    queue = queue_for(login(site, user))
    with pytest.raises(UnavailableError, match="TopicAuthorizationFailed"):
        await queue.publish(topic, [Message("k", b"{}", {})])
    await queue.close()


@pytest.mark.kafka
@pytest.mark.postgres
@pytest.mark.slow
async def test_an_agent_cannot_join_a_services_group(site):
    with pytest.raises(UnavailableError, match="GroupAuthorizationFailed"):
        async with queue_for(login(site, "alice")).subscribe("turns", "bot-worker"):
            pass


@pytest.mark.postgres
@pytest.mark.slow
async def test_each_way_of_failing_to_log_in_to_kafka_names_its_setting(site, tmp_path):
    plain = {"kafka": site.kafka.sasl}
    for settings, named in (
        (login(site, "alice", kafka_password="wrong"), "PASSWORD"),
        (login(site, "alice", kafka_sasl_mechanism="SCRAM-SHA-512"), "SASL_MECHANISM"),
        (login(site, "alice", kafka_ca_file=Authority(tmp_path, "other").certificate), "CA_FILE"),
        (plain, "SECURITY_PROTOCOL"),
    ):
        with pytest.raises(UnavailableError, match=f"FLIPLOG_KAFKA_{named}"):
            await queue_for(settings).backlog()


@pytest.mark.kafka
@pytest.mark.postgres
@pytest.mark.slow
async def test_the_client_says_that_its_password_was_refused(site, monkeypatch):
    for name, value in as_variables(login(site, "alice", kafka_password="wrong")).items():
        monkeypatch.setenv(name, value)
    with pytest.raises(ClientError, match="the login was refused"):
        async with connect(token=site.token):
            pass


@pytest.mark.postgres
@pytest.mark.slow
async def test_a_client_certificate_opens_a_listener_that_asks_for_one(site):
    issued = site.authority.issue("operator")
    anonymous = {
        "kafka": site.kafka.mutual,
        "kafka_security_protocol": "SSL",
        "kafka_ca_file": site.authority.certificate,
    }
    known = anonymous | {"kafka_cert_file": issued.certificate, "kafka_key_file": issued.key}
    assert "command-service" in await queue_for(known).backlog()
    with pytest.raises(UnavailableError, match="client certificate"):
        await queue_for(anonymous).backlog()


@pytest.mark.parametrize(
    ("protocol", "more", "words"),
    [
        ("PLAINTEXT", {"kafka_password": "p"}, "PASSWORD has no effect"),
        ("SASL_PLAINTEXT", {"kafka_ca_file": "ca.pem"}, "CA_FILE has no effect"),
        ("SASL_SSL", {"kafka_username": "u"}, "needs FLIPLOG_KAFKA_USERNAME and"),
        ("SSL", {"kafka_ca_file": "missing.pem"}, "CA_FILE .* No such file"),
        ("SSL", {"kafka_ca_file": __file__}, "CA_FILE must be a file of PEM"),
        ("SSL", {"kafka_cert_file": __file__}, "must be a PEM certificate"),
        ("SSL", {"kafka_key_file": __file__}, "needs FLIPLOG_KAFKA_CERT_FILE"),
    ],
)
def test_kafka_settings_that_cannot_work_are_refused_at_once(protocol, more, words):
    with pytest.raises(UsageError, match=words):
        queue_for({"kafka": "127.0.0.1:1", "kafka_security_protocol": protocol, **more})


@pytest.mark.kafka
@pytest.mark.slow
async def test_postgres_is_not_used_without_tls_or_with_an_unknown_certificate(site, tmp_path):
    for url, words in (
        (url_for(site, "fliplog", Authority(tmp_path, "other")), "certificate verify failed"),
        (site.postgres.url("arena") + "?sslmode=disable", "no encryption"),
    ):
        store = connect_store(url)
        with pytest.raises(UnavailableError, match=words):
            await store.read(identity.read)
        await store.close()


@pytest.mark.kafka
@pytest.mark.postgres
@pytest.mark.slow
@pytest.mark.parametrize(
    ("role", "statement"),
    [
        ("serve", "ALTER TABLE events DISABLE TRIGGER USER"),
        ("serve", "UPDATE meta SET value = ''"),
        ("serve", "DELETE FROM events"),
        ("command", "UPDATE matches SET annulled = true"),
        ("projector", "INSERT INTO events SELECT * FROM events"),
        ("bot", "UPDATE heads SET position = 0"),
        ("bot", "SELECT text FROM notes"),
        ("host", "UPDATE matches SET annulled = true"),
        ("host", "UPDATE notes SET public = true"),
        ("host", "DELETE FROM heartbeats"),
        ("gateway", "UPDATE notes SET public = true"),
        ("reader", "DELETE FROM turns"),
    ],
)
async def test_a_role_can_do_no_more_than_its_work(site, role, statement):
    connection = await asyncpg.connect(url_for(site, f"fliplog_{role}"))
    with pytest.raises(asyncpg.InsufficientPrivilegeError):
        await connection.execute(statement)
    await connection.close()


def privileges(site, role):
    """Each table's name with each privilege that a role has on it."""
    query = (
        "SELECT tablename || ' ' || privilege FROM pg_tables,"
        " unnest('{SELECT,INSERT,UPDATE,DELETE,TRUNCATE}'::text[]) AS privilege"
        " WHERE schemaname = current_schema()"
        f" AND has_table_privilege('fliplog_{role}', tablename, privilege)"
    )
    return {tuple(line.split()) for line in site.postgres.sql(query, "arena").splitlines()}


@pytest.mark.kafka
@pytest.mark.postgres
@pytest.mark.slow
@pytest.mark.parametrize("role", ROLES)
def test_a_role_reaches_only_the_private_tables_that_it_needs(site, role):
    tables = {table for table, _ in privileges(site, role)}
    assert "events" in tables
    assert tables.intersection(PRIVATE_TABLES) == NEEDED.get(role, set())


@pytest.mark.kafka
@pytest.mark.postgres
@pytest.mark.slow
def test_the_role_of_serve_can_do_what_each_service_can(site):
    for name in SERVICES:
        assert privileges(site, name) <= privileges(site, "serve"), name


@pytest.mark.kafka
@pytest.mark.postgres
@pytest.mark.slow
async def test_the_role_of_the_host_can_store_a_programs_note(site):
    store = connect_store(url_for(site, "fliplog_host"))
    notes = NoteBuffer(store, quota=1000)
    for turn_number in range(2):
        notes.add(("hosted", "a-match", turn_number), 0, Note("depth 3"), None)
        await notes.flush()
    await store.close()
    stored = site.postgres.sql("SELECT count(*) FROM notes WHERE agent_id = 'hosted'", "arena")
    assert stored == "2"
