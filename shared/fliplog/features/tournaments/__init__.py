"""What the arena, the host and the command line share in running a tournament."""
