"""What was done to a run and when, and the account of a time-out that is drawn from it."""

import sys
import time
from datetime import UTC, datetime

LOOK_BACK = 20
"""The seconds before a turn's offer in which a fault may still have borne on it."""


class Journal:
    """Lines with their times, which go to a file and stderr. The arena's time is `lead` ahead."""

    def __init__(self, path):
        self.path, self.lines, self.lead = path, [], 0.0

    def now(self):
        return time.time() + self.lead

    def note(self, text):
        at = self.now()
        self.lines.append((at, text))
        print(clock(at), text, file=sys.stderr)
        with self.path.open("a") as file:
            print(clock(at), text, file=file)


def clock(seconds):
    return datetime.fromtimestamp(seconds, UTC).time().isoformat("milliseconds")


def explain_timeouts(events, steps, outages, journal_lines):
    """For each time-out in `events`: its turn, what its clients did, the outages and the faults."""
    seats = {e["streamId"]: e["data"]["seats"] for e in events if e["type"] == "MatchCreated"}
    for event in events:
        match_id, ending = event["streamId"], event["data"]
        if event["type"] != "MatchEnded" or ending["reason"] != "timeout":
            continue
        offered, deadline, ended = (
            datetime.fromisoformat(at).timestamp()
            for at in (ending["offeredAt"], ending["deadline"], event["at"])
        )
        story = [
            (offered, "THE TURN WAS OFFERED"),
            (deadline, f"ITS DEADLINE, with {ending['creditedMs']} ms credited"),
            (ended, f"THE TIME-OUT {event['commandId']} (match:turn), won by {ending['winner']}"),
            *steps.get(match_id, [])[-6:],
            *((at, text) for at, text in journal_lines if offered - LOOK_BACK <= at <= ended),
            *(
                (began, f"outage of {service} until {clock(over)}")
                for service, began, over in outages
                if over >= offered - LOOK_BACK and began <= ended
            ),
        ]
        lines = (f"  {clock(at)} {text}" for at, text in sorted(story))
        yield "\n".join([f"Match {match_id}, {seats[match_id]}:", *lines])
