from pathlib import Path

import pytest

from chalkcheck.check.run import check_paths
from chalkcheck.check.settings import Settings


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    """The tests neither read nor fill the cache of the user who runs them."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CHALKCHECK_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def course():
    """All of proofs/, checked from cold."""
    return check_paths([Path(__file__).parents[1] / "proofs"], Settings(timeout=300))


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """The tests that need the whole course share a process, and go first, as checking it takes longest."""
    needy = [item for item in items if "course" in item.fixturenames and item.path.name.endswith("course.py")]
    for item in needy:
        item.add_marker(pytest.mark.xdist_group("course"))
    items.sort(key=lambda item: item not in needy)
