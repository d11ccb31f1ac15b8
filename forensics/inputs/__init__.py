"""Finds and hashes files, and turns their bytes into text, images and video frames."""
