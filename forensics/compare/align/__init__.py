"""Pairs the words of two records, and cuts out the hunks that differ."""
