"""Made-up values for all that is unknown, chosen so that some facts hold with equality.

A step that uses a bound is tight where the bound is. So an edit is tried in floating point, in microseconds,
and on notation that the kernel cannot evaluate.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import reduce
from operator import add as plus
from typing import Any

from chalkcheck.prove.leap.models import NORMS, Model, Unsure
from chalkcheck.read.formula import occurrences
from chalkcheck.read.formula.conventions import WHOLE_LETTERS
from chalkcheck.terms import (
    BASE_LAW,
    INFINITE,
    INTEGER,
    REAL,
    Function,
    Op,
    SortError,
    Term,
    add,
    build,
    exp,
    multiply,
    sqrt,
    variable,
)
from chalkcheck.terms.opaque import spine

ARITHMETIC = (Op.ADD, Op.NEG, Op.MUL, Op.DIV, Op.SCALE, Op.POW, Op.EXP, Op.LN, Op.NUMBER, Op.PI)
_FRACTIONS = frozenset([*"pq", *(f"\\{name}" for name in ("delta", "epsilon", "varepsilon", "gamma", "rho"))])
_GAUSS = ((0.0, 8 / 9), (-math.sqrt(0.6), 5 / 9), (math.sqrt(0.6), 5 / 9))  # exact to degree 5
_STENCIL, _STEP = ((-2, 1), (-1, -8), (1, 8), (2, -1)), 1e-3
_MOST_STEPS = 20_000  # for one formula

Values = Mapping[Term, Term]  # things, each with the term that gives its value


@dataclass
class Sample(Model):
    """Its numbers are below 1, near 1 or large, by its seed. They are positive unless it is `signed`.

    An improper integral, a series, a supremum or a limit gets a stand-in that obeys the same algebra.
    """

    given: Values = field(default_factory=dict)
    signed: bool = False
    work: int = 0
    _asked: Term | None = None
    _seen: dict[tuple[Term, int], Any] = field(default_factory=dict)

    @property
    def is_small(self) -> bool:
        return self.seed % 3 == 0

    def truth(self, proposition: Term) -> bool | None:
        self.steps, self._asked = 0, proposition
        try:
            found = self.holds(proposition)
        except (RecursionError, AttributeError):
            found = None
        self.work += self.steps
        return None if found is None else all(found)

    def number(self, term: Term) -> float | None:
        self.steps = 0
        with suppress(Unsure, ArithmeticError, ValueError, TypeError, AttributeError):
            return float(self._value(term, (), 0))
        return None

    def _value(self, term: Term, bound: tuple[Any, ...], outcome: int) -> Any:
        if self.steps > _MOST_STEPS:
            raise Unsure
        if not term.closed:
            return self._sampled(self.given.get(term, term), bound, outcome)
        key = (term, outcome * term.random)
        if (value := self._seen.get(key)) is None:
            value = self._seen[key] = self._sampled(self.given.get(term, term), (), outcome)
        return value

    def _sampled(self, term: Term, bound: tuple[Any, ...], outcome: int) -> Any:
        if (
            term.op is Op.EQ
            and term.random
            and term is not self._asked
            and term.args[0].sort in (REAL, INTEGER)
        ):
            left, right = (self._value(side, bound, outcome) for side in term.args)
            return math.sin(7 * (left - right)) > 0  # X = x stands for some event that can happen.
        if term.op is Op.NORM and term.data != "F":  # Of a matrix, that of its entries will do.
            return NORMS[term.data](
                [abs(float(x)) for x in self._value(term.args[0], bound, outcome).entries()]
            )
        if term.op in (Op.GENERATED, Op.HISTORY):  # as the argument of an entropy
            return sum(math.sin(self._number(each, bound, 0)) for each in term.args)
        if term.op not in _ANALYSIS:
            return super()._value(term, bound, outcome)

        def at(part: Term) -> Any:
            if part.sort == INFINITE:
                return 2.37 if part.op is Op.INFINITY else -1.61
            return self._value(part, bound, outcome)

        match term:
            case Term(Op.INTEGRAL, (low, high, f)):
                middle, radius = (at(high) + at(low)) / 2, (at(high) - at(low)) / 2
                return reduce(plus, (at(f)(middle + radius * x) * (radius * w) for x, w in _GAUSS))
            case Term(Op.DERIVATIVE, (f, x)):
                return sum(w * at(f)(at(x) + k * _STEP) for k, w in _STENCIL) / (12 * _STEP)
            case Term(Op.SERIES, (low, f)):
                return reduce(plus, map(at(f), range(at(low), 7)))
            case Term(Op.LIMIT, (f, x)):
                return at(f)(3 if x.sort == INFINITE else at(x) + 0.23)
        condition, f = term.args
        assert isinstance(f.sort, Function)
        points = (self._made_up(f, f.sort.argument, hash(condition) % 1009 + turn) for turn in (1, 3))
        return (max if term.op is Op.SUPREMUM else min)(map(at(f), points))

    def _weights(self, law: Term, given: Term, bound: tuple[Any, ...], outcome: int) -> dict[int, float]:
        """No two events are as likely by accident, and a law varies smoothly with its parameter."""
        if law.op is Op.APPLY:
            phase = hash(spine(law)[0]) % 7 + self._number(law.args[1], bound, outcome)
            return {i: 2 + math.sin(phase + 2 * i) for i in super()._weights(BASE_LAW, given, bound, outcome)}
        return {i: weight * 1.3**i for i, weight in super()._weights(law, given, bound, outcome).items()}

    def _told(self, algebra: Term, bound: tuple[Any, ...], outcome: int) -> Any:
        return outcome % 2 if algebra.op is Op.HISTORY else super()._told(algebra, bound, outcome)

    def _made_up(self, symbol: Term, sort: Any, phase: float) -> Any:
        if sort != REAL:
            return super()._made_up(symbol, sort, phase)
        wave = math.sin(phase)
        if symbol.op is Op.VARIABLE and symbol.name in WHOLE_LETTERS and symbol.sort == REAL:
            return float(super()._made_up(symbol, INTEGER, phase))
        if self.is_small or (symbol.op is Op.VARIABLE and symbol.name in _FRACTIONS):
            return wave if self.signed else 0.5 + 0.45 * wave
        return 9 * wave if self.signed else math.exp(1.3 * wave + (self.seed % 3 == 2))


_ANALYSIS = frozenset({Op.INTEGRAL, Op.DERIVATIVE, Op.SERIES, Op.LIMIT, Op.SUPREMUM, Op.INFIMUM})


def is_a_stand_in(term: Term) -> bool:
    if term.op is Op.INTEGRAL:
        return any(end.sort == INFINITE for end in term.args[:2])
    return term.op in _ANALYSIS and term.op is not Op.DERIVATIVE


def samples(given: Values, conditions: Sequence[Term], claim: Term, count: int = 6) -> list[Sample]:
    """Some in which no condition fails, and the claim has a value."""
    found = []
    for seed in range(8 * count):
        sample = Sample(seed, frozenset(), given=given)
        if all(sample.truth(each) is not False for each in conditions) and sample.truth(claim) is not None:
            found.append(sample)
        if len(found) == count or sample.work > _MOST_STEPS or (seed > 2 * count and not found):
            break
    return found


def solutions(fact: Term) -> Iterator[tuple[Term, Term]]:
    """Each thing that stands once in a relation, with the value that makes the two sides equal."""
    parts = list(occurrences(fact))
    for side, other in (fact.args, fact.args[::-1]):
        if side.op is Op.TRANSPOSE and side.args == (other,) and other.op is Op.VARIABLE:
            half = variable(f"half of {other.name}", other.sort, random=other.random)
            yield other, half + side.with_args(half)
        with suppress(SortError):
            for thing, value in _isolated(side, other):
                if parts.count(thing) == 1 and (thing.random or not value.random):
                    yield thing, value


def _isolated(term: Term, value: Term) -> Iterator[tuple[Term, Term]]:
    if term.op not in ARITHMETIC and term.free:
        yield term, value
    for at, part in enumerate(term.args if term.op in ARITHMETIC else ()):
        rest = [*term.args[:at], *term.args[at + 1 :]]
        match term.op:
            case Op.ADD:
                yield from _isolated(part, value - add(rest))
            case Op.NEG:
                yield from _isolated(part, -value)
            case Op.MUL | Op.SCALE if term.op is Op.MUL or at:
                yield from _isolated(part, 1 / multiply(rest) * value)
            case Op.DIV:
                yield from _isolated(part, rest[0] / value if at else value * rest[0])
            case Op.POW if not at:
                yield from _isolated(part, sqrt(value) if rest[0].data == 2 else value ** (1 / rest[0]))
            case Op.EXP | Op.LN:
                yield from _isolated(part, build(Op.LN, value) if term.op is Op.EXP else exp(value))
