"""`watch --capture`: takes a run's pictures from the screen."""
