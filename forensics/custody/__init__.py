"""Keeps copies of logs and captures as they were, and holds the logs against those copies later."""
