import os

from tests.browser import chromium, playwright, visit

__all__ = ["chromium", "playwright", "visit"]

os.environ["LANGUAGE"] = "en"  # whatever this computer speaks
