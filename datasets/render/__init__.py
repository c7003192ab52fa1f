"""A seeded renderer of labelled tables and racks. Lengths are in tile widths."""
