"""The frozen types that every stage shares. A screenshot and a transcript both become a `Conversation`."""
