"""Turns the fragments of a page into words, in reading order."""
