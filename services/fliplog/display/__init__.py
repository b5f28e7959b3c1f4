"""Text for people and language models: tables, boards and matches in words."""
