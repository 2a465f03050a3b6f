"""Exact irrational numbers, so that (√2)² = 2, cos π = −1 and e^(ln 3) = 3 can be certain.

A symbolic number is a sum of rational multiples of monomials. A monomial is a product of rational powers of
atoms, and an atom is a number that we do not take apart: a prime, a logarithm, a quantified variable. Equal
forms are equal numbers. Different forms may be equal too; then only their enclosures speak.
"""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass, field
from math import prod
from typing import TypeAlias

from flint import arb, fmpq, fmpq_mpoly_ctx, fmpz

from chalkcheck.kernel.evaluation.functions import Elementary, exp, inexact, ln, pi, power
from chalkcheck.kernel.evaluation.numbers import (
    ANY_SIGN,
    HALF,
    NONNEGATIVE,
    NOUGHT,
    POSITIVE,
    UNIT,
    Number,
    Quantity,
    Signs,
    Span,
    enclose,
    signs,
    tidy,
)
from chalkcheck.terms import Op

_MOST_MONOMIALS = 64


@dataclass(frozen=True)
class Atom:
    """`op` applied to `argument`. The op NUMBER leaves it as it is: a prime, or a sum under a root."""

    op: Op
    argument: Hashable
    enclosure: Number = field(compare=False)


Monomial: TypeAlias = frozenset[tuple[Atom, fmpq]]  # a fractional power is of an atom that is not negative
_ONE: Monomial = frozenset()


class Symbolic(Quantity):
    rank = 2

    def __init__(self, parts: dict[Monomial, fmpq], enclosure: Number) -> None:
        self.parts, self._enclosure = parts, enclosure

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Symbolic) and self.parts == other.parts

    def __hash__(self) -> int:
        return hash(frozenset(self.parts))

    def enclosure(self) -> Number:
        return self._enclosure

    def signs(self) -> Signs:
        possible = signs(self._enclosure)
        if len(possible) > 1 and type(self._enclosure) is Span and len(self.parts) > 1:
            return possible & _signs_of_factors(self.parts)
        return possible

    def plus(self, other: Number) -> Number:
        if type(other) not in (fmpq, Symbolic):
            return self._enclosure + other
        parts, theirs = dict(self.parts), lift(other).parts
        for monomial, coefficient in theirs.items():
            parts[monomial] = parts.get(monomial, NOUGHT) + coefficient
        if all(parts.values()):
            return _number(parts, self._enclosure + enclose(other))
        parts = {monomial: coefficient for monomial, coefficient in parts.items() if coefficient}
        return _number(parts, sum((parts[monomial] * _enclose(monomial) for monomial in parts), NOUGHT))

    def times(self, other: Number) -> Number:
        enclosure = self._enclosure * enclose(other)
        if type(other) is fmpq:
            return _number({monomial: c * other for monomial, c in self.parts.items()}, enclosure)
        if type(other) is not Symbolic or len(self.parts) * len(other.parts) > _MOST_MONOMIALS:
            return enclosure
        total = NOUGHT
        for first, c in self.parts.items():
            for second, d in other.parts.items():
                exponents = dict(first)
                for atom, exponent in second:
                    exponents[atom] = exponents.get(atom, NOUGHT) + exponent
                total += c * d * _monomial(exponents)
        return _narrowed(total, enclosure)

    def power(self, exponent: fmpq) -> Number:
        if len(self.parts) == 1:
            [(monomial, coefficient)] = self.parts.items()
            if exponent.q == 1 or (coefficient > 0 and _signs_within(monomial, NONNEGATIVE)):
                factor = power(coefficient, exponent) if exponent.q == 1 else _radical(coefficient, exponent)
                return factor * _monomial({atom: each * exponent for atom, each in monomial})
        if exponent.q == 1 and 0 < exponent <= 8:
            return _narrowed(prod([self] * int(exponent.p), start=UNIT), power(self._enclosure, exponent))
        return _bare({Atom(Op.NUMBER, self, self._enclosure): exponent})

    def apply(self, function: Elementary) -> Number:
        if function is exp:
            return prod((_exponential(monomial, c) for monomial, c in self.parts.items()), start=UNIT)
        if function is ln and len(self.parts) == 1:
            [(monomial, coefficient)] = self.parts.items()
            if coefficient > 0 and _signs_within(monomial, POSITIVE):
                factors = [*_primes(coefficient).items(), *monomial]
                return sum((exponent * _logarithm(atom) for atom, exponent in factors), NOUGHT)
        if function.op in (Op.SIN, Op.COS) and type(turn := self * power(pi(), -UNIT)) is fmpq:
            value = _sine_of_half_turns(turn + HALF if function.op is Op.COS else turn)
            if value is not None:
                return value
        return _applied(function, self)


def lift(x: fmpq | Symbolic) -> Symbolic:
    return x if isinstance(x, Symbolic) else Symbolic({_ONE: x} if x else {}, x)


def unknown(within: Span) -> Number:
    """A new name for a number of which only the range is known."""
    return _bare({Atom(Op.VARIABLE, object(), within): UNIT})


