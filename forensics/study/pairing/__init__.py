"""Decides which files are one run."""
