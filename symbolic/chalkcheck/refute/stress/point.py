"""A point: values for the variables, on a finite probability space."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from chalkcheck.terms import Term

INDICES = tuple(map(Fraction, range(-1, 8)))


@dataclass(frozen=True)
class Random:
    """A random number or event: its value at each outcome."""

    values: tuple[Any, ...]


@dataclass(frozen=True)
class Partition:
    """A σ-algebra: at each outcome, the first outcome of its block."""

    labels: tuple[int, ...]

    @staticmethod
    def by(keys: Iterable[Hashable]) -> "Partition":
        first: dict[Hashable, int] = {}
        return Partition(tuple(first.setdefault(key, outcome) for outcome, key in enumerate(keys)))

    def block(self, outcome: int) -> list[int]:
        return [other for other, label in enumerate(self.labels) if label == self.labels[outcome]]

    @property
    def blocks(self) -> list[list[int]]:
        return [self.block(first) for first in sorted(set(self.labels))]

    def join(self, *others: "Partition") -> "Partition":
        return Partition.by(zip(self.labels, *(other.labels for other in others), strict=True))

    def within(self, finer: "Partition") -> bool:
        return finer.join(self) == finer


@dataclass(frozen=True)
class Point:
    """`values` gives each variable, as a mapping or as a function of it, one of these:

    an int or a Fraction; a bool; a Term with no free variables; a Random; a Partition; for a law, a tuple
    of weights; for a function or a sequence, a Python function from a Fraction to any of these.
    `weights` are the probabilities of the outcomes, and are positive.
    """

    values: Mapping[Term, Any] | Callable[[Term], Any]
    weights: tuple[Fraction, ...] = (Fraction(1),)
    indices: tuple[Fraction, ...] = INDICES  # where a quantifier over the integers is tried

    def __getitem__(self, symbol: Term) -> Any:
        return self.values(symbol) if callable(self.values) else self.values[symbol]
