"""The bytes on the wire and in the log, and their signatures."""
