"""Small values of every sort, made from a few numbers and choices, each of which is a gene with its own key.

The probability space is a product of independent dice. A σ-algebra sees some of the dice, a filtration sees
one more at each time, and a random variable is a function of some of them. So measurability, adaptedness
and independence come about often by themselves. Now and then a σ-algebra sees one arbitrary event instead.
"""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import product
from math import prod
from typing import Protocol

from chalkcheck.kernel.evaluation import Density, Listed, Matrix, Partition, Random, Value
from chalkcheck.terms import (
    BASE_LAW,
    FALSE,
    INTEGER,
    LAW,
    ONE,
    PROPOSITION,
    SIGMA_ALGEBRA,
    TRIVIAL,
    TRUE,
    ZERO,
    Array,
    Function,
    Op,
    Sort,
    Term,
    add,
    as_term,
    bind,
    build,
    exp,
    fits,
    floor,
    number,
    sin,
    variable,
)
from chalkcheck.terms.sorts import REAL

Key = tuple[Hashable, ...]
SPACES = ((), (2,), (2,), (3,), (2, 2), (2, 2), (4,), (2, 2, 2), (3, 2))  # the faces of each die


@dataclass(frozen=True)
class Space:
    dice: tuple[tuple[Fraction, ...], ...] = ()

    @cached_property
    def outcomes(self) -> list[tuple[int, ...]]:
        return list(product(*(range(len(die)) for die in self.dice)))

    @cached_property
    def weights(self) -> tuple[Fraction, ...]:
        return tuple(prod(chances, start=Fraction(1)) for chances in product(*self.dice))

    def seen(self, outcome: int, dice: Sequence[int]) -> tuple[int, ...]:
        return tuple(self.outcomes[outcome][die] for die in dice if 0 <= die < len(self.dice))


class Source(Protocol):
    """Where the genes come from."""

    space: Space

    def choice(self, key: Key, count: int) -> int: ...
    def entry(self, key: Key, whole: bool, indices: tuple[int, ...], outcome: int | None) -> Value: ...
    def coefficient(self, key: Key, nonnegative: bool = False) -> Fraction: ...
    def shape(self, sort: Array) -> tuple[int, int]: ...
    def window(self) -> range: ...


_CURVES: tuple[Callable[[Term], Term], ...] = (
    lambda _: ZERO,
    lambda x: x,
    lambda x: x**2,
    exp,
    lambda x: x**2 + x,
    lambda x: x**3,
    lambda x: exp(-x),
    abs,
    sin,
    lambda x: 1 / (1 + x**2),
)


_PROGRESSIONS: tuple[Callable[[Term], Term], ...] = (
    lambda k: k,
    lambda k: 2**-k,
    lambda k: 1 / build(Op.MAX, k, 1),
    lambda k: 1 / (1 + k**2),
    lambda k: 2**k,
    lambda k: (-1) ** k,
)


