"""From typed columns to a learning problem: the outcome, each column's role, and new rows."""
