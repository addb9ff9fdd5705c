"""Templates into Markdown, and Markdown into a site."""
