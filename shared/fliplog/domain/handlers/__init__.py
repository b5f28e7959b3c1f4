"""The handlers: for each kind of command, who may send it, its streams and its decider."""
