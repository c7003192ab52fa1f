"""Rendered scenes, real photos, and the training of the models. Not part of the wheel."""
