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


LINES = (
    Line("peer", "The peer", "moves/s"),
    Line("tuned", "The tuned peer", "moves/s"),
    Line("limit", "The limit: a bare batched insert", "moves/s", "peer"),
    Line("command", "Command service alone", "moves/s", "peer", least=15),
    Line("loop", "Whole loop, in-process", "moves/s", "peer", least=6),
    Line("kafka", "Whole loop, through Kafka", "moves/s", "peer", least=3),
    Line("signed", "Whole loop, every move signed", "moves/s", "loop"),
    Line("peerP50", "The peer's save, p50", "ms"),
    Line("tunedP50", "The tuned peer's save, p50", "ms"),
    Line("receiptP50", "Command to receipt, p50", "ms", "peerP50", most=1),
    Line("turnP50", "Command to turn, p50", "ms", "peerP50", most=3),
    Line("turnP99", "Command to turn, p99", "ms"),
    Line("kafkaTurnP50", "Command to turn through Kafka, p50", "ms", "peerP50", most=8),
    Line("kafkaTurnP99", "Command to turn through Kafka, p99", "ms"),
    Line("crowd", "Whole loop, 10,000 live matches", "moves/s", "loop", least=0.8),
    Line("longLog", "Whole loop, log over ten times as long", "moves/s", "loop", least=0.8),
    Line("crowdMb", "Memory of all services, 10,000 live matches", "MB", most=300),
    Line("kafkaMb", "Memory of the largest service on Kafka", "MB", most=300),
    Line("http", "HTTP, 200 clients", "moves/s"),
    Line("sqlite", "Whole loop on SQLite", "moves/s"),
    Line("bytes", "Stored for each move, with indexes", "bytes"),
    Line("serviceIdle", "Idle CPU, the busiest service on Kafka", "% of a core", most=2),
    Line("serveIdle", "Idle CPU, serve", "% of a core", most=2),
)


def judge(figures):
    verdicts = []
    for line in LINES:
        value = median(figures[line.figure])
        ratio = value / median(figures[line.against]) if line.against else None
        judged = value if ratio is None else ratio
        met = (line.least or 0) <= judged <= (line.most or judged)
        runs, tuned = figures[line.figure], (line.against or "").replace("peer", "tuned")
        to_tuned = value / median(figures[tuned]) if tuned.startswith("tuned") else None
        verdicts.append(
            line._asdict()
            | {"median": value, "ratio": ratio, "ratioToTuned": to_tuned, "met": met, "runs": runs}
        )
    return verdicts


def table(verdicts):
    rows = ["| Measure | Median | Ratio | Must reach | To the tuned peer |", "|---" * 5 + "|"]
    for each in verdicts:
        value, times = each["median"], "×" * bool(each["against"])
        shown = f"{value:,.0f}" if value >= 50 else f"{value:.2f}"
        ratio = f"{each['ratio']:.2f}×" if times else ""
        tuned = f"{each['ratioToTuned']:.2f}×" if each["ratioToTuned"] else ""
        bound = each["least"] or each["most"]
        goal = f"{'at least' if each['least'] else 'at most'} {bound}{times}" if bound else ""
        goal += "" if each["met"] else ": SHORT"
        rows.append(f"| {each['label']} | {shown} {each['unit']} | {ratio} | {goal} | {tuned} |")
    return "\n".join(rows)
