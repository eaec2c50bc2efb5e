"""Fixtures for tests in every folder."""

import gc
import os
import subprocess
import sys

import pytest

from tests.clinic import load
from tests.support import SHARED, require


def pytest_collection_finish():
    """What has been imported stays, so no time need go to looking for garbage among it."""
    gc.freeze()
    gc.set_threshold(50_000)


def pytest_xdist_auto_num_workers():
    """Half as many again as there are cores, since tests of servers and browsers spend time waiting."""
    return (3 * (os.cpu_count() or 1) + 1) // 2


def pytest_xdist_setupnodes():
    """Compile the kernels before the workers start, so that they do not each write Numba's cache.

    The engine and the tree have none in common, so they compile side by side.
    """
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # The workers already fill the cores.
    preamble = "import gc; gc.disable(); from nextbest import load, knowledge_base as k, warming as w; "
    tree = "k.KnowledgeBase(w.PROFILED, compilation='tree').consult({'seen': 'yes'}, query=['unseen'])"
    for parts in ["w.run_programs()", tree], ["load('acute').warm()"]:
        running = [subprocess.Popen([sys.executable, "-c", preamble + part]) for part in parts]
        assert {process.wait() for process in running} == {0}


@pytest.fixture(scope="session")
def shared():
    """The folder of outside models and data: NEXTBEST_SHARED, or else `shared` beside the checkout."""
    require(SHARED.is_dir(), f"the outside data is not in {SHARED}; NEXTBEST_SHARED names its folder")
    return SHARED


@pytest.fixture(scope="session")
def clinic(tmp_path_factory):
    return load(tmp_path_factory.mktemp("clinic"))
