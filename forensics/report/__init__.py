"""Views of result documents: terminal, HTML and files."""
