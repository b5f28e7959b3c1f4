"""What a comparison of two entrants has found: its verdict, and the first one's lead."""

from collections.abc import Iterator
from math import log10

from fliplog.domain.events import SequentialTest, Verdict
from fliplog.domain.tournament import sequential_test
from fliplog.domain.tournament.state import Tournament, points
from fliplog.domain.wording import plural
from fliplog.features.tournaments.standings.repeats import Repeats


class Comparison(SequentialTest, frozen=True, kw_only=True):
    """A sequential test's progress. Either piece of evidence settles it on reaching 1.

    `pairs` counts the pairs of games in which the first entrant took 0, ½, 1, 1½ and 2 points.
    `score` is its share of those points, and `lead` the same in Elo: null at a score of 0 or 1.
    `low` and `high` bound the lead with a confidence of 100 - `errorPercent` percent, and are null
    where the games set no bound. `repeatedPairs` have a game that was played before, and do not
    narrow the interval. A verdict that needs them is `undecided`. `mirroredPairs` are one
    game with the colours swapped. Both counts are 0 while chance could explain them.
    """

    verdict: Verdict | None
    pairs: list[int]
    evidence_better: float
    evidence_not_better: float
    score: float | None
    lead: int | None
    low: int | None
    high: int | None
    repeated_pairs: int
    mirrored_pairs: int


def comparison(state: Tournament, repeats: Repeats) -> Comparison | None:
    """A tournament's comparison, if it is one."""
    if not (test := state.terms.test):
        return None
    tally = state.pair_tally()
    new = tally.copy()
    for pair in repeats.repeated:
        new[round(2 * sum(points(result, state.terms.entrants[0]) for result in pair))] -= 1
    better, not_better = sequential_test.evidence(tally, test)
    verdict = state.ended.verdict if state.ended else None
    if state.disqualified:
        verdict = "noContest"
    # The verdict follows from all pairs, so the interval must rule out no more than they do.
    low, high = sequential_test.lead_interval([tally, new], test)
    holds = {
        "better": low is not None and low > 0,
        "notBetter": high is not None and high < test.margin_elo,
    }
    if repeats.repeated and holds.get(verdict or "") is False:
        verdict = "undecided"
    score = sum(n * halves for halves, n in enumerate(tally)) / (4 * sum(tally) or 1)
    return Comparison(
        test.margin_elo,
        test.error_percent,
        verdict=verdict,
        pairs=tally,
        evidence_better=round(better, 3),
        evidence_not_better=round(not_better, 3),
        score=round(score, 6) if any(tally) else None,
        lead=round(400 * log10(score / (1 - score))) if 0 < score < 1 else None,
        low=low,
        high=high,
        repeated_pairs=len(repeats.repeated),
        mirrored_pairs=len(repeats.mirrored),
    )


def verdict_line(test: Comparison, first: str, second: str) -> str:
    """A comparison's verdict in words, or its progress toward one."""
    match test.verdict:
        case "better":
            claim = f"{first} is better than {second}"
        case "notBetter":
            claim = f"{first} is not better than {second} by {test.margin_elo} Elo or more"
        case "noContest":
            return "No verdict: too many games were lost without a move. Are both playing?"
        case "undecided":
            if test.repeated_pairs:
                return "Undecided: too few of the games differ for the test to know."
            advice = "Allow more, or a wider margin."
            return f"Undecided: the games ran out before the test knew. {advice}"
        case None:
            return (
                f"No verdict: the evidence stands at {max(0, test.evidence_better):.0%} for "
                f"'better' and {max(0, test.evidence_not_better):.0%} for 'not better'."
            )
    return f"{claim}. If that were false, at most {test.error_percent}% of such tests would say so."


def lead_line(test: Comparison, first: str) -> str:
    """The first entrant's lead, its interval and its score, in words."""
    if test.score is None:
        return "No pair of games counts, so the lead is unknown."
    scored = f"{100 * test.score:.4g}% of the points in {plural(sum(test.pairs), 'pair')}"
    if test.lead is None:
        return f"{first} took {scored}, too one-sided to give a lead in Elo ({_interval(test)})."
    return f"{first}'s lead is {test.lead:+} Elo ({_interval(test)}), with {scored}."


def repeat_lines(test: Comparison, first: str, second: str) -> Iterator[str]:
    """Yield a line for each way in which the games repeat."""
    pairs = sum(test.pairs)
    if test.repeated_pairs:
        yield (
            f"Games repeat: {test.repeated_pairs:,} of {plural(pairs, 'pair')} "
            f"replayed an earlier game, "
            "and did not narrow the interval. Use more openings."
        )
    if test.mirrored_pairs:
        is_always = test.mirrored_pairs == pairs > 1 and not test.repeated_pairs
        doubt = " Are they the same program?" if is_always else ""
        yield (
            f"{first} and {second} chose alike in "
            f"{test.mirrored_pairs:,} of {plural(pairs, 'pair')}: "
            f"one game twice, with colours swapped.{doubt}"
        )


def _interval(test: Comparison) -> str:
    if test.low is None:
        span = "unbounded" if test.high is None else f"{test.high:+} or less"
    else:
        span = f"{test.low:+} or more" if test.high is None else f"{test.low:+} to {test.high:+}"
    return f"{100 - test.error_percent}% interval: {span}"
