"""The values that variables can be given.

A value is one of:

- a `Fraction`, `int` or `bool`;
- an Arb ball or a `Range`, which stands for all of its points at once;
- a closed `Term`, such as π, a lambda or `GENERATED(X)`, which may mention the other variables;
- a `Matrix`, `Listed`, `Iterated`, `Random`, `Partition` or `Density`.
"""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, TypeAlias

from chalkcheck.terms import INTEGER, Term, variable

Value: TypeAlias = Any

# The number of the outcome, from 1, for use in the values of random variables.
OUTCOME = variable(r"\omega", INTEGER, random=True)


@dataclass(frozen=True)
class Range:
    """All reals from `low` to `high`, ends included. None is no bound."""

    low: Fraction | None
    high: Fraction | None


@dataclass(frozen=True)
class Matrix:
    """A vector has one entry in each row."""

    rows: tuple[tuple[Value, ...], ...]


@dataclass(frozen=True)
class Listed:
    """The sequence with these entries from the index `start` on, which is constant before and after them."""

    start: int
    entries: tuple[Value, ...]


@dataclass(frozen=True)
class Iterated:
    """The sequence that is `first` up to the index `start`, and goes on by a(k + 1) = step(k)(a(k)).

    The step has no free variables, and keeps all terms within the `invariant`.
    """

    start: int
    first: Fraction
    step: Term
    invariant: Range


@dataclass(frozen=True)
class Random:
    """A value for each outcome."""

    values: tuple[Value, ...]


@dataclass(frozen=True)
class Partition:
    """The σ-algebra that cannot tell apart the outcomes with the same label."""

    labels: tuple[Hashable, ...]


@dataclass(frozen=True)
class Density:
    """The law whose density at each outcome is proportional to these values."""

    values: tuple[Value, ...]


@dataclass(frozen=True)
class Root:
    """The variable is some solution of the equation between `low` and `high`."""

    variable: Term
    equation: Term
    low: Fraction
    high: Fraction


@dataclass(frozen=True)
class World:
    """A finite probability space, and a value for each variable."""

    values: Mapping[Term, Value] = field(default_factory=dict)
    weights: tuple[Fraction, ...] = (Fraction(1),)  # of the outcomes: positive, and with sum 1
    root: Root | None = None
