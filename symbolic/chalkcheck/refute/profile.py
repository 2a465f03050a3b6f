"""The two sides of a refuted relation as one quantity moves through the counterexample, for a plot.

It is an illustration in floating point. No verdict depends on it.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from itertools import islice

from chalkcheck.kernel.evaluation import Counterexample, Listed, Matrix, Random, Value, World
from chalkcheck.kernel.evaluation.certificate import instance
from chalkcheck.refute.gauge import Gauge
from chalkcheck.refute.hints import result_sort
from chalkcheck.remarks import Example
from chalkcheck.terms import INTEGER, REAL, RELATIONS, Array, Op, Term, all_of, build, free_variables
from chalkcheck.terms.printing import latex
from chalkcheck.terms.sorts import dimensions

Sample = tuple[float, float, float]  # the quantity, the left side and the right side

_WORK = 60_000
_STEPS = 20  # to either side
_WHOLE_STEPS = 8
_MOST_DIALS = 4
_LARGEST = Fraction(10**100)


@dataclass(frozen=True)
class _Dial:
    """A number in the counterexample that can be changed alone."""

    name: str
    value: Fraction
    turned: Callable[[Fraction], Value]  # the value of its variable then


def with_profile(example: Example, found: Counterexample, outcome: int = 0) -> Example:
    """The first sample is the counterexample. The others, which meet the assumptions too, are in order."""
    sides = _Sides(found, outcome)
    if found.meaningless is not None or not (here := sides.at(found.world)):
        return example
    for symbol, dial in islice(sides.dials(), _MOST_DIALS):
        samples = list(sides.along(symbol, dial))
        if len(samples) > 2 and len({sample[1:] for sample in samples}) > 1:
            return replace(example, along=dial.name, profile=((float(dial.value), *here), *samples))
    return replace(example, profile=((0.0, *here),))


class _Sides:
    def __init__(self, found: Counterexample, outcome: int) -> None:
        self.world, self.outcome, self.gauge = found.world, outcome, Gauge(_WORK)
        self.conditions, claim = list(found.sequent.assumptions), instance(found.sequent)
        while claim.op in (Op.IMPLIES, Op.AND, Op.SURELY) and claim.args:
            self.conditions += claim.args[:1] if claim.op is Op.IMPLIES and not claim.random else ()
            failing = (part for part in claim.args if self.gauge.holds(part, self.world) is False)
            claim = next(failing, claim.args[-1]) if claim.op is Op.AND else claim.args[-1]
        self.claim = claim

    def at(self, world: World) -> tuple[float, float] | None:
        if self.claim.op not in RELATIONS or any(
            side.sort not in (REAL, INTEGER) for side in self.claim.args
        ):
            return None
        left, right = (self._number(side, world) for side in self.claim.args)
        return None if left is None or right is None else (float(left), float(right))

    def _number(self, term: Term, world: World) -> Fraction | None:
        ends = self.gauge.enclosure(term, world, self.outcome)
        sharp = ends and abs(ends[0]) < _LARGEST and ends[1] - ends[0] <= (abs(ends[0]) + 1) / 1000
        return sum(ends, Fraction()) / 2 if ends and sharp else None

    def dials(self) -> Iterator[tuple[Term, _Dial]]:
        """Real numbers first, as they give a curve; then integers; then entries of sequences and the like."""
        symbols = [x for x in free_variables(self.claim) if x in self.world.values and not self.world.root]
        sizes = free_variables(*(size for x in self.world.values for size in dimensions(x.sort)))
        symbols = [x for x in symbols if x not in sizes]
        for symbol in sorted(symbols, key=lambda x: (x.random, x.sort != REAL, x.sort != INTEGER)):
            value = self.world.values[symbol]
            if isinstance(value, Term) and symbol.sort == REAL and not value.random:
                value = self._number(value, self.world)
            yield from ((symbol, dial) for dial in _dials(symbol, value) if abs(dial.value) < _LARGEST)

    def along(self, symbol: Term, dial: _Dial) -> Iterator[Sample]:
        """From the counterexample outwards, until the work is spent."""
        whole = result_sort(symbol.sort) == INTEGER
        size = abs(dial.value) or Fraction(1)
        step = (
            max(1, size // _WHOLE_STEPS)
            if whole
            else (size if size < 0.1 else max(size, Fraction(1))) / _STEPS
        )
        steps, samples = _WHOLE_STEPS if whole else _STEPS, []
        for count in sorted(range(-steps, steps + 1), key=abs):
            value = dial.value + count * step
            world = replace(self.world, values={**self.world.values, symbol: dial.turned(value)})
            admissible = self.gauge.left > 0 and self.gauge.holds(all_of(self.conditions), world)
            if admissible and (sides := self.at(world)):
                samples.append((float(value), *sides))
        yield from sorted(samples)


def _dials(name: Term, value: Value, suffix: str = "") -> Iterator[_Dial]:
    def inside(
        parts: tuple[Value, ...], at: int, dial: _Dial, rebuild: Callable[[tuple[Value, ...]], Value]
    ) -> _Dial:
        return replace(dial, turned=lambda x: rebuild((*parts[:at], dial.turned(x), *parts[at + 1 :])))

    match value:
        case Fraction() | int() if not isinstance(value, bool):
            yield _Dial(latex(name) + suffix, Fraction(value), lambda x: x)
        case Listed(start, entries):
            for at, entry in enumerate(entries[:-1] or entries):
                for dial in _dials(name(start + at), entry, suffix):
                    yield inside((*entries, entries[-1]), at, dial, partial(Listed, start))
        case Random(values):
            for at, entry in enumerate(values):
                for dial in _dials(name, entry, rf"(\omega = {at + 1})"):
                    yield inside(values, at, dial, Random)
        case Matrix(rows) if isinstance(name.sort, Array):
            for at, row in enumerate(rows):
                for dial in _dials(
                    build(Op.ENTRY, name, *(at + 1, 1)[: 1 + (name.sort.columns.data != 1)]), row[0], suffix
                ):
                    yield inside(rows, at, inside(row, 0, dial, tuple), Matrix)
