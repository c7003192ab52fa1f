import pytest

from tests.browser import running_server


@pytest.fixture(autouse=True)
def patient_app(monkeypatch):
    """On a busy machine a test is slow between its steps, which is no broken camera."""
    monkeypatch.setattr("companion.cameras.lookout.SILENCE_SECONDS", 600)


@pytest.fixture
def server(tmp_path):
    with running_server(tmp_path / "data") as running:
        yield running
