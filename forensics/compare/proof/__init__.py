"""Decides each difference. `judge` calls it an edit only if every condition, each a file, is shown."""
