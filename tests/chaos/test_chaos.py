import pytest

from tests.chaos.faults import kinds, schedule
from tests.chaos.load import AGENTS
from tests.chaos.servers import private_servers
from tests.chaos.trial import trial

pytestmark = [pytest.mark.kafka, pytest.mark.postgres, pytest.mark.long]


@pytest.fixture(scope="module")
def servers():
    with private_servers() as servers:
        yield servers


def test_the_checker_fails_when_deduplication_is_switched_off(servers, tmp_path):
    verdict = trial(servers, tmp_path, [], seed=1, module="tests.chaos.forgetful", copies=1)

    assert any("got two different receipts" in failure for failure in verdict.failures)
    assert any("was rejected but is in the log" in failure for failure in verdict.failures)


def test_nothing_is_lost_or_doubled_under_one_fault_of_every_kind(servers, tmp_path):
    # In the table's order the servers go last, so the other faults find something to hit.
    faults = sorted(schedule(len(kinds()), seed=1), key=lambda fault: kinds().index(fault.strike))
    faults = [fault._replace(gap=fault.gap / 2) for fault in faults]

    verdict = trial(servers, tmp_path, faults, seed=1)

    assert verdict.failures == []
    assert {name for name, _ in verdict.struck} == {kind.__name__ for kind in kinds()}
    assert verdict.seen.count("accepted") > 100
    assert verdict.seen.count("rejected") > 0
    assert {agent_id for agent_id, _ in verdict.seen.sent} >= set(AGENTS)
    assert verdict.seen.tournaments
    assert len(set(verdict.seen.checkpoints)) > 1
