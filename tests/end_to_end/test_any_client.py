import json
import os
import re
import subprocess
from pathlib import Path

import pytest

from tests.support.servers import require

pytestmark = pytest.mark.slow

DOC = Path(__file__).parents[2] / "docs/reference/kafka.md"


async def test_the_documented_kcat_lines_make_a_move_and_read_its_receipt(arena, cluster):
    require("kcat"), require("python3")
    section = DOC.read_text().split("## A move with kcat")[1]
    lines = re.search(r"```sh\n(.*?)```", section, re.DOTALL)[1]
    shown = json.loads(re.search(r"```json\n(.*?)```", section, re.DOTALL)[1])
    token = cluster.cli("agent", "add", "alice")
    match_id = cluster.cli("match", "create", "alice", "greedy")
    env = {name: cluster.env[name] for name in ("FLIPLOG_KAFKA", "FLIPLOG_TOPIC_PREFIX")}
    env |= {"PATH": os.environ["PATH"], "TOKEN": token, "MATCH": match_id}

    printed = subprocess.check_output(["sh", "-ec", lines], env=env, timeout=60)

    assert json.loads(printed) == shown | {"matchId": match_id, "commandId": f"{match_id}:0"}
    placed = (await arena.events(match_id))[1]
    assert (placed["actor"], placed["data"]["row"], placed["data"]["col"]) == ("alice", 2, 3)
