"""The HTTP server of every process: its connections, its probes and its limits."""
