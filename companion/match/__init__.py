"""The running match and its store. Nothing here knows about screens."""
