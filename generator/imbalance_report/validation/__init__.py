"""Held-out predictions: the splits, the fits, where they run, and their cache."""
