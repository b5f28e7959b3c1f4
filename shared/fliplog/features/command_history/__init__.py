"""The history of commands: receipts, and samples of the messages that got none."""
