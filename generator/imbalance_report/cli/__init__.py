"""The command line: commands, what they print, and settings files."""
