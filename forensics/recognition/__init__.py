"""Runs the OCR engines: worker processes, the cache, and the second reading of a crop."""
