"""All that works around Flet: how its page is served, and what it gets wrong in browsers."""
