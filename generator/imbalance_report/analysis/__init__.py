"""From a dataset to results: numbers and codes, never sentences."""
