import compileall
import gc
from functools import partial
from pathlib import Path
from unittest.mock import patch

import pytest

import chalkcheck
from chalkcheck.check.settings import Settings
from chalkcheck.check.stress import run_experiments
from chalkcheck.check.workspace import check_paths
from chalkcheck.refute.stress.harness import stress_sequent

PROOFS = Path(__file__).parents[1] / "proofs"


def pytest_configure():
    """Hundreds of processes import the package, and PYTHONDONTWRITEBYTECODE would have each compile it."""
    compileall.compile_dir(Path(chalkcheck.__file__).parent, quiet=2)


def pytest_collection_finish():
    """As in a worker, the search for cycles need not go through all that was imported, again and again."""
    gc.freeze()
    gc.set_threshold(2000, 1000)


def pytest_sessionfinish():
    """pytest ends with several full collections, which would take so long that xdist interrupts them."""
    gc.freeze()


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    """The tests neither read nor fill the cache of the user who runs them."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CHALKCHECK_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def course():
    """All of proofs/, checked from cold."""
    return check_paths([PROOFS], Settings(timeout=300))


@pytest.fixture(scope="session")
def experiments():
    """Those of proofs/. Shrinking is slow, changes no status, and has its own test."""
    with patch("chalkcheck.experiments.stress_sequent", partial(stress_sequent, shrink=False)):
        return run_experiments([PROOFS / "experiments"])


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """The tests of the whole course share a process, and go first, as they take longest."""
    needy = [
        item for item in items if item.path.name == "test_course.py" or "experiments" in item.fixturenames
    ]
    for item in needy:
        item.add_marker(pytest.mark.xdist_group("course"))
    items.sort(key=lambda item: item not in needy)
