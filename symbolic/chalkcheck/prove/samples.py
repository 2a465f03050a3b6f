"""Points that meet a context's facts. They rule out false subgoals and rank moves, and prove nothing."""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, Any

from chalkcheck.kernel.evaluation import Undefined, Unsure, holds
from chalkcheck.prove.polynomials import nested_atoms, opaque_atoms
from chalkcheck.refute.estimates import evaluate
from chalkcheck.refute.points import admissible_points
from chalkcheck.terms import REAL, Op, Term, fits, free_variables

if TYPE_CHECKING:
    from chalkcheck.prove.context import Context

Point = dict[Term, Any]
_WANTED, _ENOUGH = 16, 5


def is_numerical(term: Term) -> bool:
    """Is it an elementary formula in real variables?"""
    return not opaque_atoms(term) and all(fits(each.sort, REAL) for each in term.free)


def value_at(term: Term, point: Point) -> Fraction | None:
    """Roughly the value, and exactly 0 if it cannot be told from 0; None if there is none."""
    try:
        value = evaluate(term, point, 96)
    except (Undefined, Unsure):
        return None
    if isinstance(value, Fraction):
        return value
    if value.contains(0):
        return Fraction(0) if value.rad() < 1e-12 else None
    return Fraction(float(value)) if 1e-300 < abs(value) < 1e300 else None


class Samples:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._points: dict[frozenset[Term], list[Point]] = {}
        self.suggested: list[Point] = []

    @cached_property
    def _facts(self) -> list[Term]:
        return [fact for fact in self._context.facts if is_numerical(fact)]

    def points(self, *terms: Term) -> list[Point]:
        """Values for the variables of the facts and of the terms."""
        variables = free_variables(*self._facts, *terms)
        key = frozenset(variables)
        if key not in self._points:
            found = self._admissible(self._inherited(), key)
            if len(found) < _ENOUGH:
                self._context.search.spend(10)
                found += admissible_points(self._facts, variables, _WANTED)
            self._points[key] = found
        return self._points[key]

    def _inherited(self) -> list[Point]:
        context: Context | None = self._context
        while context is not None:
            samples = vars(context).get("samples")
            known = samples and [*samples.suggested, *max(samples._points.values(), key=len, default=[])]
            if known:
                return known
            context = context.parent
        return []

    def _admissible(self, points: Iterable[Point], variables: frozenset[Term]) -> list[Point]:
        complete = [point for point in points if variables <= point.keys()]
        self._context.search.spend(0.02 * len(complete) * len(self._facts))
        return [point for point in complete if all(holds(fact, point) for fact in self._facts)]

    def refute(self, goal: Term) -> bool:
        """Is the goal false at a sample? No fact that cannot be evaluated may bear on it."""
        context = self._context
        if not context.search.prune or not is_numerical(goal):
            return False
        hidden = [fact for fact in context.facts if not is_numerical(fact)]
        hidden += [rule.conclusion for rule in context.rules]
        if any(atom in goal.free for fact in hidden for atom in nested_atoms(fact) if atom.op is Op.VARIABLE):
            return False
        points = self.points(goal)
        context.search.spend(0.005 * goal.size * len(points))
        return any(holds(goal, point) is False for point in points)
