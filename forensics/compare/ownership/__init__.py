"""Whose text a line is: the conversation's, or the app's own."""
