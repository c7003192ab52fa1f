"""How much the server takes from anyone. docs/phones.md lists these for users."""

MEGABYTE = 1_000_000

# A photo chosen on a screen arrives as one WebSocket message.
MOST_BODY_BYTES = 110 * MEGABYTE
MOST_FRAME_BYTES = 4 * MEGABYTE
MOST_FRAME_PIXELS = 3840 * 2160
MOST_FRAMES_PER_SECOND = 15
# A browser opens up to six connections and a WebSocket; there are up to seven phones.
MOST_CONNECTIONS = 100
# Seconds in which a phone must finish sending a frame that it has begun.
FRAME_PATIENCE = 10.0
