"""Which row is which run's: by identifier, history, key, date and surface."""
