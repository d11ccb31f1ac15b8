"""Measures single places of a picture, for the diff: whether text lies undisturbed, and its symbols."""
