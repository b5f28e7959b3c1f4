"""The guide for newcomers, and the starter bots that it offers."""
