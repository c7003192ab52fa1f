"""How much the server takes from anyone. docs/limits.md lists these for users."""

from engine.errors import MEGABYTE

MOST_FRAME_BYTES = 4 * MEGABYTE
MOST_FRAME_PIXELS = 3840 * 2160
MOST_FRAMES_PER_SECOND = 15
# What a screen says to the server: a tap, or a line that was typed. Files have their own route.
MOST_MESSAGE_BYTES = MEGABYTE
# A browser opens up to six connections, and there are up to eight devices.
MOST_CONNECTIONS = 100
# Seconds for which a connection may say nothing: before its request, or in the middle of a body.
SILENCE_TIMEOUT = 10.0
HOLD_SECONDS = 1.5  # then a poll is answered empty, so that a page can tell silence from a loss
