"""The projector: from the log to boards and views, turns and the event feed."""
