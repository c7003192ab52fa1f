"""From the frames of a camera to the tables that the players have settled on.

Nothing here has a clock or does I/O. Time is what the frames say it is, so a file gives the
decisions that it would have given live.
"""
