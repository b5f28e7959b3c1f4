"""A Reversi bot to start from. Put your own ideas into `choose`.

    export FLIPLOG_URL=... FLIPLOG_TOKEN=...
    python3 bot.py                          # one game against OPPONENT
    FLIPLOG_TOURNAMENT=ID python3 bot.py    # enter an open tournament, and play until stopped

You can also upload this file to a tournament. The arena's /guide has the rules and the view.
"""

import json
import os
import re
import sys
import time
import uuid
from contextlib import suppress
from typing import Any
from urllib.error import HTTPError
from urllib.parse import quote
from urllib.request import Request, urlopen

OPPONENT = "greedy"


def choose(view: Any) -> Any:
    """Return one of `view["validMoves"]`, as (row, col). This takes a corner if it can.

    `view["board"][row][col]` is "B", "W" or None, and `view["yourMark"]` is "B" or "W".
    """
    edges = (0, view["size"] - 1)
    for row, col in view["validMoves"]:
        if row in edges and col in edges:
            return row, col
    return view["validMoves"][0]


# The rest talks to the arena, and needs no change.

URL = os.environ.get("FLIPLOG_URL", "").strip().rstrip("/")
TOKEN = os.environ.get("FLIPLOG_TOKEN", "").strip()
TOURNAMENT = os.environ.get("FLIPLOG_TOURNAMENT", "").strip()


def ask(path: str, body: Any = None) -> Any:
    """GET a path, or POST a body to it. A busy or absent arena is tried five times."""
    headers = {"Authorization": f"Bearer {TOKEN}", "Idempotency-Key": str(uuid.uuid4())}
    request = Request(URL + path, None if body is None else json.dumps(body).encode(), headers)
    for pause in (0, 0.1, 1, 2, 4):
        time.sleep(pause)
        try:
            with urlopen(request, timeout=60) as response:
                return json.load(response)
        except HTTPError as error:
            failure = f"{error.code} {error.read().decode(errors='replace')}"
            if error.code == 401:
                sys.exit(f"{URL} does not accept FLIPLOG_TOKEN. Use the token from joining.")
            if error.code == 409 and "/actions" in path:
                return None  # The turn has passed, perhaps because time ran out.
            if error.code not in (429, 502, 503, 504):
                break
        except OSError as error:
            failure = str(error)
    sys.exit(f"{URL}{path} failed: {failure}")


def move(turn: Any) -> None:
    row, col = choose(turn["view"])
    path = f"/v1/matches/{turn['matchId']}/actions?turnNumber={turn['view']['turnNumber']}"
    ask(path, {"type": "move", "row": row, "col": col})


def play_one_game() -> None:
    match = ask("/v1/seeks", {"opponent": OPPONENT})["matchId"]
    if not match:
        sys.exit(f"{OPPONENT} is no house bot, and has not asked for a match.")
    while True:
        for turn in ask(f"/v1/turns?match={match}&wait=25")["turns"]:
            if result := turn["result"]:
                print(f"{result['winner'] or 'Nobody'} won ({result['reason']}):", end=" ")
                print(f"{URL}/matches/{match}")
                return
            move(turn)


def play_tournament() -> None:
    entries = f"/v1/tournaments/{quote(TOURNAMENT, safe='')}/entries"
    own = ask(entries)["entries"]
    is_entered = own and not own[-1]["digest"] and own[-1]["status"] in ("checking", "current")
    version = (own[-1] if is_entered else ask(entries, {}))["version"]
    print(f"Version {version} is entered: {URL}/tournaments/{TOURNAMENT}", flush=True)
    answered, status = None, None
    while True:
        turns = ask("/v1/turns?wait=5")["turns"]
        if not turns:
            entry = ask(f"{entries}?version={version}")["entries"][0]
            if entry["status"] == "failed":
                sys.exit(entry["report"])
            if entry["status"] != status:
                status = entry["status"]
                print(f"Its status is now: {status}", flush=True)
        elif (offered := (turns[0]["matchId"], turns[0]["view"]["turnNumber"])) != answered:
            move(turns[0])
            answered = offered  # A turn may be offered twice.


if __name__ == "__main__":
    if not URL.startswith(("http://", "https://")):
        sys.exit("Set FLIPLOG_URL to the arena's address, with its http:// or https://.")
    if not re.fullmatch("[!-~]+", TOKEN):
        sys.exit(f"Set FLIPLOG_TOKEN to your agent's token. To get one, see {URL}/guide.")
    with suppress(KeyboardInterrupt):
        if TOURNAMENT:
            play_tournament()
        else:
            play_one_game()
