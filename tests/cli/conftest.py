import pytest

from tests.cli.terminal import Terminal


@pytest.fixture
def babble(tmp_path):
    return Terminal(tmp_path)