class Structure:
    """The value of one variable that is not a plain number."""

    def __init__(self, source: Source, x: Term) -> None:
        self.source, self.x = source, x

    def value(self) -> Value:
        if not self.x.random:
            return self._part(self.x.sort, (), None)
        return Random(
            tuple(self._part(self.x.sort, (), each) for each in range(len(self.source.space.weights)))
        )

    def _choice(self, name: str, count: int) -> int:
        return self.source.choice((self.x, name), count)

    def _dice(self, indices: tuple[int, ...]) -> Sequence[int]:
        """Which dice it sees. The last index is the time."""
        count = len(self.source.space.dice)
        if not indices:
            options = [
                range(0),
                *([die] for die in range(count)),
                range(count - 1),
                range(count),
                range(count),
            ]
            return options[self._choice("dice", len(options))]
        time = indices[-1]
        if not self.x.random:
            return range(time)
        options = [range(0), [time - 1], range(time), [time - 1], range(time - 1), range(count)]
        return options[self._choice("dice", len(options))]

    def _part(self, sort: Sort, indices: tuple[int, ...], outcome: int | None) -> Value:
        source, space = self.source, self.source.space
        if isinstance(sort, Function) and sort.argument == INTEGER:
            if sort.result == REAL and not self.x.random and self._choice("formula", 4) == 3:
                return self._progression((self.x, indices))
            window = source.window()
            if self.x.random or sort.result == SIGMA_ALGEBRA:  # time goes on until all the dice are cast
                start = 0 if sort.result == SIGMA_ALGEBRA else window.start
                window = range(start, max(len(space.dice) + 2, min(window.stop, 4)))
            return Listed(
                window.start, tuple(self._part(sort.result, (*indices, t), outcome) for t in window)
            )
        outcomes = range(len(space.weights))
        if sort == SIGMA_ALGEBRA:
            if not indices and len(outcomes) > 2 and self._choice("one event", 3) == 2:
                return Partition(tuple(source.choice((self.x, "within", each), 2) for each in outcomes))
            return Partition(tuple(space.seen(each, self._dice(indices)) for each in outcomes))
        if sort == LAW:
            tilted = self._choice("tilted", 3)
            return Density(
                tuple(source.coefficient((self.x, each), True) if tilted else 1 for each in outcomes)
            )
        seen = () if outcome is None else space.seen(outcome, self._dice(indices))
        stationary = not indices or self._choice("varies", 4) == 0
        key = (self.x, () if stationary else indices, seen)
        if sort == PROPOSITION:
            return bool(source.choice(key, 2))
        if isinstance(sort, Array):
            return self._matrix(sort, key)
        if isinstance(sort, Function):
            return self._function(sort, key, [])
        return source.entry(key, sort == INTEGER, indices, outcome)

    def _progression(self, key: Key) -> Term:
        """A sequence that never settles, as one must that rises strictly or has a positive, finite sum."""
        k = variable("k", INTEGER)
        formula = _PROGRESSIONS[self._choice("progression", len(_PROGRESSIONS))](k)
        if self._choice("scaled", 2):
            formula = self.source.coefficient((*key, "factor")) * formula + self.source.coefficient(
                (*key, "level")
            )
        return bind(k, formula)

    def _matrix(self, sort: Array, key: Key) -> Matrix:
        """A matrix is scalar, diagonal, symmetric or any; a vector is constant, along an axis, or any."""
        rows, columns = self.source.shape(sort)
        kind = min(self._choice("pattern", 6), 3)

        def entry(i: int, j: int) -> Fraction:
            if i != j and (kind == 1 or (kind == 0 and rows == columns)):
                return Fraction(0)
            return self.source.coefficient(
                (*key, *((), (i,), sorted((i, j)) if rows == columns else (i, j), (i, j))[kind])
            )

        return Matrix(tuple(tuple(entry(i, j) for j in range(columns)) for i in range(rows)))

    def _function(self, sort: Sort, key: Key, arguments: list[Term]) -> Term:
        """A multiple of a simple curve, plus a constant, of a weighted sum of the arguments."""
        if isinstance(sort, Function):
            argument = variable("xyzuvw"[len(arguments) % 6] + "'" * (len(arguments) // 6), sort.argument)
            return bind(argument, self._function(sort.result, key, [*arguments, argument]))
        if sort in (SIGMA_ALGEBRA, LAW):
            return TRIVIAL if sort == SIGMA_ALGEBRA else BASE_LAW
        if sort == PROPOSITION:
            return TRUE if self.source.choice(key, 2) else FALSE

        def times(name: Hashable, term: Term) -> Term:
            factor = ZERO if term == ZERO else number(self.source.coefficient((*key, name)))
            return (
                ZERO if factor == ZERO and fits(term.sort, REAL) else term if factor == ONE else factor * term
            )

        if isinstance(sort, Array):
            alike = [each for each in arguments if each.sort == sort]
            if alike and self._choice("bent", 3) == 2:
                return times("factor", build(Op.NORM, alike[0], data="F") ** 2 * alike[0])
            return times("factor", alike[0]) if alike else build(Op.ZERO, data=sort)
        sizes = [build(Op.NORM, x, data="F") ** 2 if isinstance(x.sort, Array) else x for x in arguments]
        first, *others = [x for x in sizes if fits(x.sort, REAL)] or [ZERO]
        inner = add([first, *(part for i, x in enumerate(others) if (part := times(i, x)) != ZERO)])
        curve = times("factor", _CURVES[self._choice("curve", len(_CURVES))](inner))
        level = as_term(self.source.entry((*key, "level"), sort == INTEGER, (), None))
        result = add(part for part in (curve, level) if part != ZERO)
        return result if fits(result.sort, sort) else floor(result)
