import pytest

from tests.browser import running_server
from tests.companion.server.small_site import client_of, small_site


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with running_server(tmp_path_factory.mktemp("games"), small_site) as running:
        yield running


@pytest.fixture
def client(server):
    with client_of(server) as client:
        yield client
