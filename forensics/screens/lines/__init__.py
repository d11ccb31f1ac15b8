"""Reads the conversation into words and lines, with their order, style and role."""
