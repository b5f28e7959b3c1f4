"""What each figure must reach, and the table that says whether it did."""

from statistics import median
from typing import NamedTuple


class Line(NamedTuple):
    """`least` and `most` bound the ratio to `against`, or without that the figure itself."""

    figure: str
    label: str
    unit: str
    against: str | None = None
    least: float | None = None
    most: float | None = None


RATE = "moves/s"
LINES = {
    "core": (
        Line("peer", "The peer", RATE),
        Line("limit", "The limit: a bare batched insert", RATE, "peer"),
        Line("command", "Command service alone", RATE, "peer", least=7),
        Line("loop", "Whole loop, in-process", RATE, "peer", least=4),
        Line("signed", "Whole loop, every move signed", RATE, "loop", least=0.55),
    ),
    "latency": (
        Line("peerP50", "The peer's save, p50", "ms"),
        Line("receiptP50", "Command to receipt, p50", "ms", "peerP50", most=1.67),
        Line("turnP50", "Command to turn, p50", "ms", "peerP50", most=5),
        Line("turnP99", "Command to turn, p99", "ms"),
    ),
    "web": (
        Line("socket", "200 agents on sockets, 500 matches", RATE, "loop", least=0.5),
        Line("socket", "The same, to the peer", RATE, "peer", least=2),
        Line("socketOne", "200 agents on sockets, 100 matches", RATE, "loop"),
        Line("http", "200 agents on plain HTTP, 100 matches", RATE, "loop", least=0.15),
        Line("client", "200 Python clients, 100 matches", RATE, "loop"),
        Line("serveIdle", "Idle CPU, serve", "% of a core", most=2),
    ),
    "kafka": (
        Line("kafka", "Whole loop, through Kafka", RATE, "peer", least=3),
        Line("kafkaTurnP50", "Command to turn through Kafka, p50", "ms", "peerP50", most=13.3),
        Line("kafkaTurnP99", "Command to turn through Kafka, p99", "ms"),
        Line("kafkaMb", "Memory of the largest service on Kafka", "MB", most=300),
        Line("serviceIdle", "Idle CPU, the busiest service on Kafka", "% of a core", most=2),
    ),
    "inboxes": (
        Line("inbox", "Whole loop, through 200 inboxes", RATE, "shared", least=0.6),
        Line("inboxRead", "An agent reads from its inbox", "messages", "sharedHeld"),
        Line("foreign", "Other agents' messages in all inboxes", "messages", most=0),
    ),
    "throng": (
        Line("throng", "Whole loop, 100,000 live matches", RATE, "loop", least=0.8),
        Line("throngMb", "Memory of all services, 100,000 live matches", "MB", most=1000),
    ),
    "umadb": (
        Line("uma", "UmaDB, a move at a time", RATE, "peer"),
        Line("umaBatch", "UmaDB, in batches", RATE, "peer"),
    ),
    "sqlite": (Line("sqlite", "Whole loop on SQLite", RATE, "loop", least=0.8),),
    "crowd": (
        Line("crowd", "Whole loop, 10,000 live matches", RATE, "loop", least=0.8),
        Line("longLog", "Whole loop, log over ten times as long", RATE, "loop", least=0.8),
        Line("crowdMb", "Memory of all services, 10,000 live matches", "MB", most=300),
        Line("bytes", "Stored for each move, with indexes", "bytes"),
    ),
}
BASES = {
    "peer": "the peer",
    "peerP50": "the peer's save",
    "loop": "the loop",
    "shared": "shared topics",
    "sharedHeld": "shared topics",
}


def judge(figures):
    """A verdict for each line of the scenes in `figures`. One that was not measured is not met."""
    return [_verdict(scene, line, figures[scene]) for scene in figures for line in LINES[scene]]


def _verdict(scene, line, figures):
    runs, bases = figures.get(line.figure, []), figures.get(line.against, [])
    value, base = (median(each) if each else None for each in (runs, bases))
    ratio = value / base if runs and base else None
    judged = ratio if line.against else value
    met = judged is not None and (line.least or 0) <= judged
    met = met and (line.most is None or judged <= line.most)
    found = {"median": value, "base": base, "ratio": ratio, "met": met, "runs": runs}
    return {"scene": scene} | line._asdict() | found


def table(verdicts):
    rows = ["| Measure | Median | Ratio | Must reach |", "|---" * 4 + "|"]
    for each in verdicts:
        value, times = each["median"], "×" * bool(each["against"])
        shown = "FAILED" if value is None else f"{_number(value)} {each['unit']}"
        ratio = goal = ""
        if each["ratio"] is not None:
            ratio = f"{each['ratio']:.3g}× {BASES[each['against']]} ({_number(each['base'])})"
        for bound in ("least", "most"):
            if each[bound] is not None:
                goal = f"at {bound} {each[bound]}{times}" + ("" if each["met"] else ": SHORT")
        rows.append(f"| {each['label']} | {shown} | {ratio} | {goal} |")
    return "\n".join(rows)


def _number(value):
    return f"{value:.2f}" if 0 < value < 50 else f"{value:,.0f}"
