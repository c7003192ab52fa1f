"""Hints, reviews and practice."""
