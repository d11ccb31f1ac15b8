"""What a picture holds before any text is read: ink, surfaces and stretches of lines."""
