"""What a run did, from its calls and findings."""
