"""The law of a random number, and the means of functions of that number."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce
from itertools import zip_longest

from chalkcheck.notions.notion import expect
from chalkcheck.terms import (
    INFINITE,
    INFINITY,
    INTEGER,
    ONE,
    REAL,
    TRUE,
    ZERO,
    Op,
    Term,
    add,
    all_of,
    any_of,
    build,
    conjuncts,
    equal,
    exp,
    floor,
    fresh,
    integral,
    ln,
    multiply,
    rational,
    substitute,
    summation,
    whole,
)

_TURNED = {Op.LT: Op.GT, Op.LE: Op.GE, Op.GT: Op.LT, Op.GE: Op.LE, Op.EQ: Op.EQ}


@dataclass(frozen=True)
class Law:
    """Its density defines it. The library derives each closed form from the density."""

    domain: Term  # of its parameters
    low: Term
    high: Term
    density: Callable[[Term], Term]  # or the mass, between those ends
    mean: Term
    variance: Term
    discrete: bool = False
    points: tuple[tuple[Term, Term], ...] = ()  # its values with their masses, if they are few
    generating: Callable[[Term], Term] | None = None  # t ↦ 𝔼 exp(tX),
    reach: Callable[[Term], Term] = lambda _: TRUE  # for these t
    distribution: Callable[[Term], Term] | None = None  # x ↦ ℙ(X ≤ x), between the ends
    is_named: bool = True  # else its density is all that is known, and its moments may be infinite

    def holds(self, x: Term) -> Term:
        """x is one of its values."""
        if self.points:
            return any_of(equal(x, value) for value, _ in self.points)
        ends = ((self.low, self.low <= x), (self.high, x <= self.high))
        bounds = [bound for end, bound in ends if end.sort != INFINITE]
        return all_of([*bounds, whole(x) if self.discrete and x.sort != INTEGER else TRUE])

    def integrated(self, g: Callable[[Term], Term], *avoid: Term) -> Term:
        """𝔼 g(X), by definition."""
        if self.points:
            return add(g(value) * mass for value, mass in self.points)
        x = fresh(
            "k" if self.discrete else "x",
            [*avoid, self.domain, self.mean],
            INTEGER if self.discrete else REAL,
        )
        return (summation if self.discrete else integral)(x, self.low, self.high, g(x) * self.density(x))


@dataclass(frozen=True)
class Drawn:
    """A random number with its law."""

    x: Term
    law: Law

    def at(self, g: Term, value: Term) -> Term:
        result = substitute(g, {self.x: value}, pointwise=True)
        expect(not result.random)
        return result

    def mean(self, g: Term, literally: bool = False) -> Term:
        """𝔼 g, where g is a function of this number alone."""
        law, _ = self.law, self.at(g, ZERO)
        if g.op is Op.INDICATOR and not law.points:
            return self.probability(g.args[0])
        defining = law.integrated(lambda value: self.at(g, value), g)
        if literally or law.points or not law.is_named:
            return defining
        if (coefficients := self.polynomial(g)) is not None:
            moments = (ONE, law.mean, law.variance + law.mean**2)
            return add(_times(*pair) for pair in zip(coefficients, moments, strict=False) if pair[0] != ZERO)
        if law.generating and (form := self.exponential(g)) is not None:
            factor, t = form
            value = _times(factor, law.generating(t))
            return value if law.reach(t) == TRUE else build(Op.IF, law.reach(t), value, defining)
        return defining

    def variance(self, g: Term) -> Term:
        match self.polynomial(g):
            case [_, slope] if self.law.is_named:
                return self.law.variance if slope == ONE else slope**2 * self.law.variance
        return self.mean(g**2) - self.mean(g) ** 2

    def polynomial(self, g: Term) -> list[Term] | None:
        """Its coefficients, if it is one of the second degree at most."""
        if g == self.x or not g.random:
            return [ZERO, ONE] if g == self.x else [g]
        is_square = g.op is Op.POW and rational(g.args[1]) == 2
        operands = g.args[:1] * 2 if is_square else g.args
        if not (is_square or g.op in (Op.ADD, Op.NEG, Op.MUL, Op.DIV)):
            return None
        parts = [part for part in map(self.polynomial, operands) if part is not None]
        if len(parts) < len(operands):
            return None
        match g.op:
            case Op.ADD:
                return [_plus(*each) for each in zip_longest(*parts, fillvalue=ZERO)]
            case Op.NEG:
                return [each if each == ZERO else -each for each in parts[0]]
            case Op.DIV:
                return None if g.args[1].random else [each / g.args[1] for each in parts[0]]
        return reduce(_convolved, parts) if sum(len(each) - 1 for each in parts) <= 2 else None

    def exponential(self, g: Term) -> tuple[Term, Term] | None:
        """c and t, if g is c exp(tX)."""
        factors = g.args if g.op is Op.MUL else (g,)
        match [each for each in factors if each.random]:
            case [Term(Op.EXP, (exponent,))]:
                pass
            case [Term(Op.POW, (base, power))] if (rational(base) or 0) > 0:
                exponent = power * ln(base)
            case _:
                return None
        match self.polynomial(exponent):
            case [constant, t]:
                steady = [each for each in factors if not each.random]
                return multiply([*steady, *[exp(constant)] * (constant != ZERO)]), t
        return None

    def probability(self, event: Term) -> Term:
        if event.op is Op.NOT:
            return 1 - self.probability(event.args[0])
        match [self.bound(each) for each in conjuncts(event)]:
            case [(Op.EQ, k, False)]:
                expect(self.law.discrete)
                return build(
                    Op.IF, self.law.holds(k), self.law.density(k if k.sort == INTEGER else floor(k)), ZERO
                )
            case [(Op.LE | Op.LT as op, b, False)]:
                return self.below(b, op is Op.LT)
            case [(Op.GE | Op.GT as op, a, False)]:
                return 1 - self.below(a, op is Op.GE) if self.law.is_named else self.area(a, INFINITY)
            case [(Op.LE | Op.LT as op, b, True)]:
                return self.between(-b, op is Op.LE, b, op is Op.LE)
            case [(Op.GE | Op.GT as op, b, True)]:
                return 1 - self.between(-b, op is Op.GT, b, op is Op.GT)
            case [(Op.GE | Op.GT as low, a, False), (Op.LE | Op.LT as high, b, False)]:
                return self.between(a, low is Op.GE, b, high is Op.LE)
        return self.law.integrated(lambda value: self.at(build(Op.INDICATOR, event), value), event)

    def bound(self, relation: Term) -> tuple[Op, Term, bool] | None:
        """How it compares X with a number, that number, and whether it is |X| that is compared."""
        if relation.op not in _TURNED:
            return None
        for op, (side, limit) in ((relation.op, relation.args), (_TURNED[relation.op], relation.args[::-1])):
            if side in (self.x, abs(self.x)) and not limit.random and limit.sort != INFINITE:
                return op, limit, side != self.x
        return None

    def between(self, a: Term, with_a: bool, b: Term, with_b: bool) -> Term:
        mass = self.below(b, not with_b) - self.below(a, with_a) if self.law.is_named else self.area(a, b)
        return build(Op.IF, a <= b if with_a and with_b else a < b, mass, ZERO)

    def area(self, low: Term, high: Term) -> Term:
        law = self.law
        k = fresh("k", [low, high, law.domain, law.mean], INTEGER if law.discrete else REAL)
        return (summation if law.discrete else integral)(k, low, high, law.density(k))

    def below(self, x: Term, strictly: bool) -> Term:
        law = self.law
        if law.discrete:
            x = x if x.sort == INTEGER else build(Op.CEILING, x) if strictly else floor(x)
            x = x - 1 if strictly else x
        value = law.distribution(x) if law.distribution else self.area(law.low, x)
        value = value if law.high == INFINITY else build(Op.IF, x <= law.high, value, ONE)
        return value if law.low.sort == INFINITE else build(Op.IF, x >= law.low, value, ZERO)


def _plus(*terms: Term) -> Term:
    return add(each for each in terms if each != ZERO)


def _times(*terms: Term) -> Term:
    return ZERO if ZERO in terms else multiply(each for each in terms if each != ONE)


def _convolved(first: list[Term], second: list[Term]) -> list[Term]:
    return [
        _plus(*(_times(a, b) for i, a in enumerate(first) for j, b in enumerate(second) if i + j == degree))
        for degree in range(len(first) + len(second) - 1)
    ]
