"""The pure timing rules, against one turn in a cluster whose processes are paused at random."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fliplog.domain.match.timing import (
    ANY_GATEWAY,
    GAP_MS,
    GATEWAY_RETIRED_MS,
    RECOVERY_MS,
    Timing,
    Uptime,
    deadline,
    merged,
)

ALLOWANCE, OFFERED, BEAT_MS, STEP_MS = 1000, 2000, 500, 50
PROCESSES = COMMAND, PROJECTOR, OUR_GATEWAY, OTHER_GATEWAY = (
    ("command", 0),
    ("projector", 0),
    ("gateway", 1),
    ("gateway", 2),
)
LENGTHS = st.one_of(st.integers(50, 1500), st.integers(50, 9000))
SPANS = st.lists(st.tuples(st.integers(1, 6000), LENGTHS).map(lambda s: (s[0], sum(s))), max_size=3)
PAUSES = st.fixed_dictionaries({process: SPANS.map(merged) for process in PROCESSES})


def running_again(spans, at):
    return next((ended for began, ended in spans if began <= at < ended), at)


def stored(pauses):
    """What the database holds at each step. A process stores its stalls only with a heartbeat."""
    beats, outages, stalls = dict.fromkeys([*PROCESSES, ("gateway", ANY_GATEWAY)], 0), [], []
    for at in range(STEP_MS, 60_000, STEP_MS):
        for process in PROCESSES:
            if at - beats[process] >= BEAT_MS and running_again(pauses[process], at) == at:
                stalls += [span for span in pauses[process] if beats[process] < span[1] <= at]
                for row in {process, (process[0], ANY_GATEWAY)}:
                    if at - beats[row] > GAP_MS:
                        outages.append((row[0], beats[row], at))
                    beats[row] = at
        if at >= OFFERED and running_again(pauses[COMMAND], at) == at:
            yield Uptime.of(at, [(*row, beat) for row, beat in beats.items()], outages, stalls)


def play(pauses, think_ms):
    """Whether the move counted, when that was decided, and its timing. With None, no one moves."""
    heard = running_again(pauses[OUR_GATEWAY], running_again(pauses[PROJECTOR], OFFERED))
    entered = None if think_ms is None else running_again(pauses[OUR_GATEWAY], heard + think_ms)
    published = 0
    for known in stored(pauses):
        promised = deadline(OFFERED, ALLOWANCE, known.final.to("ada", OFFERED))
        assert promised >= published, "a published deadline moved earlier"
        published = promised
        if entered is not None and entered <= known.read_at:
            timing = known.timing("ada", OFFERED, entered, ALLOWANCE)
            if not timing.late or not known.may_yet_excuse(timing):
                assert timing.deadline >= published
                return not timing.late, known.read_at, timing
        elif (timing := known.timing("ada", OFFERED, known.horizon, ALLOWANCE)).late:
            assert timing.deadline >= published
            return False, known.read_at, timing
    raise AssertionError("the turn was never decided")


@settings(max_examples=300)
@given(PAUSES, st.integers(0, ALLOWANCE))
def test_no_punctual_player_loses_on_time(pauses, think_ms):
    assert play(pauses, think_ms)[0]


@settings(max_examples=300)
@given(PAUSES, st.integers(ALLOWANCE + 1, 12_000))
def test_no_late_player_escapes_by_more_than_the_faults_can_have_cost(pauses, think_ms):
    counted, _, timing = play(pauses, think_ms)
    spans = [span for each in pauses.values() for span in each]
    # A process that is paused again before its heartbeat is due stays silent throughout.
    silences = merged((began - BEAT_MS, ended + BEAT_MS) for began, ended in spans)
    outages = [(began, ended + RECOVERY_MS) for began, ended in silences if ended - began > GAP_MS]
    generous = Timing(OFFERED, OFFERED + think_ms, ALLOWANCE, merged([*spans, *outages]))
    if counted:
        assert think_ms <= timing.deadline - OFFERED
        assert not generous.late


@given(PAUSES)
def test_an_abandoned_turn_ends_soon_after_its_time_once_the_faults_stop(pauses):
    counted, decided_at, timing = play(pauses, None)
    calm_at = max((ended for each in pauses.values() for _, ended in each), default=0)
    assert not counted and decided_at <= max(calm_at, OFFERED) + ALLOWANCE + 5000
    assert decided_at > timing.deadline


def test_a_silence_earns_no_time_to_recover_until_it_is_an_outage():
    known = Uptime.of(OFFERED + 1600, [("command", 0, OFFERED)], [])
    assert known.timing("ada", OFFERED, OFFERED + 1900, ALLOWANCE).charged_ms == 300


@pytest.mark.parametrize(
    ("silent", "since_ms", "is_growing"),
    [
        ("projector", 1600, True),
        ("gateway", 1600, True),
        ("gateway", 2 * GATEWAY_RETIRED_MS, False),
        ("bot", 1600, False),
    ],
)
def test_just_after_a_restart_only_a_silence_that_stops_clocks_adds_to_the_credit(
    silent, since_ms, is_growing
):
    beats = [("command", 0, OFFERED), (silent, 0, OFFERED - since_ms)]
    known = Uptime.of(OFFERED, beats, [("command", OFFERED - 5000, OFFERED)])
    assert known.is_credit_growing == is_growing


def test_without_faults_a_millisecond_decides():
    calm = dict.fromkeys(PROCESSES, ())
    assert [play(calm, ms)[0] for ms in (ALLOWANCE, ALLOWANCE + 1)] == [True, False]


def test_a_short_pause_is_credited_with_no_more_than_its_length():
    pauses = dict.fromkeys(PROCESSES, ()) | {OTHER_GATEWAY: ((2100, 2160),)}
    assert [play(pauses, ALLOWANCE + ms)[0] for ms in (60, 61)] == [True, False]
