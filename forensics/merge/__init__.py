"""Feeds runs into a researcher's CSV: plans a merge, then applies it."""
