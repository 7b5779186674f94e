"""A corpus of text: streaming it, training vectors on it, and mining pairs from it."""
