"""Orders of growth: the leading term of a rational function of scales and of parts that converge.

A scale is a positive atom whose logarithm is known. The first, X, tends to ∞; then come ln X, ln ln X and so
on, and exponentials. Two products of scales are compared by the limit of the logarithm of their quotient.
"""

from dataclasses import dataclass
from functools import reduce
from operator import mul

from chalkcheck.kernel import logic
from chalkcheck.kernel.algebra import Field, Polynomial, identity, monomial
from chalkcheck.kernel.functions import characterization, exp_above_tangent, exp_of_sum, power_of_positive
from chalkcheck.kernel.theorem import Theorem
from chalkcheck.prove.analysis import standard_limits
from chalkcheck.prove.analysis.tending import Tending, value_of
from chalkcheck.prove.calculus.nearness import by_arithmetic
from chalkcheck.prove.context import Context
from chalkcheck.prove.inference import given, parts, sides
from chalkcheck.prove.laws import derive, law
from chalkcheck.prove.scalars.exponentials import exp_of_zero
from chalkcheck.prove.scalars.logarithms import ln_of_exp
from chalkcheck.prove.theory import Stuck, require
from chalkcheck.terms import (
    INFINITE,
    INFINITY,
    ONE,
    ZERO,
    Op,
    Term,
    add,
    all_of,
    bind,
    equal,
    exp,
    implies,
    ln,
    number,
    unequal,
)

Order = tuple[tuple[Term, int], ...]  # a product of powers of scales
LARGEST_POWER = 200
_MOST_MONOMIALS = 400
_DEEPEST_COMPARISON = 8


class Imprecise(Exception):
    """The leading terms cancel, so the expansions need more terms."""


class Undecided(Exception):
    """The answer depends on the sign of a constant, which is the argument."""


@dataclass(frozen=True)
class Leading:
    order: Order
    equation: Theorem  # term = order × unit
    unit: Theorem  # unit → coefficient


@law()
def _times_power(a: Term, p: Term, b: Term, q: Term, k: Term) -> Theorem:
    known = [exp_of_sum(p, k * q), power_of_positive(b, k), exp_above_tangent(q), ln_of_exp(q)]
    return derive(implies(equal(a, exp(p)) & equal(b, exp(q)), equal(a * b**k, exp(p + k * q))), *known)


@law()
def _positive(a: Term, p: Term) -> Theorem:
    return derive(implies(equal(a, exp(p)), (a > 0) & unequal(a, 0)), exp_above_tangent(p))


@law()
def _sign_of_product(q: Term, m: Term, u: Term) -> Theorem:
    known = equal(q, m * u) & (m > 0)
    return derive(implies(known & (number(0) < u), q > 0) & implies(known & (u < 0), q < 0))


@law()
def _through_the_pole(x: Term, a: Term) -> Theorem:
    scale = abs(1 / (x - a))
    cases = [implies(x > a, equal(x, a + 1 / scale)), implies(x < a, equal(x, a - 1 / scale))]
    return by_arithmetic(all_of([*cases, implies(x < 0, equal(x, -abs(x)))]))


def product(order: Order) -> Term:
    return reduce(mul, (scale**k for scale, k in order), ONE)


def quotient(top: Order, bottom: Order) -> Order:
    powers = dict(top)
    for scale, k in bottom:
        powers[scale] = powers.get(scale, 0) - k
    return tuple(sorted(((scale, k) for scale, k in powers.items() if k), key=lambda each: each[0].order))


