"""Frames into a conversation over time: each line once, with when it came and went."""
