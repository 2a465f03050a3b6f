"""Does a script depend on nothing but its own text, and that of the modules beside it?

If so, it need not be run again while these are unchanged. One that may read a data file or the environment,
or find modules elsewhere, is run every time. This guards against oversight, and is no sandbox.
"""

import ast
import threading
import warnings
from collections.abc import Collection, Iterator
from pathlib import Path

_PURE_MODULES = frozenset(
    "__future__ chalkcheck collections dataclasses decimal enum fractions functools itertools math mpmath "  # noqa: SIM905
    "numpy operator string sympy textwrap typing".split()
)
_READERS = frozenset(
    "__import__ eval exec fromfile fromregex genfromtxt input load loadtxt memmap open".split()  # noqa: SIM905
)
_PARSER = threading.Lock()  # Neither the warning filters nor Python 3.11's `ast.parse` is safe in threads.


def is_pure(script: Path, modules: Collection[Path]) -> bool:
    """`modules` are the local ones that it was seen to import."""
    folder = script.resolve().parent
    local = {Path(each.relative_to(folder).parts[0]).stem for each in modules if each.is_relative_to(folder)}
    try:
        trees = [parsed(file.read_bytes()) for file in (script, *modules)]
    except (OSError, SyntaxError, ValueError):
        return False
    return all(
        _PURE_MODULES.issuperset(set(imported_packages(tree)) - local) and _READERS.isdisjoint(_names(tree))
        for tree in trees
    )


def parsed(code: bytes) -> ast.AST:
    with _PARSER, warnings.catch_warnings(action="ignore"):
        return ast.parse(code)


def imported_packages(tree: ast.AST) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield (node.module or "").partition(".")[0]


def _names(tree: ast.AST) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Name):
            yield node.id
        elif isinstance(node, ast.Attribute):
            yield node.attr
        elif isinstance(node, ast.alias):
            yield node.name
