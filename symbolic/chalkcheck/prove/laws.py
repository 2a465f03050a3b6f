"""Laws that are derived from the axioms once in a process, and then used by substitution."""

from collections.abc import Callable
from functools import cache, lru_cache
from inspect import signature
from itertools import combinations
from typing import get_args

from chalkcheck.kernel import logic
from chalkcheck.kernel.arithmetic import Engine, Solver, arithmetic
from chalkcheck.kernel.theorem import Theorem
from chalkcheck.prove.inference import for_all
from chalkcheck.prove.polynomials import nested_atoms
from chalkcheck.prove.theory import Stuck, attempt
from chalkcheck.terms import (
    INTEGER,
    LAW,
    REAL,
    SIGMA_ALGEBRA,
    Function,
    Operand,
    Sort,
    Term,
    as_term,
    variable,
)


def law(*sorts: Sort) -> Callable[[Callable[..., Theorem]], Callable[..., Theorem]]:
    """Run a derivation once on variables of these sorts (real, by default), and specialize it at each call.

    Numbers, arrays and sequences are random, and integers are not, so that one can induct on them; either
    way the law applies to random terms too.
    """

    def decorate(derivation: Callable[..., Theorem]) -> Callable[..., Theorem]:
        @cache
        def general() -> Theorem:
            names = list(signature(derivation).parameters)
            kinds = [*sorts, *[REAL] * (len(names) - len(sorts))]
            variables = [
                variable(name, sort, random=_may_vary(sort)) for name, sort in zip(names, kinds, strict=True)
            ]
            return for_all(variables, derivation(*variables))

        @lru_cache(maxsize=1000)
        def at(*values: Operand) -> Theorem:
            return logic.specialize(general(), *map(as_term, values))

        at.__doc__ = derivation.__doc__
        return at

    return decorate


def _may_vary(sort: Sort) -> bool:
    if isinstance(sort, Function):
        return sort.result == INTEGER or _may_vary(sort.result)
    return sort not in (INTEGER, SIGMA_ALGEBRA, LAW)


def derive(goal: Term, *premises: Theorem) -> Theorem:
    """The goal, by arithmetic from the premises and from "equal arguments give equal values"."""
    inner = (atom for each in (goal, *(p.conclusion for p in premises)) for atom in nested_atoms(each))
    pairs = combinations([atom for atom in dict.fromkeys(inner) if atom.args], 2)
    known = [*premises, *filter(None, (attempt(logic.congruence, a, b) for a, b in pairs))]
    engines: tuple[Engine, ...] = get_args(Engine)
    for engine in engines:  # A new solver each time, so that no law depends on those derived before it.
        theorem = attempt(arithmetic, goal, known, Solver(), engine, 5_000_000)
        if theorem is not None:
            return theorem
    raise Stuck  # as when a term of the notes divides by 0
