"""The recognisers. Each turns one-line crops into glyphs."""
