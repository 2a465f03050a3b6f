"""The terms and the factors of a side, in the order in which they were written."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from chalkcheck.prove.shapes import shape
from chalkcheck.terms import ONE, ZERO, Op, Term, add, multiply, number, rational


@dataclass(frozen=True)
class Summand:
    """coefficient × the factors above ÷ the factors below."""

    coefficient: Fraction
    above: tuple[Term, ...] = ()
    below: tuple[Term, ...] = ()
    written: Term | None = None  # its size, if nothing has been done to it

    @staticmethod
    def of(term: Term) -> Summand:
        if (value := rational(term)) is not None:
            return Summand(value)
        match term:
            case Term(Op.NEG, (inner,)):
                return -Summand.of(inner)
            case Term(Op.MUL, factors):
                whole = Summand(Fraction(1))
                for factor in factors:
                    whole *= Summand.of(factor)
            case Term(Op.DIV, (top, bottom)) if (divisor := _divisor(bottom)).coefficient:
                whole = Summand.of(top) * Summand(1 / divisor.coefficient, (), divisor.above)
            case _:
                whole = Summand(Fraction(1), (term,))
        return replace(whole, written=term) if whole.coefficient > 0 else whole

    def __neg__(self) -> Summand:
        return replace(self, coefficient=-self.coefficient)

    def __mul__(self, other: Summand) -> Summand:
        return Summand(
            self.coefficient * other.coefficient, self.above + other.above, self.below + other.below
        )

    @property
    def size(self) -> Term:
        """The term without its sign."""
        if self.written is not None:
            return self.written
        top, bottom = (number(each) for each in abs(self.coefficient).as_integer_ratio())
        top = multiply([top] * (top != ONE) + list(self.above))
        bottom = multiply([bottom] * (bottom != ONE) + list(self.below))
        return top if bottom == ONE else top / bottom

    @property
    def term(self) -> Term:
        return self.size if self.coefficient >= 0 else -self.size

    def without(self, factor: Term, *, below: bool = False) -> Summand | None:
        """The rest, if it has a factor of that shape."""
        factors = self.below if below else self.above
        for place, each in enumerate(factors):
            if shape(each) == shape(factor):
                rest = factors[:place] + factors[place + 1 :]
                return Summand(self.coefficient, *((self.above, rest) if below else (rest, self.below)))
        return None

    def replacing(self, factor: Term, new: Term) -> Summand:
        place = self.above.index(factor)
        return Summand(self.coefficient, (*self.above[:place], new, *self.above[place + 1 :]), self.below)


def _divisor(term: Term) -> Summand:
    """A quotient among its factors stays whole, as turning it over would need it not to vanish."""
    found = Summand.of(term)
    return Summand(Fraction(1), (term,)) if found.below else found


def summands(term: Term) -> list[Summand]:
    match term:
        case Term(Op.ADD, parts):
            return [each for part in parts for each in summands(part)]
        case Term(Op.NEG, (inner,)):
            return [-each for each in summands(inner)]
    return [] if rational(term) == 0 else [Summand.of(term)]


def distributed(terms: Iterable[Summand]) -> Iterator[Summand]:
    """With c(a + b) as ca + cb, where a product has one such factor."""
    for each in terms:
        brackets = [factor for factor in each.above if factor.op is Op.ADD]
        widest = max(brackets, key=lambda factor: factor.size, default=None)
        if widest is None:
            yield each
        else:
            place = each.above.index(widest)
            before = Summand(each.coefficient, each.above[:place], each.below)
            after = Summand(Fraction(1), each.above[place + 1 :])
            yield from (before * part * after for part in distributed(summands(widest)))


def total(terms: Sequence[Summand]) -> Term:
    return add(each.term for each in terms) if terms else ZERO
