"""Importing a script and the modules beside it. Each is run once, for as long as it is unchanged."""

from __future__ import annotations

import linecache
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import chdir, contextmanager
from dataclasses import dataclass, field
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import module_from_spec
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING

from chalkcheck.files import relative

if TYPE_CHECKING:
    from chalkcheck.script.proof import Proof


@dataclass(eq=False)
class Module:
    path: Path
    source: bytes
    contents: ModuleType
    working_folder: Path  # the keys of its steps are relative to it
    imports: list[Module] = field(default_factory=list)
    proofs: list[Proof] = field(default_factory=list)

    def closure(self) -> list[Module]:
        """It, and all that it imports however indirectly."""
        modules = [self]
        for module in modules:
            modules += [each for each in dict.fromkeys(module.imports) if each not in modules]
        return modules

    def is_current(self, working_folder: Path) -> bool:
        return self.working_folder == working_folder and all(
            _finished.get(each.path) is each and each.path.is_file() and each.path.read_bytes() == each.source
            for each in self.closure()
        )


_finished: dict[Path, Module] = {}
_running: list[Module] = []


def name_of(file: str | Path) -> str:
    """Its path from the folder in which loading began, though a script may have moved to another."""
    with chdir(_running[0].working_folder if _running else os.curdir):
        return relative(file)


def register(proof: Proof) -> None:
    """A new proof belongs to the module that is being run, if we are running one."""
    if _running and name_of(_running[-1].path) == proof.file:
        _running[-1].proofs.append(proof)


class Importer(MetaPathFinder, Loader):
    """Finds modules in a script's folder, as Python would if the script were run."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._working_folder = Path.cwd()
        self.files: set[Path] = set()
        self._names: set[str] = set()

    def run(self, script: Path) -> Module:
        spec = self._spec(script.stem, script)
        sys.path_importer_cache.pop(str(self.folder), None)
        sys.meta_path.insert(0, self)
        try:
            self.exec_module(module_from_spec(spec))
        finally:
            sys.meta_path.remove(self)
            self._take_ours()
            os.chdir(self._working_folder)
        return _finished[script]

    def find_spec(self, name: str, path: Sequence[str] | None, target: object = None) -> ModuleSpec | None:
        if name in sys.builtin_module_names or (
            path is not None and name.partition(".")[0] not in self._names
        ):
            return None
        found = PathFinder.find_spec(name, path or [str(self.folder)])
        if found is None or (found.origin is None and path is None and PathFinder.find_spec(name)):
            return None  # A bare folder does not hide an installed package.
        self._names.add(name)
        if not isinstance(found.loader, SourceFileLoader):
            return found
        spec = self._spec(name, Path(found.loader.path).resolve())
        spec.submodule_search_locations = found.submodule_search_locations
        return spec

    def _spec(self, name: str, path: Path) -> ModuleSpec:
        self.files.add(path)
        spec = ModuleSpec(name, self, origin=str(path), loader_state=path)
        spec.has_location = True
        return spec

    def create_module(self, spec: ModuleSpec) -> ModuleType | None:
        known = _finished.get(spec.loader_state)
        return known.contents if known and known.is_current(self._working_folder) else None

    def exec_module(self, contents: ModuleType) -> None:
        path = Path(str(contents.__file__))
        module = _finished.get(path)
        if module is None or module.contents is not contents:
            module = _finished[path] = self._execute(
                Module(path, path.read_bytes(), contents, self._working_folder)
            )
        # A package keeps its submodules as attributes, so it is stale when they are.
        package = getattr(sys.modules.get(contents.__package__ or ""), "__file__", None)
        for importer in (*_running[-1:], _finished.get(Path(package)) if package else None):
            if importer:
                importer.imports.append(module)

    def _execute(self, module: Module) -> Module:
        """From the source, as cached bytecode misses an edit that is made within the same second."""
        linecache.cache.pop(str(module.path), None)
        with self._as_running(module):
            exec(compile(module.source, module.path, "exec", dont_inherit=True), vars(module.contents))
        for proof in module.proofs:
            proof.close()
        return module

    @contextmanager
    def _as_running(self, module: Module) -> Iterator[None]:
        """Finished modules are hidden from Python meanwhile, so that we see this one import them."""
        name = module.contents.__name__
        if name not in sys.modules:
            self._names.add(name)
            sys.modules[name] = module.contents
        _running.append(module)
        hidden = self._take_ours()
        try:
            yield
        finally:
            _running.pop()
            sys.modules.update(hidden)

    def _take_ours(self) -> dict[str, ModuleType]:
        busy = [module.contents.__name__ + "." for module in _running]
        names = (name for name in self._names if not any(each.startswith(name + ".") for each in busy))
        return {name: sys.modules.pop(name) for name in names if name in sys.modules}