def _number(parts: dict[Monomial, fmpq], enclosure: Number) -> Number:
    if parts.keys() <= {_ONE}:
        return parts.get(_ONE, NOUGHT)
    enclosure = tidy(enclosure)
    small = len(parts) <= _MOST_MONOMIALS and all(c.height_bits() < 2000 for c in parts.values())
    return Symbolic(parts, enclosure) if small and type(enclosure) is not fmpq else enclosure


def _narrowed(x: Number, enclosure: Number) -> Number:
    """Multiplying out loses what is known of a product's range."""
    if type(x) is Symbolic:
        return Symbolic(x.parts, enclosure) if len(x.parts) > 1 else x
    return x if type(x) is fmpq else enclosure


def _signs_of_factors(parts: dict[Monomial, fmpq]) -> Signs:
    """The signs of a polynomial by its factors, such as t(1 − t)(x − y)², which shows that x² is convex."""
    exponents = [exponent for monomial in parts for _, exponent in monomial]
    atoms = list({atom: None for monomial in parts for atom, _ in monomial})
    linear = all(sum(exponent for _, exponent in monomial) <= 1 for monomial in parts)
    if linear or len(atoms) > 8 or not all(each.q == 1 and 0 < each <= 8 for each in exponents):
        return ANY_SIGN
    terms = {tuple(int(dict(monomial).get(atom, 0)) for atom in atoms): c for monomial, c in parts.items()}
    content, factors = fmpq_mpoly_ctx.get(("x", len(atoms))).from_dict(terms).factor()
    for factor, times in factors:
        monomials = (
            (frozenset(zip(atoms, map(fmpq, powers), strict=True)), c) for powers, c in factor.terms()
        )
        content *= power(sum((c * _enclose(monomial) for monomial, c in monomials), NOUGHT), fmpq(times))
    return signs(content)


def _signs_within(monomial: Monomial, allowed: Signs) -> bool:
    return all(signs(atom.enclosure) <= allowed for atom, _ in monomial)


def _roughly(function: Elementary | None, x: Number, exponent: fmpq = UNIT) -> Number:
    token = inexact.set(arb)
    try:
        return function(x) if function else power(x, exponent)
    finally:
        inexact.reset(token)


def _enclose(monomial: Monomial) -> Number:
    factors = [_roughly(None, atom.enclosure, exponent) for atom, exponent in monomial]
    return prod(sorted(factors, key=repr) if len(factors) > 2 else factors, start=UNIT)


def _bare(exponents: dict[Atom, fmpq]) -> Number:
    monomial = frozenset((atom, exponent) for atom, exponent in exponents.items() if exponent)
    return _number({monomial: UNIT}, _enclose(monomial))


def _monomial(exponents: dict[Atom, fmpq]) -> Number:
    """The whole part of the power of a radicand is multiplied out."""
    outside = UNIT
    for atom, exponent in exponents.items():
        if atom.op is Op.NUMBER and (type(atom.argument) is fmpq or 1 <= exponent <= 8):
            outside *= power(atom.argument, fmpq(exponent.floor()))
            exponents[atom] = exponent - exponent.floor()
    return outside * _bare(exponents)


def _primes(x: fmpq) -> dict[Atom, fmpq]:
    """A positive rational as a product of powers. A long integer counts as a prime."""

    def factors(n: fmpz) -> list[tuple[fmpz, int]]:
        return list(n.factor()) if n.bit_length() <= 64 else [(n, 1)]

    signed = [*factors(x.p), *((prime, -times) for prime, times in factors(x.q))]
    return {Atom(Op.NUMBER, fmpq(prime), fmpq(prime)): fmpq(times) for prime, times in signed}


def _radical(x: fmpq, exponent: fmpq) -> Number:
    return _monomial({prime: times * exponent for prime, times in _primes(x).items()})


def _applied(function: Elementary, x: Number) -> Number:
    return _bare({Atom(function.op, lift(x), _roughly(function, enclose(x))): UNIT})


def _exponential(monomial: Monomial, coefficient: fmpq) -> Number:
    match list(monomial):
        case [(Atom(Op.LN, argument), exponent)] if exponent == 1:
            assert isinstance(argument, Symbolic)
            return power(_number(argument.parts, argument.enclosure()), coefficient)
    return power(_applied(exp, _number({monomial: UNIT}, _enclose(monomial))), coefficient)


def _logarithm(atom: Atom) -> Number:
    if atom.op is Op.EXP:
        assert isinstance(atom.argument, Symbolic)
        return _number(atom.argument.parts, atom.argument.enclosure())
    return _applied(ln, atom.argument if atom.op is Op.NUMBER else _bare({atom: UNIT}))


def _sine_of_half_turns(x: fmpq) -> Number | None:
    """sin πx, at the multiples of 30° and 45°."""
    whole = x.floor()
    degrees = 180 * min(x - whole, 1 - x + whole)
    quadrupled_squares = {0: 0, 30: 1, 45: 2, 60: 3, 90: 4}
    if degrees.q != 1 or int(degrees.p) not in quadrupled_squares:
        return None
    return (-HALF if whole % 2 else HALF) * power(fmpq(quadrupled_squares[int(degrees.p)]), HALF)
