"""A broker and a database that are set up as docs/operators/security.md says."""

import os
import re
import shutil
from contextlib import contextmanager
from pathlib import Path

from aiokafka.admin import AIOKafkaAdminClient
from aiokafka.protocol.admin import CreateAclsRequest

from deploy.stack.process import HOST, free_port
from tests.support.servers import private_kafka, private_postgres

ROOT = Path(__file__).parents[2]
PASSWORDS = {
    "fliplog": "for-the-services",
    "alice": "for-alice",
    "bob": "for-bob",
    "stranger": "for-no-one",
    "limited": "for-few-rights",
}

# The numbers of Kafka's wire protocol.
_RESOURCES = {"Topic": 2, "Group": 3}
_PATTERNS = {"literal": 3, "prefixed": 4}
_OPERATIONS = {"Read": 3, "Write": 4, "Create": 5, "Delete": 6, "Alter": 7}
_OPERATIONS |= {"DescribeConfigs": 10, "AlterConfigs": 11}
ALLOW, DENY = 3, 2


@contextmanager
def secured_kafka(authority):
    """`bootstrap` is the test's own way in; `sasl` and `mutual` are the guarded listeners."""
    issued = authority.issue("broker")
    keystore = issued.key.with_suffix(".pem")
    keystore.write_text(issued.key.read_text() + issued.certificate.read_text())
    names = ("PLAINTEXT", "SASL_SSL", "SSL", "CONTROLLER")
    at = {name: f"{HOST}:{free_port()}" for name in names}
    users = " ".join(f'user_{name}="{password}"' for name, password in PASSWORDS.items())
    properties = {
        "controller.quorum.voters": f"1@{at['CONTROLLER']}",
        "listeners": ",".join(f"{name}://{at[name]}" for name in names),
        "advertised.listeners": ",".join(f"{name}://{at[name]}" for name in names[:-1]),
        "listener.security.protocol.map": (
            "PLAINTEXT:PLAINTEXT,SASL_SSL:SASL_SSL,SSL:SSL,CONTROLLER:PLAINTEXT"
        ),
        "ssl.keystore.type": "PEM",
        "ssl.keystore.location": keystore,
        "ssl.truststore.type": "PEM",
        "ssl.truststore.location": authority.certificate,
        "listener.name.ssl.ssl.client.auth": "required",
        "sasl.enabled.mechanisms": "PLAIN",
        "listener.name.sasl_ssl.plain.sasl.jaas.config": (
            f"org.apache.kafka.common.security.plain.PlainLoginModule required {users};"
        ),
        "authorizer.class.name": "org.apache.kafka.metadata.authorizer.StandardAuthorizer",
        "super.users": "User:ANONYMOUS;User:CN=operator",
    }
    with private_kafka(properties) as broker:
        broker.port = int(at["PLAINTEXT"].partition(":")[2])
        broker.sasl, broker.mutual = at["SASL_SSL"], at["SSL"]
        yield broker


async def grant_documented_acls(broker):
    """Exactly the rows of the page's table."""
    row = r"^\| `(\w+)` \| (Topic|Group) `(\S+)`, (literal|prefixed) \| ([\w, ]+) \|$"
    rows = re.findall(row, (ROOT / "docs/operators/security.md").read_text(), re.MULTILINE)
    await grant(broker, rows)


async def grant(broker, rows, permission=ALLOW):
    admin = AIOKafkaAdminClient(bootstrap_servers=broker.bootstrap)
    await admin.start()
    try:
        for user, resource, name, pattern, operations in rows:
            for operation in operations.split(", "):
                what = _RESOURCES[resource], name, _PATTERNS[pattern]
                request = CreateAclsRequest(
                    *what, f"User:{user}", "*", _OPERATIONS[operation], permission
                )
                [(error, words)] = (await admin._send_request(request)).creation_responses
                assert not error, words
    finally:
        await admin.close()


@contextmanager
def secured_postgres(authority):
    """A server that takes no connection without TLS."""
    with private_postgres() as server:
        data, issued = server.directory / "data", authority.issue("postgres")
        for source, name in ((issued.certificate, "server.crt"), (issued.key, "server.key")):
            copy = shutil.copy(source, data / name)
            os.chown(copy, data.stat().st_uid, data.stat().st_gid)
            os.chmod(copy, 0o600)
        (data / "pg_hba.conf").write_text(f"hostssl all all {HOST}/32 trust\n")
        server.settings["ssl"] = "on"
        yield server.restart()
