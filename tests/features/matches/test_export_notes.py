"""The note columns of `moves-csv`."""

import io
import json

import httpx
import pandas

from fliplog.features.matches.export import FORMATS, export
from fliplog.features.notes.reading import OPERATOR
from tests.support.arena import both_stores
from tests.support.noted_match import HOSTILE, noted_match, play


@both_stores
async def test_pandas_reads_moves_with_their_notes_and_no_note_is_a_formula(arena):
    plain = await arena.match()
    await play(arena, plain, 1)
    pieces = export(
        arena.store, FORMATS["moves-csv"], [await noted_match(arena), plain], reader=OPERATOR
    )
    moves = pandas.read_csv(io.StringIO("".join([piece async for piece in pieces]), newline=""))
    assert list(moves.note[:4]) == [f"'{HOSTILE}", "bob's secret", "alice's secret", "for everyone"]
    assert json.loads(moves.noteNumbers[0]) == {"eval": 3, "tokens": 70}
    assert list(moves.failedTries) == [2, 0, 0, 0, 0]
    [tried] = json.loads(moves.failedTryNotes[0])
    assert (tried["numbers"], tried["fault"]["kind"]) == ({"tokens": 5}, "unreadable")


async def test_over_http_an_export_has_only_what_its_caller_may_read(arena):
    over, live = await noted_match(arena), await noted_match(arena, ended=False)
    arena.tokens["boss"] = await arena.add("boss", "operator")
    words = {"mumbling", "bob's secret", "alice's secret", "for everyone", "unreadable"}
    async with arena.running() as url, httpx.AsyncClient(base_url=url, trust_env=False) as client:
        for caller, match_id, readable in (
            ("boss", live, words),
            ("bob", live, {"bob's secret", "for everyone"}),
            (None, live, set()),
            ("bob", over, {"bob's secret", "for everyone", "unreadable"}),
            (None, over, {"for everyone", "unreadable"}),
        ):
            headers = {"Authorization": f"Bearer {arena.tokens[caller]}"} if caller else {}
            got = await client.get(f"/v1/export?format=moves-csv&match={match_id}", headers=headers)
            assert {word for word in words if word in got.text} == readable
            assert got.headers["cache-control"] == "no-store"
