import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest

from deploy.stack.postgres import Postgres
from deploy.stack.programs import MissingProgram, StackError, find
from deploy.stack.services import Service
from tests.support.servers import private_kafka, private_postgres, require

ROOT = Path(__file__).parents[2]


def test_postgres_recovers_committed_rows_after_a_crash():
    with private_postgres(max_connections=17) as server:
        server.create_database("games")
        server.sql("CREATE TABLE moves AS SELECT 'f5' AS square", "games")
        server.kill()
        server.start()
        assert "automatic recovery" in server.log()
        assert server.sql("TABLE moves", "games") == "f5"
        shown = [server.sql(f"SHOW {name}") for name in ("fsync", "server_encoding")]
        assert shown == ["on", "UTF8"]
        assert server.sql("SHOW max_connections") == "17"


def test_a_server_that_cannot_start_says_why(postgres, tmp_path):
    rival = Postgres(tmp_path, port=postgres.port)
    try:
        with pytest.raises(StackError, match="already in use"):
            rival.start()
    finally:
        rival.destroy()


def test_a_server_does_not_outlive_a_killed_parent(postgres, tmp_path):
    orphan = Postgres(tmp_path)
    script = (
        "import os, pathlib, sys; from deploy.stack.postgres import Postgres;"
        "server = Postgres(pathlib.Path(sys.argv[1]), int(sys.argv[2])).start();"
        "os.kill(os.getpid(), 9)"
    )
    parent = subprocess.run([sys.executable, "-c", script, tmp_path, str(orphan.port)], cwd=ROOT)
    assert parent.returncode == -9
    while "database system is shut down" not in orphan.log():
        time.sleep(0.02)
    orphan.destroy()
    with pytest.raises(ConnectionRefusedError):
        socket.create_connection(("127.0.0.1", orphan.port))


@pytest.mark.long
def test_kafka_keeps_its_messages_through_a_crash():
    kcat = require("kcat")
    with private_kafka({"auto.create.topics.enable": "true"}) as broker:
        client = [kcat, "-b", broker.bootstrap, "-t", "moves"]
        subprocess.run([*client, "-P"], input=b"f5\n", check=True)
        broker.kill()
        broker.start()
        assert subprocess.check_output([*client, "-C", "-c1", "-o", "beginning"]) == b"f5\n"


def test_a_service_that_ends_before_it_is_ready_is_reported(tmp_path):
    service = Service(["no-such-command"], {}, tmp_path / "service.log")
    with pytest.raises(StackError, match="fliplog no-such-command ended before it was ready"):
        service.start()
    assert service.returncode != 0


def test_a_missing_program_names_its_package(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(MissingProgram, match="apt install maven"):
        find("mvn", "maven")
