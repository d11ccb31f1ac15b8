"""The parts of the reader of SpecStory's histories."""
