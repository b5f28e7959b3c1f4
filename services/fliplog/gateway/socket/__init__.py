"""The WebSocket that carries all of an agent's turns, commands and receipts."""
