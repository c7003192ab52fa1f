"""Building the installer for Windows, and trying it under Wine. Not a part of the app."""
