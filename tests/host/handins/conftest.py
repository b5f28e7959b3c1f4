import pytest

from fliplog.errors import UsageError
from fliplog.host.handins import BuildOptions, build, find_handins
from fliplog.host.programs.sandbox.bubblewrap import Sandbox, check_sandbox
from tests.host.handins.samples import write


@pytest.fixture
def built(tmp_path):
    """Build the one hand-in that these files of a class make."""

    async def build_files(files, sandbox=None, **options):
        (handin,) = find_handins(write(tmp_path / "class", files))
        return await build(handin, tmp_path / "work", BuildOptions(sandbox, **options))

    return build_files


@pytest.fixture(scope="session")
def sandbox():
    try:
        check_sandbox()
    except UsageError as error:
        pytest.skip(str(error))
    return Sandbox()
