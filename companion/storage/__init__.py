"""Matches on disk: the database, the stored format, recovery, import and export."""
