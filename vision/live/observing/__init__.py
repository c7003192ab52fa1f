"""From the frames of a camera to observations of what the players did: who reached where, and when.

It knows no names and no rules, and like the tracker it has no clock.
"""
