import pytest

from fliplog.queue.kafka.markers import BrokerClock

HOUR = 3_600_000
AT = 10 * HOUR


@pytest.mark.parametrize("skew", [0, 2000, -2000, HOUR, -HOUR])
def test_a_stamp_is_converted_by_the_markers_and_a_slow_one_misleads_no_one(skew):
    clock = BrokerClock()
    clock.note_marker(0, sent_at=AT, stamp=AT + skew, read_at=AT + 4)
    clock.note_marker(0, sent_at=AT + 250, stamp=AT + 900 + skew, read_at=AT + 904)
    assert clock.entered_at(0, AT + 970 + skew, read_at=AT + HOUR) == pytest.approx(AT + 970, abs=1)
    assert clock.skew_ms() == pytest.approx(skew, abs=1)


@pytest.mark.parametrize("step", [HOUR, -HOUR, 2000, -2000])
def test_after_a_step_a_record_is_dated_by_its_reading_until_the_next_marker(step):
    clock = BrokerClock()
    clock.note_marker(0, sent_at=AT, stamp=AT, read_at=AT + 4)
    assert clock.entered_at(0, AT + 70 + step, read_at=AT + 90) == AT + 90
    clock.note_marker(0, sent_at=AT + 250, stamp=AT + 250 + step, read_at=AT + 254)
    assert clock.entered_at(0, AT + 300 + step, read_at=AT + 999) == AT + 300
