"""Places where a gap may vanish, from which to follow it."""

from collections.abc import Iterator

from chalkcheck.prove.calculus.segments import Curve, bounds
from chalkcheck.prove.context import Context
from chalkcheck.prove.normal import after, root_degree
from chalkcheck.prove.polynomials import atoms, canonical, collect, factors, nested_atoms, root_in
from chalkcheck.prove.saturation import untangled
from chalkcheck.prove.theory import attempt
from chalkcheck.terms import ONE, PI, ZERO, Op, Term, exp, ln, sqrt


def zeros(term: Term, x: Term) -> Iterator[Term]:
    """Values of x at which a factor of the term may vanish, found by undoing its operations."""
    for factor, power in factors(term)[1]:
        moving = [atom for atom in atoms(factor) if x in atom.free]
        if power < 0 or len(moving) != 1:
            continue
        (atom,) = moving
        for value in _values(factor, atom):
            if atom == x:
                yield value
            elif (inner := _undo(atom, value)) is not None:
                yield from zeros(atom.args[0] - inner, x)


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


def anchors(context: Context, curve: Curve) -> list[Term]:
    """The ends of the range of x, 0 and 1, where a function's argument is plain, and critical points."""
    x = curve.x
    found = [*bounds(context, x), ZERO, ONE]
    for atom in nested_atoms(curve.term):
        if atom.op in (Op.EXP, Op.LN, Op.SIN, Op.COS) and x in atom.free:
            found += zeros(atom.args[0] - int(atom.op is Op.LN), x)
    found += [other for other in atoms(curve.term) if other.op is Op.VARIABLE and other != x]
    slope = context.normal(curve.slope(x))
    found += attempt(lambda: list(zeros(after(slope, untangled(context, slope)), x))) or []
    return list(dict.fromkeys(canonical(each) for each in found if x not in each.free))
