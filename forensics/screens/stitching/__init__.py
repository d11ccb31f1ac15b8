"""Joins scrolled screenshots into one conversation."""
