"""Older names for the hosts of tournaments, which are in `instances`."""

from fliplog.store.queries.instances import Host, hosts, new_host

__all__ = ["Host", "alive", "new"]
alive, new = hosts, new_host
