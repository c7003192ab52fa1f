import sqlite3

import pytest


@pytest.fixture(autouse=True)
def no_waiting_for_the_disk(on_connect):
    """These tests make thousands of commits, and none is about a power cut."""

    def authorise(action, name, *_):
        is_sync = (action, name) == (sqlite3.SQLITE_PRAGMA, "synchronous")
        return sqlite3.SQLITE_IGNORE if is_sync else sqlite3.SQLITE_OK

    def hook(db):
        db.execute("PRAGMA synchronous = OFF")
        db.set_authorizer(authorise)

    on_connect.append(hook)
