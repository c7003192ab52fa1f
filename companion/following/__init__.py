"""Whose turn it is and in what phase, from presses and from what the camera observes.

Nothing here has a clock, a thread or a picture, so a log of observations replays in a moment.
"""
