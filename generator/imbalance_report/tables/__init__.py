"""From bytes to typed columns: formats, numbers, dates and limits."""
