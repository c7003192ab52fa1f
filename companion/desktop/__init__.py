"""Tilesight as a desktop app: its icon, and starting from it with no terminal."""
