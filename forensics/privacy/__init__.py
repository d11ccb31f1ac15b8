"""What stays private: chats that are no tests, credentials, and people's names."""
