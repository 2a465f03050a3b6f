"""In which order to choose the variables, and what each of them has to meet when its turn comes."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from chalkcheck.kernel.evaluation import OUTCOME, Value, World
from chalkcheck.refute.facts import Bound, Fact, applied, bound_on, consequences, eliminate, facts_of
from chalkcheck.refute.hints import Hint, given_value, given_weights, result_sort
from chalkcheck.refute.recurrences import Recurrence, recurrence_of
from chalkcheck.terms import (
    BASE_LAW,
    INTEGER,
    LAW,
    ONE,
    REAL,
    SIGMA_ALGEBRA,
    Array,
    Function,
    Op,
    Term,
    fits,
    free_variables,
)
from chalkcheck.terms.sorts import dimensions

_LONGEST_VECTOR, _LARGEST_MATRIX = 8, 3


@dataclass(frozen=True)
class Turn:
    variable: Term
    bounds: tuple[Bound, ...]
    facts: tuple[Fact, ...]  # those in which it is the last variable to be chosen
    dimension: int | None  # if it is the size of an array: how large to draw it at most

    @cached_property
    def recurrence(self) -> Recurrence | None:
        return next((found for fact in self.facts if (found := recurrence_of(self.variable, fact))), None)

    @cached_property
    def random(self) -> bool:
        return any(bound.edge.random for bound in self.bounds)

    @cached_property
    def indexed(self) -> bool:
        """May the bounds differ from one index to the next?"""
        return any(
            bound.edge.free & set(bound.fact.indices)
            or any(x.op is not Op.VARIABLE for x in applied(bound.atom)[1])
            for bound in self.bounds
        )


class Plan:
    """`about` are further terms whose variables need values."""

    def __init__(self, assumptions: Sequence[Term], about: Sequence[Term] = (), hint: Hint = ()) -> None:
        self.terms = (*assumptions, *about)
        self.weights = given_weights(tuple(hint))
        given = {x: value for x, value in hint if x not in (OUTCOME, BASE_LAW)}
        variables = [x for x in free_variables(*self.terms, *given.values()) if x not in given]
        if self.weights:
            variables = [x for x in variables if x != OUTCOME]
        sizes = {x for each in variables for length in dimensions(each.sort) for x in length.free}
        lengths = (x for each in variables for x in dimensions(each.sort) if x.args)  # such as n − p
        assumptions = (*assumptions, *(each >= 1 for each in dict.fromkeys(lengths)))
        facts = [fact for each in assumptions for fact in facts_of(each, self.terms)]
        self.definitions, facts = eliminate(facts, set(variables) - sizes)
        outcomes = len(self.weights) if self.weights else 1
        self.fixed: dict[Term, Value] = {x: given_value(x, value, outcomes) for x, value in given.items()}
        self.fixed |= self.definitions

        # A given value may mention other variables, and then a fact about it waits for them.
        def needs(fact: Fact) -> frozenset[Term]:
            free = fact.term.free
            return free.union(*(value.free for x, value in given.items() if x in free))

        solvable = {x for x in variables for each in facts if each.body.op is Op.EQ and bound_on(x, each)}
        variables = [x for x in variables if x not in self.definitions]
        matrices = any(
            isinstance(sort := result_sort(x.sort), Array) and sort.columns != ONE for x in variables
        )
        largest = _LARGEST_MATRIX if matrices else _LONGEST_VECTOR
        implied: list[Fact] = []
        self.turns: list[Turn] = []
        for x in sorted(variables, key=lambda x: (0 if x in sizes else _stage(x), x in solvable))[::-1]:
            mine = [fact for fact in facts if x in needs(fact)]
            guides = [fact for fact in implied if x in fact.body.free]
            bounds = tuple(bound for fact in mine + guides if (bound := bound_on(x, fact)))
            facts = [fact for fact in facts if x not in needs(fact)]
            implied = [fact for fact in implied if x not in fact.body.free] + consequences(bounds)
            self.turns.insert(0, Turn(x, bounds, tuple(mine), largest if x in sizes else None))
        self.closed_facts = facts
        self.is_random = any(x.random or result_sort(x.sort) in (SIGMA_ALGEBRA, LAW) for x in variables)
        self.has_functions = any(isinstance(x.sort, Function) for x in variables)

    @property
    def given(self) -> World:
        """The world before any turn is taken."""
        return World(self.fixed, self.weights or (Fraction(1),))


def is_scalar(x: Term) -> bool:
    return fits(x.sort, REAL) and not x.random


def _stage(x: Term) -> int:
    if is_scalar(x):
        return 0 if x.sort == INTEGER else 1
    return 3 if result_sort(x.sort) == SIGMA_ALGEBRA else 4 if x.random else 2
