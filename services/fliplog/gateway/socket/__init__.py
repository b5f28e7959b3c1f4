"""The parts of an agent's WebSocket: its frames, its peer, and the pipeline of commands."""
