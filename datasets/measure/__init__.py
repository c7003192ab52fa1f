"""Rendered trials of the reader, their tally, and a baseline to time it against."""
