"""Named theorems for any script: `from chalkcheck.library import markov`.

Each is a fact that is made from the index when it is asked for, so its proof is not run again.
"""

from typing import Any

from chalkcheck.library.index import theorems as _theorems


def __getattr__(name: str) -> Any:
    if name == "__all__":
        return __dir__()
    if name.startswith("_") or name not in _theorems():
        raise AttributeError(f"the library has no theorem called {name!r}")
    from chalkcheck.script.facts import proved_elsewhere

    entry = _theorems()[name]
    return proved_elsewhere(entry.key, entry.title, entry.sequent)


def __dir__() -> list[str]:
    return list(_theorems())
