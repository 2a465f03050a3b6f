"""chalkcheck checks the mathematics in lecture notes, step by step.

Each public name is imported when it is first used, as most runs of the command line never need SymPy.
"""

from importlib import import_module
from typing import Any

_PUBLIC = {
    "experiments": "stress",
    "decision": "decide Decision",
    "verification": "verify",
    "script.proof": "Proof",
    "script.errors": "UsageError",
    "script.examples": "outcome",
    "script.symbols": "symbols integers random_variables sequences functions events sigma_algebras "
    "filtrations laws",
    "script.logic": "Eq Ne Lt Le Gt Ge Between Whole And Or Not Implies Iff ForAll Exists",
    "script.analysis": "sqrt group Maximum Minimum Supremum Infimum Differentiable Continuous Tends "
    "Eventually Converges",
    "script.arrays": "vectors matrices Transpose Inverse Identity Inner Norm Trace Det Entry Invertible "
    "Gradient Hessian",
    "script.notions": "notion Follows",
    "script.probability": "E P Var Cov Indicator tilted conditioned sigma history AlmostSurely Bounded "
    "Integrable Measurable Coarser Independent",
}
_HOMES = {name: module for module, names in _PUBLIC.items() for name in names.split()}

__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
