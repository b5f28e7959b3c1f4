"""What the browser tests share. A module's tests have one Chromium and one server."""

import pytest

from tests.support.browser import launched_chromium, served, visitor


@pytest.fixture(scope="module")
def chromium():
    with launched_chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with served(tmp_path_factory.mktemp("site")) as site:
        yield site


@pytest.fixture
def page(chromium, site):
    """A new visitor to `site`, who is not signed in."""
    with visitor(chromium, site.url) as page:
        yield page
