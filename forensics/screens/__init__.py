"""Screenshots in, conversations out."""
