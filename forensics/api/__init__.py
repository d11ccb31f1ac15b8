"""The operations as functions, a module each."""
