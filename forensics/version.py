"""Version numbers. `SCHEMA` changes only if a JSON field changes its name or meaning."""

PACKAGE = "panel-forensics"
VERSION = "1.0.0"
SCHEMA = 1
