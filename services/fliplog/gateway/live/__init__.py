"""What happens as it happens: sending commands, subscriptions, watchers and the socket."""
