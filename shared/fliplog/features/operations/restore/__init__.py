"""Putting a restore on the record: reading the feed, finding the losses, and logging them."""
