"""From an organiser's files to programs that can play, each with an agent id of its own."""
