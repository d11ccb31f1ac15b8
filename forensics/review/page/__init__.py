"""The page on which a person answers the questions."""
