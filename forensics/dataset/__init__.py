"""A study as data: its typed rows and its runs as one set, and the tables that a write-up needs."""
