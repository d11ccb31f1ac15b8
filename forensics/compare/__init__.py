"""Holds two records of one run against each other."""
