"""Pages and memory at some uploads and at ten times as many, all real and of ten students."""

import re
import time
from pathlib import Path

from tests.benchmarks.term.trial import uploads_of
from tests.host.course import Course

NAMES = [f"s{number}" for number in range(10)]
MAX_GROWTH, NOISE_MS = 1.5, 20


def try_growth(root, count, size):
    """Yield a sentence for each figure that is not flat."""
    uploads, figures = list(uploads_of(NAMES, 10 * count)), []
    with Course(root) as course:
        course.open("--size", size, "--entries-per-day", 1000)
        course.start("server")
        course.start("host")
        course.enrol(*NAMES)
        for part in (uploads[:count], uploads[count:]):
            for each in part:
                course.upload(each.name, each.source)
            course.played_out(3600, 0.5)
            figures.append(dict(_measure(course)))
    for what, few in figures[0].items():
        many = figures[1][what]
        print(line := f"{what}: {few:.0f} at {count} uploads, {many:.0f} at {10 * count}")
        if many > MAX_GROWTH * few + (NOISE_MS if what.endswith("ms") else 0):
            yield f"Not flat. {line}"


def _measure(course):
    pages = {
        "The tournament's page": f"/tournaments/{course.id}",
        "The standings": course.path,
        "A student's first three entries": f"{course.path}/entries?limit=3",
    }
    for what, path in pages.items():
        times = []
        for _ in range(9):
            began = time.monotonic()
            answer = course.send("GET", path, NAMES[0]).raise_for_status()
            times.append(1000 * (time.monotonic() - began))
        yield f"{what}, ms", sorted(times)[len(times) // 2]
        if path == course.path:
            yield f"{what}, bytes", len(answer.content)
    for name, process in course.processes.items():
        status = Path(f"/proc/{process.pid}/status").read_text()
        yield f"The {name}'s memory, MiB", int(re.search(r"VmRSS:\s*(\d+)", status)[1]) / 1024
