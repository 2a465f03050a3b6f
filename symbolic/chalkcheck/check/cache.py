"""What earlier runs found, kept in the user's cache folder.

It is not kept in the project, so that a cloned course cannot bring verdicts with it. Each entry is
a file of its own that is written atomically and sealed with a checksum: whatever is amiss is a miss.
"""

import json
import os
import shutil
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from hashlib import sha256
from importlib.util import find_spec
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

from chalkcheck.check.settings import Settings
from chalkcheck.files import write_atomically

_LIBRARIES = ("flint", "markdown_it", "mpmath", "pylatexenc", "sympy", "z3")
_SEAL = 65  # bytes, with the end of its line
_KEPT_FOR = 7 * 24 * 3600  # seconds for which the entries of another version of the checker outlive their use


class Cache:
    def __init__(self, settings: Settings) -> None:
        self._writes, self._reads = settings.cache, settings.cache and not settings.afresh
        home = os.environ.get("CHALKCHECK_CACHE") or user_cache_path("chalkcheck")
        self._folder = Path(home, f"checker-{checker_version()}").absolute()

    def get(self, key: str) -> Any:
        return next(self.get_all(key), None)

    def get_all(self, key: str) -> Iterator[Any]:
        """Each value is decoded only when it is asked for."""
        return map(json.loads, self.get_parts(key))

    def put(self, key: str, *values: object) -> None:
        """Dataclasses are kept as dictionaries."""
        if self._writes:
            self.put_parts(key, [json.dumps(x, default=vars, separators=(",", ":")).encode() for x in values])

    def get_parts(self, key: str) -> list[bytes]:
        with suppress(OSError):
            if self._reads:
                with open(self._path(key), "rb", buffering=0) as file:
                    content = file.read()
                start = content.find(b"\n", _SEAL) + 1
                if content[:_SEAL] == self._seal(key, [memoryview(content)[_SEAL:]]):
                    ends = accumulate(map(int, content[_SEAL:start].split()), initial=start)
                    return [content[low:high] for low, high in pairwise(ends)]
        return []

    def put_parts(self, key: str, parts: Sequence[bytes]) -> None:
        """A cache that cannot be written costs only time."""
        if not self._writes:
            return
        body = [b" ".join(b"%d" % len(part) for part in parts) + b"\n", *parts]
        with suppress(OSError):
            if not self._folder.exists():
                self._folder.mkdir(parents=True, exist_ok=True)
                self._sweep()
            write_atomically(Path(self._path(key)), b"".join([self._seal(key, body), *body]))

    def _path(self, key: str) -> str:
        return f"{self._folder}{os.sep}{_digest([key])}"

    def _seal(self, key: str, body: Iterable[bytes | memoryview]) -> bytes:
        seal = sha256(f"{checker_version()}\0{key}\0".encode(errors="surrogatepass"))
        for part in body:
            seal.update(part)
        return seal.hexdigest().encode() + b"\n"

    def _sweep(self) -> None:
        for folder in self._folder.parent.glob("checker-" + "[0-9a-f]" * 32):
            if folder.stat().st_mtime < time.time() - _KEPT_FOR:
                shutil.rmtree(folder, ignore_errors=True)


@cache
def checker_version() -> str:
    """It changes with our own code, with Python, and with the libraries that read and decide."""
    return _digest([sys.version, code_version(), *_library_versions()])


@cache
def code_version() -> str:
    package = Path(__file__).parents[1]
    own = sorted(
        os.path.join(folder, name)
        for folder, _, names in os.walk(package)
        if not folder.endswith("__pycache__")
        for name in names
    )
    return _digest(map(content_digest, own))


def _library_versions() -> list[str]:
    """Their metadata folders are named with their versions, which spares us importing anything."""
    specs = filter(None, map(find_spec, _LIBRARIES))
    sites = {Path(spec.origin).parents[1] for spec in specs if spec.origin}
    names = (name for site in sites for name in os.listdir(site) if name.endswith(("dist-info", "egg-info")))
    return sorted(name for name in names if any(library in name.lower() for library in _LIBRARIES))


def content_digest(path: str) -> str:
    """Empty if the file cannot be read."""
    try:
        with open(path, "rb") as file:
            return sha256(file.read()).hexdigest()[:32]
    except OSError:
        return ""


def _digest(parts: Iterable[str]) -> str:
    return sha256("\0".join(parts).encode(errors="surrogatepass")).hexdigest()[:32]
