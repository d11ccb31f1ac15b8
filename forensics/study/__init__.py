"""Groups a study's files into runs, and says what each run did and claimed."""
