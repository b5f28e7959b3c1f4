"""An invitation's terms, and its expiry."""

from fliplog.domain import invitation
from fliplog.domain.commands import IssueInvitation, UseInvitation

DAY_MS = 86_400_000


def test_an_invitation_works_until_its_last_day_is_over():
    [issued] = invitation.issue(IssueInvitation("id", 1, 2), 0).events
    state, action = invitation.evolve(None, issued), UseInvitation("id", "carol")
    assert invitation.use(state, action, None, "salt", 2 * DAY_MS - 1).rejection is None
    assert "expired" in invitation.use(state, action, None, "salt", 2 * DAY_MS).rejection.message


def test_uses_and_days_out_of_range_are_malformed():
    for uses, days in ((0, 1), (10_001, 1), (1, 0), (1, 366)):
        assert invitation.issue(IssueInvitation("id", uses, days), 0).rejection.code == "malformed"
