import pytest

from tests.chaos import faults
from tests.chaos.faults import Fault
from tests.chaos.servers import private_servers
from tests.chaos.trial import trial

pytestmark = [pytest.mark.kafka, pytest.mark.postgres, pytest.mark.long]

# The servers go last, so the other faults find something to hit. The lost leader comes back
# leading nothing, and is the follower that is then frozen.
FAULTS = [
    Fault(faults.heavy_readers, "gateway", 0, 0, seconds=3, gap=2),
    Fault(faults.silent_postgres, "command", 0, 0, seconds=3, gap=3),
    Fault(faults.silent_kafka, "projector", 0, 0, seconds=3, gap=1),
    Fault(faults.isolate_from_kafka, "gateway", 0, 0, seconds=4, gap=2),
    Fault(faults.failover, "postgres", 0, 0, seconds=1, gap=12),
    Fault(faults.lost_leader, "broker", 0, 0, seconds=0, gap=6),
    Fault(faults.frozen_follower, "broker", 0, 0, seconds=0, gap=1),
]


def test_nothing_is_lost_doubled_or_timed_out_on_replicated_servers(tmp_path):
    with private_servers(replicated=True) as servers:
        verdict = trial(servers, tmp_path, FAULTS, seed=1)

    assert verdict.failures == [], (tmp_path / "timeouts.txt").read_text()
    assert verdict.struck == {(fault.strike.__name__, None): 1 for fault in FAULTS}
    assert verdict.seen.count("accepted") > 100
    assert verdict.seen.tournaments
