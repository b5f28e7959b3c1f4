"""Reading which agents have an inbox."""

from fliplog.features.accounts.agents import inbox_owners

owners = inbox_owners
