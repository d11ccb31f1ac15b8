"""What the readers of Codex rollouts share."""
