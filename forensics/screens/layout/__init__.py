"""Finds the conversation among the panes, header and composer of a window."""
