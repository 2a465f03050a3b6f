"""Seeded numbers of every kind that tends to break a claim, and the simple numbers near a given one."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from fractions import Fraction
from math import ceil, floor
from random import Random

from chalkcheck.kernel.evaluation import Undefined, Unsure, quadrature
from chalkcheck.kernel.evaluation.numbers import from_fraction, to_fraction
from chalkcheck.refute.estimates import enclosure
from chalkcheck.terms import PI, REAL, Op, Term, exp, fits, ln, number, sqrt, subterms

SIMPLE = tuple(
    map(
        Fraction,
        ["0", "1", "-1", "2", "-2", "1/2", "-1/2", "3", "-3", "1/3", "2/3", "4", "3/2", "1/4", "3/4", "5"],
    )
)
_SMALL = (Fraction(1, 2), Fraction(1, 10), Fraction(1, 100), Fraction(1, 100))


class Style(Enum):
    """One style holds for a whole point, as a claim often fails only when all its numbers are alike."""

    SIMPLE = auto()
    GENERIC = auto()
    POSITIVE = auto()
    UNIT = auto()
    EDGES = auto()
    WILD = auto()
    COINS = auto()  # fair dice, and random variables that take the two ends of their range
    LEAST = auto()  # the simplest value that the bounds allow, and the plainest structure


@dataclass
class Interval:
    low: Fraction | None = None
    high: Fraction | None = None
    whole: bool = False
    excluded: set[Fraction] = field(default_factory=set)  # ends that are left out
    edges: list[Term] = field(default_factory=list)  # irrational ends that are not

    def narrow(self, edge: Fraction, *, upper: bool, strict: bool) -> None:
        if self.whole:
            rounded = Fraction(floor(edge) if upper else ceil(edge))
            edge = rounded + (strict and rounded == edge) * (-1 if upper else 1)
        elif strict:
            self.excluded.add(edge)
        if upper:
            self.high = edge if self.high is None else min(self.high, edge)
        else:
            self.low = edge if self.low is None else max(self.low, edge)

    def __contains__(self, x: Fraction) -> bool:
        inside = (self.low is None or self.low <= x) and (self.high is None or x <= self.high)
        return inside and (x.denominator == 1 if self.whole else not (self.excluded and x in self.excluded))

    def clamp(self, x: Fraction) -> Fraction:
        """The nearest point inside, or one a little way in from an end that is left out."""
        x = Fraction(round(x)) if self.whole else x
        x = x if self.low is None else max(x, self.low)
        x = x if self.high is None else min(x, self.high)
        if self.excluded and x in self.excluded:
            room = Fraction(1) if self.low is None or self.high is None else self.high - self.low
            return x + min(room, Fraction(1)) / (-10 if x == self.high else 10)
        return x

    def place(self, x: Fraction) -> Fraction:
        """Fold any number into the interval: a small one lands near an end."""
        if x in self:
            return x
        if self.low is not None and self.high is not None:
            share = (self.high - self.low) * (abs(x) if abs(x) < 1 else 1 / abs(x))
            return self.clamp(self.low + share if x >= 0 else self.high - share)
        if self.low is not None:
            return self.clamp(self.low + abs(x))
        return self.clamp(x if self.high is None else self.high - abs(x))


class Draws:
    def __init__(self, terms: Sequence[Term]) -> None:
        self.random = Random(hash(tuple(terms)))  # a term's hash is the same in every process
        self.style = Style.SIMPLE
        self.constants = _constants(terms)

    def choice(self, count: int) -> int:
        """An index into options that are listed simplest first."""
        if self.style is Style.COINS:
            return self.random.randrange(1, count) if count > 2 else 0
        return 0 if self.style is Style.LEAST else self.random.randrange(count)

    def number(self, interval: Interval, face: int | None = None) -> Fraction | Term:
        """`face` is the parity of the dice that a random variable sees."""
        pick, chance, style = self.random.choice, self.random.random(), self.style
        if style is Style.COINS:
            end = None if face is None else (interval.low, interval.high)[face]
            if face is not None:
                return interval.clamp(Fraction(2 * face - 1) if end is None else end)
            options = [x for x in (*SIMPLE[:4], *SIMPLE[:7], *_SMALL) if x in interval]
            return pick(options) if options else interval.place(pick(SIMPLE))
        if style is Style.LEAST:
            return next((x for x in SIMPLE if x in interval), interval.place(Fraction(0)))
        ends = [end for end in (interval.low, interval.high) if end is not None]
        if ends and chance < {Style.EDGES: 0.75, Style.WILD: 0.3, Style.SIMPLE: 0.3}.get(style, 0):
            if interval.edges and chance < 0.15:
                return pick(interval.edges)
            end = pick(ends)
            return end if end in interval else self._near(end, interval)
        if style is Style.WILD and chance > 0.8 and self.constants:
            return interval.place(
                pick(self.constants) * pick((1, 1, 1, -1)) + Fraction(pick((0, 0, 1, -1)), 2)
            )
        if style is Style.SIMPLE or (style in (Style.EDGES, Style.WILD) and self.random.random() < 0.5):
            options = [x for x in SIMPLE[: pick((4, 7, 16))] if x in interval]
            return pick(options) if options else interval.place(pick(SIMPLE))
        return interval.place(self._spread(interval.whole))

    def _near(self, end: Fraction, interval: Interval) -> Fraction:
        digits = 1 if self.style is Style.SIMPLE else self.random.choice((1, 2, 3, 6))
        return interval.clamp(end + Fraction(-1 if end == interval.high else 1, 10**digits))

    def _spread(self, whole: bool) -> Fraction:
        pick, between, style = self.random.choice, self.random.randint, self.style
        sign = 1 if style in (Style.POSITIVE, Style.UNIT) else pick((1, 1, -1))
        if whole:
            return Fraction(sign * between(1, pick((4, 12, 60)) if style is Style.WILD else 6))
        if style in (Style.WILD, Style.EDGES):
            return (
                sign
                * pick((1, 1, 2, 3, 5))
                * Fraction(10) ** pick((-6, -3, -2, -2, -1, -1, 0, 1, 1, 2, 3, 6))
            )
        denominator = pick((7, 10, 13))
        return Fraction(
            sign * between(1, denominator - 1 if style is Style.UNIT else 4 * denominator), denominator
        )


def _constants(terms: Sequence[Term]) -> list[Fraction]:
    """The numbers that the terms mention, near which something is likely to happen."""
    found: dict[Fraction, None] = {}
    for part in subterms(*terms):
        simple = part.op in (Op.NUMBER, Op.PI, Op.DIV, Op.POW, Op.MUL, Op.ADD, Op.EXP) and part.size < 10
        if simple and not part.free and fits(part.sort, REAL) and (x := approximately(part)):
            found[x] = None
    return list(found)


def approximately(term: Term) -> Fraction | None:
    try:
        low, high = enclosure(term, {}, work=200)
    except (Undefined, Unsure):
        return None
    return simplest(low, high) if height(high) < 2000 else None


def simplest(low: Fraction, high: Fraction) -> Fraction:
    """The rational of least denominator from low to high."""
    if low == high or min(height(low), height(high)) > 600:
        return low
    return to_fraction(quadrature.simplest(from_fraction(low), from_fraction(high)))


def height(x: Fraction) -> int:
    return max(x.numerator.bit_length(), x.denominator.bit_length())


def closed_forms(x: Fraction, tolerance: Fraction = Fraction(1, 10**4)) -> Iterator[Fraction | Term]:
    """Short exact numbers of which x may be an approximation: 1/3, π/2, √2, e, ln 2."""

    def short(term: Term) -> Fraction | None:
        y = approximately(term)
        if y is not None:
            room = tolerance * max(Fraction(1), abs(y))
            y = simplest(y - room, y + room)
        return y if y is not None and y.denominator <= 12 else None

    if height(x) > 600:
        return
    yield simplest(x - tolerance, x + tolerance)
    size = number(x)
    if turns := short(size / PI):
        yield PI if turns == 1 else -PI if turns == -1 else number(turns) * PI
    if radicand := short(size * size):
        yield sqrt(radicand) if x > 0 else -sqrt(radicand)
    if exponent := short(ln(size)):
        yield exp(exponent)
    if abs(x) < 5 and (argument := short(exp(size))):
        yield ln(argument)
