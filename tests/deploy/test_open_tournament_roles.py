"""A course's whole term on Postgres, with each service under its own role."""

import csv
import io
from zipfile import ZipFile

import httpx
import pytest

from fliplog.bootstrap import SERVICES
from tests.deploy.test_security import site, url_for  # noqa: F401
from tests.support.arena import until
from tests.support.probing import address

pytestmark = [pytest.mark.kafka, pytest.mark.postgres, pytest.mark.slow]

BOT = b"def choose(view): return view.valid_moves[0]"


def table(text):
    return list(csv.DictReader(io.StringIO(text)))


async def test_a_term_is_played_marked_and_erased_under_the_roles(site, tmp_path):  # noqa: F811
    cluster = site.cluster

    def as_host(query):
        return site.postgres.sql(f"\nSET ROLE fliplog_host; {query}", "arena").split()

    (weak := tmp_path / "weak.py").write_text("def choose(view): raise SystemExit")
    (handin := tmp_path / "secret.py").write_bytes(BOT)
    (roster := tmp_path / "roster.csv").write_text("Name,ID\nAda,007\nBob,8\nCy,9\nDee,10\nEd,11\n")
    cluster.cli("tournament", "run", str(handin), "random", "--size", "4")
    lab = cluster.cli("tournament", "open", "Lab", "--size", "4", "--qualify-against", str(weak))
    codes = table(cluster.cli("agent", "invite", "--roster", str(roster)))
    seen = as_host("SELECT agent_id FROM programs")
    assert "weak" in seen and "secret" not in seen

    for name in SERVICES:
        own = {"FLIPLOG_DATABASE_URL": url_for(site, f"fliplog_{name}")}
        cluster.add(name, env=own if name == "host" else cluster.env | own)
    cluster.start(*SERVICES)
    with httpx.Client(base_url=address(cluster.services["gateway"]), trust_env=False) as http:

        def ask(method, what, token=site.operator_token, **more):
            headers = {"Authorization": f"Bearer {token}"}
            return http.request(method, f"/v1/tournaments/{lab}/{what}", headers=headers, **more)

        for row, source in zip(codes, (BOT, BOT, b"def choose(", None), strict=False):
            joining = {"agentId": f"x{row['ID']}", "invitation": row["invitation"]}
            token = http.post("/v1/agents", json=joining).json()["token"]
            if source:
                assert ask("POST", "entries?file==a b.py", token, content=source).is_success
        await until(lambda: "checking" not in ask("GET", "entries").text, 60)
        assert ask("POST", "erase").status_code == 422
        cluster.cli("tournament", "finalize", lab)

        marks = table(ask("GET", "marks").text)
        assert marks == table(cluster.cli("tournament", "marks", lab))
        assert [(row["ID"], row["games"], row["build"], row["leftOut"]) for row in marks] == [
            ("007", "2", "ok", ""),
            ("8", "2", "ok", ""),
            ("9", "0", "failed", "no version passed"),
            ("10", "", "", "handed nothing in"),
            ("11", "", "", "never joined"),
        ]
        assert marks[0]["file"] == "'=a b.py" and marks[0]["slowestMoveMs"].isdigit()
        assert (
            ZipFile(io.BytesIO(ask("GET", "sources").content)).read("x8/v1-current-_a_b.py") == BOT
        )
        cluster.cli("tournament", "sources", lab, str(tmp_path / "sources"))
        assert (tmp_path / "sources/x8/v1-current-_a_b.py").read_bytes() == BOT
        assert table(ask("GET", "roster").text)[0] == {
            "Name": "Ada",
            "ID": "007",
            "agentId": "x007",
        }
        for what in ("marks", "roster", "sources", "erase"):
            assert ask("POST" if what == "erase" else "GET", what, token).status_code == 403

        assert ask("POST", "erase").json()["uploads"] == 3
        assert not ZipFile(io.BytesIO(ask("GET", "sources").content)).namelist()
        assert "Ada" not in ask("GET", "marks").text
