import sqlite3

import pytest

from companion.storage.store import Store


@pytest.fixture
def store(tmp_path):
    return Store(tmp_path)


@pytest.fixture
def on_connect(monkeypatch):
    """A list of functions to call with each connection to a database, before it is used."""
    hooks, connect = [], sqlite3.connect

    def hooked(*args, **options):
        db = connect(*args, **options)
        for hook in hooks:
            hook(db)
        return db

    monkeypatch.setattr(sqlite3, "connect", hooked)
    return hooks
