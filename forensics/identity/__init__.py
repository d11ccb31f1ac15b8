"""Whether a capture and a transcript are of the same run, judged before they are aligned."""
