"""The tables of a write-up. They are data: the terminal, Markdown and the pages each draw them."""
