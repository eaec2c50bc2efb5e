"""Fixtures for tests in every folder."""

import gc
import subprocess
import sys

import pytest

from tests.clinic import load
from tests.support import SHARED, require


def pytest_collection_finish():
    """What has been imported stays, so no time need go to looking for garbage among it."""
    gc.freeze()
    gc.set_threshold(50_000)


def pytest_xdist_setupnodes():
    """Compile the kernels once, before the workers start, so that they do not each write Numba's cache."""
    subprocess.run([sys.executable, "-c", "import nextbest; nextbest.load('coronary').warm()"], check=True)


@pytest.fixture(scope="session")
def shared():
    """The folder of outside models and data: NEXTBEST_SHARED, or else `shared` beside the checkout."""
    require(SHARED.is_dir(), f"the outside data is not in {SHARED}; NEXTBEST_SHARED names its folder")
    return SHARED


@pytest.fixture(scope="session")
def clinic(tmp_path_factory):
    return load(tmp_path_factory.mktemp("clinic"))
