"""Cameras of every kind, and the live feed that follows a game through one of them."""
