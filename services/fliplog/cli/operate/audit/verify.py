"""`fliplog audit verify`: checking a database, an export or a proof."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from fliplog.audit.event_file import verify_file
from fliplog.audit.log_checkpoint import read_log_checkpoint
from fliplog.audit.log_key import hex_key
from fliplog.audit.proofs.checking import Subject, check_proof
from fliplog.audit.proofs.players import KnownKeys
from fliplog.audit.proofs.reading import open_proof
from fliplog.audit.report import Fault, Report
from fliplog.audit.tree.tree_head import TreeHeadError, read_key
from fliplog.audit.verify import verify as verify_log
from fliplog.cli.operate.audit.progress import progress_bars
from fliplog.cli.operate.audit.proof_text import print_proven
from fliplog.cli.operate.audit.remote import download_proof, read_address
from fliplog.cli.options import JsonFlag
from fliplog.cli.running import on_database
from fliplog.display.terminal import note, print_json, printable
from fliplog.domain.agent import agent_stream
from fliplog.domain.commands import AGENT_ID
from fliplog.domain.tournament.state import tournament_stream
from fliplog.domain.wording import plural
from fliplog.errors import UsageError
from fliplog.features.database import Database
from fliplog.features.matches.ids import find_match_id
from fliplog.features.tournaments.ids import find_tournament_id
from fliplog.runtime.collector import tune_gc
from fliplog.runtime.process import run_loop

_PROOFS = "`fliplog audit prove MATCH` makes one, and `audit verify --proof FILE` checks it."
_ONLY_CONSISTENT = (
    "That does not show the file to be genuine or complete: anyone can write legal games, "
    f"or leave some out. A proof does: {_PROOFS}"
)
_ONLY_A_COPY = (
    "This is a mirror. It has no receipts, so each command was inferred from its events. It cannot "
    "prove that an unsigned action was what its agent sent, that agents and seeks were changed by "
    "anyone entitled to, what was rejected, that times are true, or that nothing came later."
)
_WHOSE = {
    "you": "the key that you gave",
    "database": "the key that this database names (--public-key takes your word instead)",
    None: "a key that nobody vouches for (say whose you expect with --public-key)",
}


def verify(
    match: Annotated[
        str | None, typer.Argument(metavar="[MATCH]", help="Only this match; a beginning will do.")
    ] = None,
    tournament: Annotated[
        str | None, typer.Option(metavar="ID", help="Only this tournament, and its matches.")
    ] = None,
    file: Annotated[
        Path | None, typer.Option(metavar="EXPORT", help="Exported events, and no database.")
    ] = None,
    kept: Annotated[
        Path | None,
        typer.Option(
            "--checkpoint", metavar="FILE", help="A log checkpoint that the log must extend."
        ),
    ] = None,
    proof: Annotated[
        str | None, typer.Option(metavar="FILE|URL", help="A result's proof, and no database.")
    ] = None,
    public_key: Annotated[
        str | None,
        typer.Option(metavar="KEY", help="Who must have signed it: in hex, or a verifier key."),
    ] = None,
    agent_key: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=HEX", help="This key must have signed all the agent's actions."),
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Check the hash chains, referee every match again, and compare receipts and boards."""
    if tournament is not None and (file or match):
        raise typer.BadParameter("--tournament goes with neither MATCH nor --file")
    if proof:
        if file or kept:
            raise typer.BadParameter("--proof goes with neither --file nor --checkpoint")
        _verify_proof(proof, public_key, _subject(match, tournament), agent_key or (), as_json)
        return
    if agent_key:
        raise typer.BadParameter("--agent-key goes with --proof")
    if file and kept:
        raise UsageError(
            "A log checkpoint covers a whole log, so it needs the database, not --file. "
            f"To check a result without the database, ask for its proof: {_PROOFS}"
        )
    lone_key = UsageError(
        "--public-key names who signed a log checkpoint, a proof or a mirror; add "
        "--checkpoint FILE or --proof FILE."
    )
    if public_key is not None and file:
        raise lone_key
    signed = read_log_checkpoint(kept) if kept else None
    key = None if public_key is None else _log_key(public_key).hex()

    async def audited(database: Database) -> tuple[Report, str]:
        store, log = database.store, database.identity
        if key and not (kept or log.is_mirror):
            raise lone_key
        only = None if match is None else await find_match_id(store, match)
        if tournament is not None:
            only = tournament_stream(await find_tournament_id(store, tournament))
        url = database.settings.database()
        report = await verify_log(store, log, only, signed, key, progress, url)
        return report, _ONLY_A_COPY if log.is_mirror else ""

    with progress_bars() as progress:
        prefix = (match or "").strip().lower()
        if file:
            report, caveat = verify_file(file, prefix, progress), _ONLY_CONSISTENT
        else:
            report, caveat = on_database(audited, may_create=False)
    if as_json:
        print_json(report)
    else:
        _print_report(report)
    if not report.ok:
        raise typer.Exit(1)
    if caveat:
        (note if as_json else print)(caveat)


