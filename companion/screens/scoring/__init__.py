"""Scoring a round, and the standings between rounds."""
