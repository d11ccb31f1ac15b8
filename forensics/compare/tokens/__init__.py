"""Either record as the words that an app draws."""