def _verify_proof(
    source: str,
    public_key: str | None,
    expected: Subject | None,
    agent_keys: Iterable[str],
    as_json: bool,
) -> None:
    if public_key is None:
        raise UsageError(
            "A proof is worth only as much as the key that signed it. Add --public-key KEY, with "
            "the key that the organiser published; the arena serves it at /v1/log/key."
        )
    key, known = _log_key(public_key), _known_keys(agent_keys)
    tune_gc()
    with progress_bars() as progress:
        try:
            with _as_file(source) as path, open_proof(path) as (signed_head, streams):
                report = check_proof(signed_head, streams, key, expected, known, progress)
        except MemoryError:
            # As for an xz file that asks for a vast dictionary, or on a small machine.
            raise UsageError(f"{source} needs more memory than this process may have.") from None
    if as_json:
        print_json(report)
    elif report.ok:
        print_proven(report)
    else:
        for fault in report.faults:
            print(printable(_fault_line(fault)))
        print("The proof is refused.")
    if not report.ok:
        raise typer.Exit(1)


@contextmanager
def _as_file(source: str) -> Iterator[Path]:
    """The file that `--proof` names, or else a download of its URL."""
    if not source.lower().startswith(("http://", "https://")):
        yield Path(source)
        return
    with TemporaryDirectory(prefix="fliplog-") as folder:
        path = Path(folder, "proof.json")
        run_loop(download_proof(read_address(source), path))
        try:
            yield path
        except UsageError as error:
            raise UsageError(str(error).replace(str(path), source)) from None


def _subject(match: str | None, tournament: str | None) -> Subject | None:
    given = match if tournament is None else tournament
    if given is None:
        return None
    if not (prefix := given.strip().lower()):
        raise typer.BadParameter("the id is empty")
    return Subject("match" if tournament is None else "tournament", prefix)


def _log_key(text: str) -> bytes:
    try:
        return read_key(text)
    except TreeHeadError as error:
        raise UsageError(f"--public-key is no key: {error}.") from None


def _known_keys(options: Iterable[str]) -> KnownKeys:
    known: dict[str, set[str]] = {}
    for option in options:
        name, _, key = option.partition("=")
        if not AGENT_ID.fullmatch(name):
            raise UsageError("--agent-key takes NAME=HEX, where NAME is an agent's id.")
        in_hex = hex_key(key, "What follows NAME= in --agent-key")
        known.setdefault(agent_stream(name), set()).add(in_hex)
    return known


def _print_report(report: Report) -> None:
    for fault in report.faults:
        print(printable(_fault_line(fault)))
    if untold := report.fault_count - len(report.faults):
        print(f"...and {untold:,} more.")
    if signer := report.checkpoint:
        signed = f"The log checkpoint of {signer.at} was signed by {signer.key}"
        print(f"{printable(signed)}, {_WHOSE[signer.expected_by]}.")
    verdict = "No faults" if report.ok else plural(report.fault_count, "fault")
    events = plural(report.events, "event")
    matches = plural(report.matches, "match", "matches")
    playing = f" ({report.in_play:,} in play)" if report.in_play else ""
    extends = " The log extends that log checkpoint." if signer and report.ok else ""
    print(f"{verdict} in {events} and {matches}{playing}.{extends}")


def _fault_line(fault: Fault) -> str:
    where = {
        "stream": fault.stream_id,
        "version": fault.version,
        "partition": fault.partition,
        "position": fault.position,
    }
    place = ", ".join(f"{name} {value}" for name, value in where.items() if value is not None)
    return ": ".join(filter(None, (place, fault.check, fault.cause)))