class Scales(Tending):
    """An approach from one side. Each atom of its terms is a scale, converges or is bounded."""

    def __init__(self, context: Context, like: Term, *avoid: Term) -> None:
        super().__init__(context, like, *avoid)
        self.exponentials: set[Term] = set()
        self.convergent: dict[Term, Theorem] = {}
        self.bounded: dict[Term, Theorem] = {}  # −1 ≤ atom ≤ 1
        self._trends: dict[Order, Theorem] = {}
        self._signs: dict[Term, Theorem] = {}
        self._depth = 0
        large, self.in_scales = self._first_scale()
        self.tower = {self.body_of(large): large}  # X, ln X, ln ln X, …, each of which tends to ∞

    def _first_scale(self) -> tuple[Theorem, Theorem]:
        """X → ∞, and x in terms of X."""
        if self.point == INFINITY:
            return self.variable(), logic.rewrite(self.x, [])
        if self.point.sort == INFINITE:
            negative = given(parts(_through_the_pole(self.x, 0))[2], self.below(self.variable(), 0))
            return self.composed(standard_limits.of_abs(), self.variable()), negative
        require(self.side)
        clause = parts(_through_the_pole(self.x, self.point))[self.side == -1]
        return self.at_the_point(standard_limits.of_the_pole(self.side)), given(clause, self.on_its_side())

    def is_scale(self, atom: Term) -> bool:
        return atom in self.tower or atom in self.exponentials

    def _logarithm_of_scale(self, scale: Term) -> Theorem:
        if scale in self.exponentials:
            return logic.rewrite(scale, [])
        if ln(scale) not in self.tower:
            self.tower[ln(scale)] = self.composed(standard_limits.of_ln(), self.tower[scale])
        positive = self.context.linearly(scale > 0, self.above(self.tower[scale], 0))
        return logic.symmetry(logic.modus_ponens(characterization(ln(scale)), positive))

    def as_exponential(self, order: Order) -> Theorem:
        """The product of scales = exp(its logarithm)."""
        equation = logic.symmetry(exp_of_zero())
        for scale, k in order:
            (a, p), (b, q) = sides(equation), sides(own := self._logarithm_of_scale(scale))
            equation = given(_times_power(a, p.args[0], b, q.args[0], k), equation, own)
        return equation

    def _positive(self, equation: Theorem) -> Theorem:
        value, exponential = sides(equation)
        return logic.modus_ponens(_positive(value, exponential.args[0]), equation)

    def holds(self, condition: Term) -> Theorem:
        if condition.op is Op.NE and self.is_scale(condition.args[0]) and condition.args[1] == ZERO:
            if condition not in self._signs:
                self._signs[condition] = parts(self._positive(self._logarithm_of_scale(condition.args[0])))[1]
            return self._signs[condition]
        return super().holds(condition)

    def algebra(self, left: Term, right: Term) -> Theorem:
        self.context.search.spend(0.3 + (left.size + right.size) / 1000)
        return self.granted(identity(left, right, largest_power=LARGEST_POWER))

    def trend(self, order: Order) -> Theorem:
        """The limit of a product of scales."""
        if order not in self._trends:
            require(self._depth < _DEEPEST_COMPARISON)
            self._depth += 1
            try:
                self._trends[order] = self._trend(order)
            finally:
                self._depth -= 1
        return self._trends[order]

    def _trend(self, order: Order) -> Theorem:
        tower, powers = list(self.tower), dict(order)
        ranks = sorted(tower.index(scale) for scale in powers if scale in tower)
        shape = [powers[tower[rank]] for rank in ranks] if len(ranks) == len(order) else None
        if shape == [1]:
            known = self.tower[tower[ranks[0]]]
        elif shape is not None and all(k < 0 for k in shape):
            inverses = [
                self.composed(standard_limits.of_the_reciprocal(), self.tower[scale]) for scale in powers
            ]
            known = self.combined(reduce(mul, ((1 / s) ** -k for s, k in order), ONE), *inverses)
        elif shape == [-1, 1]:
            steps = [
                self.composed(standard_limits.of_ln_over_x(), self.tower[s]) for s in tower[slice(*ranks)]
            ]
            known = self.combined(reduce(mul, map(self.body_of, steps)), *steps)
        else:
            equation = self.as_exponential(order)
            return self.same(equation, self.exponentiated(self.limit_in_scales(sides(equation)[1].args[0])))
        return self.same(self.algebra(product(order), self.body_of(known)), known)

    def exponentiated(self, limit: Theorem) -> Theorem:
        if value_of(limit).sort == INFINITE:
            return self.composed(standard_limits.of_exp(value_of(limit)), limit)
        y = self.context.fresh("y")
        return self.image(bind(y, exp(y)), limit)

    def grows(self, order: Order) -> bool:
        """Does the product tend to ∞? Within the tower the first power decides, and no proof is needed."""
        powers = dict(order)
        if all(scale in self.tower for scale in powers):
            return next((powers[scale] > 0 for scale in self.tower if scale in powers), False)
        return value_of(self.trend(order)) == INFINITY

    def _by_order(self, field: Field, polynomial: Polynomial) -> dict[Order, list[tuple[Term, list[Term]]]]:
        """The monomials of each order: their convergent factor, and their bounded ones."""
        require(len(polynomial) <= _MOST_MONOMIALS)
        self.context.search.spend(0.05 * len(polynomial))
        groups: dict[Order, list[tuple[Term, list[Term]]]] = {}
        for coefficient, powers in field.monomials(polynomial):
            order = quotient(tuple(each for each in powers if self.is_scale(each[0])), ())
            waves = [atom for atom, k in powers if atom in self.bounded for _ in range(k)]
            rest = [each for each in powers if not self.is_scale(each[0]) and each[0] not in self.bounded]
            groups.setdefault(order, []).append((monomial(coefficient, rest), waves))
        return groups

    def _largest(self, orders: list[Order]) -> Order:
        return reduce(
            lambda best, other: other if self.grows(quotient(other, best)) else best, orders or [()]
        )

    def _relative(self, field: Field, polynomial: Polynomial, unit: Order, known: list[Theorem]) -> Term:
        """The polynomial over a product of scales of at least its order. `known` gains limits of parts."""
        summands = []
        for order, members in self._by_order(field, polynomial).items():
            ratio = quotient(order, unit)
            for coefficient, waves in members:
                limit = self.trend(ratio) if ratio else None
                if waves and (limit is None or value_of(limit) != ZERO):
                    raise Imprecise
                for wave in waves:
                    assert limit is not None
                    limit = self.damped(self.bounded[wave], limit)
                known += [limit] if limit else []
                summands.append(coefficient * self.body_of(limit) if limit else coefficient)
        return add(summands)

    def leading(self, term: Term, *, at_least_constant: bool = False) -> Leading:
        """The term as its order times a unit that converges, perhaps to 0."""
        field = Field([term], LARGEST_POWER)
        top, bottom = field.quotient(term)
        above, below = (self._largest(list(self._by_order(field, each))) for each in (top, bottom))
        if top.is_zero() or (at_least_constant and not self.grows(quotient(above, below))):
            above = below
        known = [self.convergent[atom] for atom in field.atoms if atom in self.convergent]
        denominator = self._relative(field, bottom, below, known)
        if not bottom.is_one():
            self.sign_of_constant(value_of(self.combined(denominator, *dict.fromkeys(known))), either=True)
        unit = self._relative(field, top, above, known) / denominator
        order = quotient(above, below)
        limit = self.combined(unit, *dict.fromkeys(known))
        return Leading(order, self.algebra(term, product(order) * unit), limit)

    def sign_of_constant(self, c: Term, *, either: bool = False) -> Theorem:
        """c > 0 or c < 0; or if `either` will do, c ≠ 0."""
        for depth in (0, 1) if c != ZERO else ():
            for claim in [unequal(c, 0)] if either else [c > 0, c < 0]:
                if (proof := self.context.find(claim, depth)) is not None:
                    return proof
        if c == ZERO or self.context.find(equal(c, 0), 1):
            raise Imprecise
        raise Undecided(c) if c.free else Stuck

    def limit_in_scales(self, term: Term) -> Theorem:
        found = self.leading(term, at_least_constant=True)
        if not found.order:
            return self.same(found.equation, self.combined(sides(found.equation)[1], found.unit))
        sign = self.sign_of_constant(value_of(found.unit))
        return self.same(found.equation, self.magnified(self.trend(found.order), found.unit, sign))

    def sign_in_scales(self, term: Term) -> Theorem:
        """term > 0, term < 0 or term = 0."""
        if term not in self._signs:
            zero = Field([term], LARGEST_POWER).quotient(term)[0].is_zero()
            self._signs[term] = self.algebra(term, ZERO) if zero else self.sign_of_leading(self.leading(term))
        return self._signs[term]

    def sign_of_leading(self, found: Leading) -> Theorem:
        sign = self.sign_of_constant(value_of(found.unit))
        positive = sign.conclusion.op is Op.GT
        apart = (self.above if positive else self.below)(found.unit, 0, sign)
        term, factors = sides(found.equation)
        clause = parts(_sign_of_product(term, *factors.args))[not positive]
        return given(clause, found.equation, self._positive(self.as_exponential(found.order)), apart)
