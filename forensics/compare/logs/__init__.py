"""What two logs hold beside their wording: calls, outputs, link targets, the model and its level."""

from forensics.compare.logs.changes import log_changes, lost_messages
from forensics.compare.logs.words import word_changes

__all__ = ["log_changes", "lost_messages", "word_changes"]
