"""Setting an arena up, reporting its status, and recovering it."""
