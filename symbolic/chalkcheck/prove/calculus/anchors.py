"""Places where a gap may vanish, from which to follow it."""

from collections.abc import Iterator
from fractions import Fraction

from chalkcheck.prove.calculus.segments import Curve, bounds
from chalkcheck.prove.context import Context
from chalkcheck.prove.normal import after, root_degree
from chalkcheck.prove.polynomials import (
    atoms,
    canonical,
    collect,
    constant,
    factors,
    mentions,
    product_of,
    root_in,
)
from chalkcheck.prove.samples import is_numerical, value_at
from chalkcheck.prove.saturation import untangled
from chalkcheck.prove.theory import attempt, require
from chalkcheck.terms import ONE, PI, ZERO, Op, Term, exp, ln, number, sqrt, subterms

_ROUND_PLACES = [*(number(Fraction(n, 2)) for n in (1, -1, -2, 4)), exp(1), exp(-1), PI, PI / 2, PI / 4]


def zeros(context: Context, term: Term, x: Term) -> Iterator[Term]:
    """Values of x at which a factor of the term may vanish, found by undoing its operations."""
    for factor, power in factors(term)[1]:
        moving = [atom for atom in atoms(factor) if x in atom.free]
        if (
            power > 0
            and len(moving) > 1
            and (merged := attempt(_in_one_piece, context, factor, moving)) is not None
        ):
            yield from zeros(context, merged, x)
        elif power > 0 and len(moving) == 1:
            (atom,) = moving
            for value in _values(factor, atom):
                if atom == x:
                    yield value
                elif (inner := _undo(atom, value)) is not None:
                    yield from zeros(context, atom.args[0] - inner, x)


def _in_one_piece(context: Context, term: Term, moving: list[Term]) -> Term | None:
    """Something simpler with the same zeros: join logarithms, or take those of a difference of products."""
    found = collect(term, moving.__contains__)
    if all(part.op is Op.LN or part == ONE for part in found):
        unit = found[moving[0]]
        powers = [
            (part.args[0], constant(size / unit) or Fraction(1, 2))
            for part, size in found.items()
            if part != ONE
        ]
        require(all(n.denominator == 1 and abs(n) <= 4 for _, n in powers))
        level = context.normal(exp(-found.get(ONE, ZERO) / unit))
        return product_of(1, [(argument, int(n)) for argument, n in powers]) - level
    require(len(found) == 2 and any(atom.op is Op.EXP for atom in moving))
    (one, a), (other, b) = found.items()
    logarithm = context.normal(ln(one) - ln(other) - ln(canonical(-b / a)))
    return None if any(mentions(logarithm, atom) for atom in moving if atom.op is Op.EXP) else logarithm


def _values(polynomial: Term, atom: Term) -> Iterator[Term]:
    root = root_in(polynomial, atom)
    coefficients = collect(polynomial, lambda each: each == atom)
    if root is not None:
        yield root
    elif set(coefficients) <= {ONE, atom, atom**2}:
        c, b, a = (coefficients.get(part, ZERO) for part in (ONE, atom, atom**2))
        yield from (
            canonical(-b / (2 * a)) + sign * sqrt(canonical((b**2 - 4 * a * c) / (4 * a**2)))
            for sign in (1, -1)
        )


def _undo(atom: Term, value: Term) -> Term | None:
    if degree := root_degree(atom):
        return value**degree
    if atom.op in (Op.SIN, Op.COS) and value in (ZERO, ONE):
        return PI / 2 if (atom.op is Op.COS) == (value == ZERO) else ZERO
    if atom.op is Op.EXP:
        return None if value == ZERO else ln(value)
    return exp(value) if atom.op is Op.LN else None


def stationary_points(context: Context, curve: Curve) -> list[Term]:
    slope = context.normal(curve.slope(curve.x))
    return attempt(lambda: list(zeros(context, after(slope, untangled(context, slope)), curve.x))) or []


def anchors(context: Context, curve: Curve) -> list[Term]:
    """The ends of the range of x, 0 and 1, where a function's argument is plain, and critical points."""
    x = curve.x
    found = [*bounds(context, x), ZERO, ONE]
    for part in subterms(curve.term):
        if part.op in (Op.EXP, Op.LN, Op.SIN, Op.COS, Op.POW) and x in part.free:
            found += zeros(context, part.args[0] - int(part.op is Op.LN), x)
    found += [other for other in atoms(curve.term) if other.op is Op.VARIABLE and other != x]
    found += stationary_points(context, curve)
    if curve.term.free == {x} and is_numerical(curve.term):
        found += [place for place in _ROUND_PLACES if value_at(curve.f(place), {}) == 0]
    return list(dict.fromkeys(canonical(each) for each in found if x not in each.free))
