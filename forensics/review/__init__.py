"""A person's decisions: what is asked, where the answers are kept, and how they bear on results."""
