"""The web server: one app, open to this computer, and to phones that have a link."""
