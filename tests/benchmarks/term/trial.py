"""One term over HTTP, and the batch round robin that its standings must equal."""

import hashlib
import json
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from random import Random
from typing import NamedTuple

from tests.host.course import Course, c_program, until

FAULTS = ("undeclared = 1;", "abort();", "*row = *col = n / 2;", "exit(0);", "*row = 99;", "}")
ENDLESS = "for (;;) {}"
COMPARED = "rank games points wins draws losses forfeits discsFor discsAgainst against"
MAX_REPORT_SECONDS = 5


class Upload(NamedTuple):
    name: str
    source: str
    is_sound: bool


def uploads_of(names, count):
    """Uploads of which every fourth is faulty. Everyone has one before anyone has a second."""
    order = [*names, *Random(1).choices(names, k=count)][:count]
    for number, name in enumerate(order):
        fault = ENDLESS if number % 200 == 7 else FAULTS[number // 4 % len(FAULTS)]
        is_sound = number % 4 != 3
        yield Upload(name, c_program(number, "" if is_sound else fault), is_sound)


def try_term(root, students, count, size, audit):
    """Yield a sentence for each thing that is not as it must be."""
    names = [f"s{number:03}" for number in range(students)]
    terms = "--size", size, "--seed", 1
    with Course(root) as course:
        course.open(*terms, "--entries-per-day", 1000)
        course.start("server")
        course.start("host")
        course.enrol(*names)
        with _timed(f"{count} uploads of {students} students, with two kills of each process"):
            sent = _hand_in(course, list(uploads_of(names, count)))
        with _timed("The rest of the queue"):
            until(lambda: not course.report()["season"]["checking"], 3600, 2)
        with _timed("The rest of the round robin"):
            course.played_out(3600, 2)
        yield from _one_more_version(course, sent)
        with _timed("Finalizing"):
            course.run("tournament", "finalize", course.id)
        (last_good := root / "last-good").mkdir()
        yield from _check_entries(course, names, sent, last_good)
        standings = _rows(course.report())
        print(f"{len(standings)} entrants are ranked, after {_matches(course)} games in all")
    if audit:
        with _timed("The audit"):
            course.run("audit", "verify", "--tournament", course.id)
    with _timed("The batch round robin"), Course(root / "batch") as batch:
        done = batch.run("tournament", "run", "--submissions", last_good, "--json", *terms)
    expected = _rows(json.loads(done.stdout))
    if differing := [name for name in names if standings.get(name) != expected.get(name)]:
        yield f"The standings of {differing} are not those of the batch round robin."


def _hand_in(course, uploads):
    """Send half one by one, and half in a rush. Gives each upload with its acknowledgement."""
    half = len(uploads) // 2
    with ThreadPoolExecutor(1) as calm, ThreadPoolExecutor(16) as rush:
        sent = []
        for senders, part in ((calm, uploads[:half]), (rush, uploads[half:])):
            answers = [senders.submit(course.upload, each.name, each.source) for each in part]
            for third, name in enumerate(("host", "server"), 1):
                answers[third * len(part) // 3].result()
                course.kill(name)
                course.start(name)
            sent += zip(part, [each.result() for each in answers], strict=True)
            if senders is calm:
                until(lambda: not course.report()["season"]["checking"], 3600, 2)
    return sent


def _one_more_version(course, sent):
    before, current = _matches(course), course.report()["season"]["current"]
    upload = Upload(current[0]["agentId"], c_program(len(sent)), True)
    began = time.monotonic()
    sent.append((upload, course.upload(upload.name, upload.source)))
    course.verdict(upload.name)
    seconds = time.monotonic() - began
    # Large standings are cached for a few seconds, and may not know of the upload yet.
    until(lambda: course.report()["season"]["entries"] == len(sent), 600, 0.5)
    course.played_out(600)
    cost, own = _matches(course) - before, 2 + 2 * (len(current) - 1)
    print(f"With no queue a report took {seconds:.1f} s, and the new version cost {cost} games")
    if seconds > MAX_REPORT_SECONDS:
        yield f"A report took {seconds:.1f} s."
    if cost != own:
        yield f"A new version cost {cost} games, and has {own} of its own."


def _check_entries(course, names, sent, last_good):
    """Compare the entries with what was acknowledged, and write out the current ones."""
    kept = {(name, each["version"]): each for name in names for each in course.entries(name)}
    if len(kept) != len(sent):
        yield f"{len(sent)} uploads became {len(kept)} entries."
    newest = {}
    for upload, answer in sorted(sent, key=lambda each: each[1]["version"]):
        entry = kept.get(key := (upload.name, answer["version"]))
        if not entry or entry["digest"] != hashlib.sha256(upload.source.encode()).hexdigest():
            yield f"{key} was acknowledged, and is lost."
        elif entry["status"] not in (("current", "replaced") if upload.is_sound else ("failed",)):
            yield f"{key} is {entry['status']}: {entry['report']}"
        elif upload.is_sound:
            newest[upload.name] = entry
            (last_good / f"{upload.name}.c").write_text(upload.source)
    if stale := [name for name, entry in newest.items() if entry["status"] != "current"]:
        yield f"The last good versions of {stale} are not current."


def _rows(report):
    ranked = (row for row in report["standings"] if row["games"])
    return {row["agentId"]: [row[key] for key in COMPARED.split()] for row in ranked}


def _matches(course):
    """How many matches the log has. A projection could lag."""
    with closing(sqlite3.connect(course.root / "home" / "fliplog.db")) as database:
        query = "SELECT count(*) FROM events WHERE type LIKE '%MatchCreated%'"
        return database.execute(query).fetchone()[0]


@contextmanager
def _timed(what):
    began = time.monotonic()
    yield
    print(f"{what}: {time.monotonic() - began:.0f} s")
