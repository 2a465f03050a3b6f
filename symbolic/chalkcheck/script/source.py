"""The source of the script that is calling us. It holds what SymPy forgets."""

import ast
import inspect
import linecache
from collections.abc import Iterator, Mapping
from types import FrameType

from sympy import Basic

_BUILDERS = ("sympy.core.", "sympy.functions.", "sympy.concrete.", "sympy.integrals.", "chalkcheck.script.")


def callers() -> Iterator[FrameType]:
    """The frames of the author's own code, innermost first."""
    frame = inspect.currentframe()
    while frame:
        if not frame.f_globals.get("__name__", "").startswith(("chalkcheck.script.", "contextlib")):
            yield frame
        frame = frame.f_back


def syntax_of(file: str) -> ast.Module:
    """Empty if there is no source, as at a bare prompt."""
    try:
        return ast.parse("".join(linecache.getlines(file)))
    except SyntaxError:
        return ast.Module([], [])


def value_of(node: ast.expr, names: Mapping[str, object]) -> object:
    """A formula of the source, worked out once more. None if that fails, or might do anything else."""
    for part in ast.walk(node):
        if isinstance(part, ast.Attribute | ast.NamedExpr):
            return None
        if isinstance(part, ast.Name) and not _is_mathematics(names.get(part.id)):
            return None
    try:
        return eval(ast.unparse(node), dict(names))
    except Exception:
        return None


def _is_mathematics(value: object) -> bool:
    """Is it a formula, a number or a range, or a function that builds formulas?"""
    if isinstance(value, Basic | int | tuple):
        return True
    return callable(value) and str(getattr(value, "__module__", "")).startswith(_BUILDERS)
