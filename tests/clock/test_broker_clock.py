import pytest

from fliplog.queue.kafka.markers import BrokerClock

HOUR = 3_600_000


@pytest.mark.parametrize("skew", [0, 2000, -2000, HOUR, -HOUR])
def test_a_stamp_is_converted_by_the_marker_before_it(skew):
    clock = BrokerClock()
    clock.note_marker(0, sent_at=10 * HOUR, stamp=10 * HOUR + skew)
    assert clock.entered_at(0, 10 * HOUR + skew + 70, read_at=11 * HOUR) == 10 * HOUR + 70
    assert clock.skew_ms() == skew


@pytest.mark.parametrize(("step", "entered_at"), [(HOUR, 5090), (-HOUR, 5000)])
def test_after_a_step_a_record_lies_between_the_marker_and_its_reading(step, entered_at):
    clock = BrokerClock()
    clock.note_marker(0, sent_at=5000, stamp=5000)
    assert clock.entered_at(0, 5070 + step, read_at=5090) == entered_at
