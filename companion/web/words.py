"""What the page says before Python has started, or in its place. The build translates them."""

from engine.messages import phrase

WORDS = {
    "loading": phrase("Tilesight is loading"),
    "firstVisit": phrase("Only the first visit takes this long. After it, no internet is needed."),
    "tooOld": phrase(
        "This browser is too old for Tilesight. Update it, or open this link in a recent Chrome, "
        "Safari or Firefox."
    ),
    "insecure": phrase("Tilesight needs a secure link. Open this address with https:// in front."),
    "failed": phrase(
        "Tilesight could not start, or has stopped. Check the internet, close other tabs, and try "
        "again. Every recorded turn is safe."
    ),
    "again": phrase("Try again"),
    "elsewhere": phrase("Tilesight is open in another tab. Only one at a time has the games."),
    "takeOver": phrase("Use it here"),
    "full": phrase(
        "This device's storage is full, so the latest turns are not saved yet. Keep this page "
        "open and free some space, or save the match as a file from History."
    ),
    "maySleep": phrase("This browser can't keep the screen on. Lengthen the screen's timeout."),
    "close": phrase("Close"),
    "licences": phrase("Licences"),
}
