"""The projector: from the log to boards, turns and the event feed."""
