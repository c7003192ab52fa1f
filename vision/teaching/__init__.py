"""Learning a family's own set: lessons from photos, a profile fitted to them, and its file."""
