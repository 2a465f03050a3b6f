"""Guesses at antiderivatives, by substitution and by parts. The kernel checks them by differentiation."""

from collections.abc import Iterator
from fractions import Fraction

from chalkcheck.kernel.derivatives import Differentiation
from chalkcheck.prove.analysis.products import E, Powers, as_powers, coefficients, multiplied, raised
from chalkcheck.prove.polynomials import canonical, collect, constant
from chalkcheck.prove.theory import attempt
from chalkcheck.terms import ONE, PI, ZERO, Op, Term, add, build, cos, exp, ln, number, sin, sqrt

_MOST_PARTS = 7
_SIMPLER_DERIVATIVE = (Op.LN, Op.ARCTAN, Op.ARCSIN, Op.ERF)


def slope(term: Term, x: Term) -> Term:
    return Differentiation(term, x).derivative


def antiderivative(term: Term, x: Term, parts: int = _MOST_PARTS) -> Term | None:
    """`parts` says how often it may integrate by parts."""
    if x not in term.free:
        return term * x
    if term.op is Op.ADD:
        found = [antiderivative(each, x, parts) for each in term.args]
        if all(each is not None for each in found):
            return add(each for each in found if each is not None)
        if (product := attempt(_as_a_product, term, x)) is not None:
            return product
    coefficient, powers = as_powers(term, x)
    primitive = attempt(_by_substitution, powers, x)
    if primitive is not None:
        return coefficient * primitive
    summands = attempt(collect, term, lambda atom: x in atom.free) or {}
    if len(summands) > 1:
        return (
            None if term.op is Op.ADD and len(term.args) >= len(summands) else _termwise(summands, x, parts)
        )
    lowest = add(c * part for part, c in summands.items())
    if summands and lowest.size < term.size:
        return antiderivative(lowest, x, parts)
    primitive = attempt(_by_parts, powers, x, parts) if parts else None
    if primitive is None and parts:
        primitive = attempt(_gaussian_moment, powers, x)
    return None if primitive is None else coefficient * primitive


def _termwise(summands: dict[Term, Term], x: Term, parts: int) -> Term | None:
    found = []
    for part, coefficient in summands.items():
        primitive = antiderivative(part, x, parts)
        if primitive is None:
            return None
        found.append(coefficient * primitive)
    return add(found)


def _by_substitution(powers: Powers, x: Term) -> Term | None:
    """g(u)·u′, for a g in the table."""
    if not powers:
        return x
    for base, power in powers.items():
        rest = multiplied(powers, base)
        for u, primitive in _table(base, power, x):
            ratio = attempt(canonical, rest / slope(u, x))
            if ratio is not None and x not in ratio.free:
                return ratio * primitive
    return None


def _table(base: Term, power: Term, x: Term) -> Iterator[tuple[Term, Term]]:
    """Ways to see a power as g(u): each a u, and the antiderivative of g there."""
    if x in power.free:
        rate = ONE if base == E else ln(base)
        if x not in base.free:
            yield power, raised(base, power) / rate
        if base == E and len(quadratic := coefficients(power, x) or []) == 3:
            c, b, a = quadratic
            root = sqrt(canonical(-a))
            u = root * canonical(x + b / (2 * a))
            yield u, exp(canonical(c - b**2 / (4 * a))) * sqrt(PI) / 2 * build(Op.ERF, u)
        return
    higher = canonical(power + 1)
    yield base, ln(abs(base)) if higher == ZERO else raised(base, higher) / higher
    match base, constant(power):
        case Term(Op.SIN, (u,)), 1:
            yield u, -cos(u)
        case Term(Op.COS, (u,)), 1:
            yield u, sin(u)
        case Term(Op.SIN | Op.COS, (u,)), 2:
            yield u, (u + (1 if base.op is Op.COS else -1) * sin(u) * cos(u)) / 2
        case Term(Op.SINH | Op.COSH, (u,)), 1:
            yield u, build(Op.COSH if base.op is Op.SINH else Op.SINH, u)
        case Term(Op.DERIVATIVE, (f, u)), 1 if x not in f.free:
            yield u, f(u)
    if len(quadratic := coefficients(base, x) or []) == 3:
        c, b, a = quadratic
        centred, height = canonical(x + b / (2 * a)), canonical(c - b**2 / (4 * a))
        if power == number(-1) and (constant(height / a) or 1) > 0:
            u = centred * sqrt(canonical(a / height))
            yield u, build(Op.ARCTAN, u) / height
        if power == number(Fraction(-1, 2)) and (constant(a) or 0) < 0:
            u = centred * sqrt(canonical(-a / height))
            yield u, build(Op.ARCSIN, u) / sqrt(height)


def _by_parts(powers: Powers, x: Term, parts: int) -> Term | None:
    """Differentiate a logarithm or the like; else a power of x, of which one factor may have to stay."""
    choices = [(base, power) for base, power in powers.items() if base.op in _SIMPLER_DERIVATIVE]
    if x in powers and not choices:
        choices = [(x, powers[x]), (x, canonical(powers[x] - 1))]
    for base, power in choices:
        n = constant(power)
        if n is None or n.denominator > 1 or n < 1:
            continue
        kept = {**powers, base: canonical(powers[base] - power)}
        v = antiderivative(multiplied(kept), x, 0)
        if v is not None and not (base == x and _has_erf(v)):
            rest = antiderivative(canonical(v * slope(raised(base, power), x)), x, parts - 1)
            return None if rest is None else raised(base, power) * v - rest
    return None


def _gaussian_moment(powers: Powers, x: Term) -> Term | None:
    """Of xⁿ exp(ax² + bx + c). The derivative of xⁿ⁻¹ times the exponential ties it to lower moments."""
    n = constant(powers[x]) if powers.keys() == {x, E} else None
    if n not in range(1, _MOST_PARTS) or len(quadratic := coefficients(powers[E], x) or []) != 3:
        return None
    (_, b, a), bell = quadratic, exp(powers[E])
    before, moment = ZERO, _by_substitution({E: powers[E]}, x)
    if moment is None or n is None:
        return None
    for k in range(int(n)):
        before, moment = moment, (raised(x, number(k)) * bell - k * before - b * moment) / (2 * a)
    return moment


def _as_a_product(total: Term, x: Term) -> Term | None:
    """u′v + uv′, where u is a power that the first summand has."""
    if len(total.args) != 2:
        return None
    (coefficient, powers), (other, theirs) = (as_powers(each, x) for each in total.args)
    lower = [base for base in {**theirs, **powers} if _excess(theirs, powers, base) == ONE]
    higher = [base for base in {**theirs, **powers} if _excess(powers, theirs, base) == ONE]
    if len(lower) != 1 or len(higher) != 1:
        return None
    (u,), (v,) = lower, higher
    factor = canonical(coefficient / (theirs.get(u, ZERO) * slope(u, x)))
    agrees = canonical(factor * powers.get(v, ZERO) * slope(v, x) - other) == ZERO
    return (
        factor * multiplied({**powers, u: theirs.get(u, ZERO)}) if agrees and x not in factor.free else None
    )


def _excess(powers: Powers, others: Powers, base: Term) -> Term:
    return canonical(powers.get(base, ZERO) - others.get(base, ZERO))


def _has_erf(term: Term) -> bool:
    return term.op is Op.ERF or any(map(_has_erf, term.args))
