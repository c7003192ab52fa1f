import pytest

from installers.web.site import SITE
from installers.web.trial import hosted


@pytest.fixture
def site():
    if not (SITE / "index.html").exists():
        pytest.skip("The site has not been built: run `make web`")
    return SITE


@pytest.fixture
def url(site):
    with hosted(site) as address:
        yield address
