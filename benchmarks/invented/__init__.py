"""Invented chats, drawn in Chromium, with their archives and the truth about every word's visibility.

`wording` writes a `Chat`, `looks` picks a `Look`, `camera` photographs one in the other, `covers` hides
words, `archives` exports the chat, `edits` alters it, and `cases` does all of that from one seed.
"""
