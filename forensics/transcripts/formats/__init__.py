"""One short reader a format. `transcripts.reading` lists them."""
