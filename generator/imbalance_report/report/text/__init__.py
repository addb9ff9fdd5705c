"""Results in the reader's words and number formats."""
