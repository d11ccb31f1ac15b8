"""What the lines are, by their look: their roles, their blocks, and how far each can be trusted."""
