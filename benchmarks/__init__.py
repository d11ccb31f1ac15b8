"""Measurements of speed and accuracy. Run each from the repository root with `python -m`."""
