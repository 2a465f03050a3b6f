"""Identities between rational functions, decided by FLINT."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import cache, reduce
from math import comb
from operator import mul
from typing import Any, TypeAlias

from flint import fmpq, fmpq_mpoly_ctx

from chalkcheck.kernel.evaluation.numbers import to_fraction
from chalkcheck.kernel.theorem import Refusal, require, rule
from chalkcheck.terms import (
    REAL,
    Op,
    Term,
    add,
    all_of,
    equal,
    fits,
    implies,
    in_order,
    multiply,
    number,
    rational,
    unequal,
)

Polynomial: TypeAlias = Any  # a flint.fmpq_mpoly
Quotient: TypeAlias = tuple[Polynomial, Polynomial]

MODEST_POWER = 12
_MOST_TERMS = 200_000
_MOST_BITS = 1 << 20


def whole_exponent(term: Term) -> int | None:
    """n, if the term is a power with the literal whole exponent n."""
    value = rational(term.args[1]) if term.op is Op.POW else None
    return int(value) if value is not None and value.denominator == 1 else None


def is_rational_operation(term: Term, largest_power: int = MODEST_POWER) -> bool:
    """Is this a field operation? A high power of a sum is not, as expanding it would hide its sign."""
    n = whole_exponent(term)
    if n is not None:
        return abs(n) <= largest_power or (not term.args[0].args and abs(n) <= 10_000)
    return term.op in (Op.NUMBER, Op.ADD, Op.NEG, Op.MUL, Op.DIV)


@cache
def _ring(unknowns: int) -> tuple[Any, Polynomial, tuple[Polynomial, ...]]:
    ring = fmpq_mpoly_ctx.get(("x", unknowns), "lex")
    return ring, ring.constant(1), ring.gens()


class Field:
    """The rational functions in the atoms of some terms. An atom is whatever is not a field operation."""

    def __init__(self, terms: Iterable[Term], largest_power: int = MODEST_POWER) -> None:
        atoms, seen, waiting = set[Term](), set[Term](), list(terms)
        require(all(fits(term.sort, REAL) for term in waiting), "algebra applies to numbers")
        while waiting:
            term = waiting.pop()
            if term not in seen:
                seen.add(term)
                if is_rational_operation(term, largest_power):
                    waiting += term.args
                else:
                    atoms.add(term)
        # The largest atom comes first, so that division by r² − x lowers the degree in r = √x.
        self.atoms = in_order(atoms)[::-1]
        self.ring, self.one, generators = _ring(max(len(atoms), 1))
        self._divisors: list[Polynomial] = []
        self._known = {atom: (x, self.one) for atom, x in zip(self.atoms, generators, strict=False)}

    def quotient(self, term: Term) -> Quotient:
        """The term in lowest terms with a monic denominator. They agree wherever `nonzero` holds."""
        if term not in self._known:
            top, bottom = self._compute(term)
            if not bottom.is_one():
                common = top.gcd(bottom)
                top, bottom = top / common, bottom / common
                top, bottom = top / bottom.leading_coefficient(), bottom / bottom.leading_coefficient()
            self._known[term] = (top, bottom)
        return self._known[term]

    def _compute(self, term: Term) -> Quotient:
        if term.op is Op.NUMBER:
            return self.ring.constant(fmpq(term.value.numerator, term.value.denominator)), self.one
        first, *rest = map(self.quotient, term.args)
        match term.op:
            case Op.NEG:
                return -first[0], first[1]
            case Op.ADD:
                return reduce(_plus, rest, first)
            case Op.MUL:
                return reduce(_times, rest, first)
            case Op.DIV:
                return _times(first, self._invert(rest[0]))
        n = whole_exponent(term)
        assert n is not None
        top, bottom = first if n >= 0 else self._invert(first)
        return _power(top, abs(n)), _power(bottom, abs(n))

    def _invert(self, value: Quotient) -> Quotient:
        if value[0].is_zero():
            raise Refusal("a divisor is identically zero")
        if not value[0].is_constant():
            self._divisors.append(value[0])
        return value[1], value[0]

    def divisors(self) -> list[Polynomial]:
        """The irreducible factors of all that was divided by so far."""
        return list({str(p): p for divisor in self._divisors for p, _ in divisor.factor()[1]}.values())

    def nonzero(self) -> Term:
        return all_of(unequal(self.term(divisor), 0) for divisor in self.divisors())

    def monomials(self, polynomial: Polynomial) -> list[tuple[Fraction, tuple[tuple[Term, int], ...]]]:
        """Each coefficient, with its atoms and their powers."""
        return [
            (to_fraction(c), tuple((atom, int(n)) for atom, n in zip(self.atoms, powers, strict=False) if n))
            for powers, c in polynomial.terms()
        ]

    def term(self, polynomial: Polynomial) -> Term:
        """The polynomial, written the same way in every Field."""
        return add(monomial(coefficient, powers) for coefficient, powers in self.monomials(polynomial))


def monomial(coefficient: Fraction, powers: Sequence[tuple[Term, int]]) -> Term:
    factors = [atom if n == 1 else atom**n for atom, n in reversed(powers)]
    return multiply(factors if coefficient == 1 else [number(coefficient), *factors])


def _product(*polynomials: Polynomial) -> Polynomial:
    require(reduce(mul, map(len, polynomials)) <= 10 * _MOST_TERMS, "the product is too large to expand")
    return reduce(mul, polynomials)


def _plus(a: Quotient, b: Quotient) -> Quotient:
    if a[1] == b[1]:
        return a[0] + b[0], a[1]
    return _product(a[0], b[1]) + _product(b[0], a[1]), _product(a[1], b[1])


def _times(a: Quotient, b: Quotient) -> Quotient:
    return _product(a[0], b[0]), _product(a[1], b[1])


def _power(base: Polynomial, n: int) -> Polynomial:
    bits = max((c.height_bits() for c in base.coeffs()), default=0)
    dense = reduce(mul, (n * max(int(degree), 0) + 1 for degree in base.degrees()))
    terms = min(dense, comb(n + max(len(base), 1) - 1, n))
    require(terms <= _MOST_TERMS and n * bits <= _MOST_BITS, "the power is too large to expand")
    return base**n


def remainder(polynomial: Polynomial, moduli: Sequence[Polynomial]) -> Polynomial:
    """A polynomial that agrees with the given one wherever the moduli vanish."""
    while True:
        reduced = reduce(lambda p, modulus: p if modulus.is_zero() else p % modulus, moduli, polynomial)
        if reduced == polynomial:
            return reduced
        polynomial = reduced


@rule
def identity(left: Term, right: Term, modulo: Sequence[Term] = (), largest_power: int = MODEST_POWER) -> Term:
    """If no divisor vanishes and the equations `modulo` hold, then left = right.

    The numerator of left − right must leave no remainder on division by those of the equations.
    """
    require(all(each.op is Op.EQ for each in modulo), "only equations can be divided by")
    gaps = [left - right, *(each.args[0] - each.args[1] for each in modulo)]
    field = Field(gaps, largest_power)
    gap, *moduli = (field.quotient(each)[0] for each in gaps)
    require(remainder(gap, moduli).is_zero(), "the sides must agree as rational functions")
    return implies(all_of([field.nonzero(), *modulo]), equal(left, right))
