"""From pixels to tiles and rows, and from many frames to a settled table."""
