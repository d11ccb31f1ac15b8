"""Raw tracks have the agent save what it fetched. Joins such a file to its row, and compares the two."""
