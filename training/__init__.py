"""Makes the reader's model from drawn lines. See docs/reader.md."""
