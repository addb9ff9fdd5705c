"""The advised rule at work on new rows."""
