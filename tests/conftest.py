from tests.browser import chromium, playwright, visit

__all__ = ["chromium", "playwright", "visit"]
