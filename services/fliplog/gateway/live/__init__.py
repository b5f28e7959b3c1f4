"""The gateway's use of the queue: sending commands, subscriptions, watchers and the socket."""
