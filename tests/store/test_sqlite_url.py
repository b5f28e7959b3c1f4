"""Which file a SQLite URL names."""

import subprocess
import sys

import pytest

from fliplog.errors import UsageError
from fliplog.runtime.settings import load_settings
from fliplog.store.connection import connect
from tests.store.connecting import scalar


@pytest.mark.parametrize(
    "url", ["sqlite://", "sqlite:///:memory:", "sqlite://a/b.db", "sqlite:///a.db?mode=ro", "a.db"]
)
def test_a_url_that_names_no_plain_file_is_refused(url):
    with pytest.raises(UsageError, match="sqlite:///FILE"):
        connect(url)


async def test_a_home_may_have_the_characters_that_are_special_in_a_url(tmp_path):
    settings = load_settings(home=tmp_path / "100%41 #a?b:c@d")
    store = connect(settings.database())
    await store.read(scalar, "SELECT 1")
    await store.close()
    assert settings.sqlite_file().exists()


def test_a_client_does_not_import_sqlalchemy():
    code = "import sys, fliplog.client.connection; assert 'sqlalchemy' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)
