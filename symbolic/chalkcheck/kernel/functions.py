"""The elementary functions: what defines each, and the few laws from which the others are derived."""

from collections.abc import Callable
from fractions import Fraction

from chalkcheck.kernel.theorem import Refusal, require, rule
from chalkcheck.terms import (
    PI,
    Op,
    Term,
    all_of,
    any_of,
    between,
    build,
    cos,
    equal,
    exp,
    floor,
    iff,
    implies,
    ln,
    rational,
    sin,
    unequal,
    whole,
)

_ABBREVIATIONS: dict[Op, Callable[..., Term]] = {
    Op.TAN: lambda x: sin(x) / cos(x),
    Op.SINH: lambda x: (exp(x) - exp(-x)) / 2,
    Op.COSH: lambda x: (exp(x) + exp(-x)) / 2,
    Op.TANH: lambda x: (exp(2 * x) - 1) / (exp(2 * x) + 1),
    Op.LOG: lambda x, base: ln(x) / ln(base),
    Op.CEILING: lambda x: -floor(-x),
}


@rule
def abbreviation(term: Term) -> Term:
    """A function that is written in terms of simpler ones: tan x = sin x / cos x, and so on."""
    require(term.op in _ABBREVIATIONS, f"'{term.op}' abbreviates nothing")
    return equal(term, _ABBREVIATIONS[term.op](*term.args))


@rule
def characterization(term: Term) -> Term:
    """The property that defines a term's outermost operator, such as x > 0 ⇒ exp(ln x) = x."""
    match term:
        case Term(Op.ABS, (x,)):
            return implies(x >= 0, equal(term, x)) & implies(x <= 0, equal(term, -x))
        case Term(Op.SIGN, (x,)):
            cases = ((x > 0, 1), (equal(x, 0), 0), (x < 0, -1))
            return all_of(implies(case, equal(term, value)) for case, value in cases)
        case Term(Op.MIN | Op.MAX, values):
            bounds = (term <= x if term.op is Op.MIN else term >= x for x in values)
            return all_of([*bounds, any_of(equal(term, x) for x in values)])
        case Term(Op.IF, (test, then, otherwise)):
            return implies(test, equal(term, then)) & implies(~test, equal(term, otherwise))
        case Term(Op.INDICATOR, (event,)):
            return implies(event, equal(term, 1)) & implies(~event, equal(term, 0))
        case Term(Op.FLOOR, (x,)):
            return (term <= x) & (x < term + 1)
        case Term(Op.WHOLE, (x,)):
            return iff(term, equal(floor(x), x))
        case Term(Op.LN, (x,)):
            return implies(x > 0, equal(exp(term), x))
        case Term(Op.POW, (x, power)) if (p := rational(power)) is not None and p.denominator > 1:
            return implies(
                x >= 0 if p > 0 else x > 0, (term >= 0) & equal(term**p.denominator, x**p.numerator)
            )
        case Term(Op.ARCTAN, (x,)):
            return all_of([term > -PI / 2, term < PI / 2, equal(sin(term), x * cos(term))])
        case Term(Op.ARCSIN, (x,)):
            return implies(between(-1, x, 1), between(-PI / 2, term, PI / 2) & equal(sin(term), x))
        case Term(Op.ERF, (x,)):
            return all_of([term > -1, term < 1, equal(build(Op.ERF, -x), -term)])
        case Term(Op.GAMMA, (x,)):
            return implies(x > 0, (term > 0) & equal(build(Op.GAMMA, x + 1), x * term))
        case Term(Op.FACTORIAL, (n,)):
            return implies(whole(n) & (n >= 0), equal(term, build(Op.GAMMA, n + 1)))
        case Term(Op.BINOMIAL, (x, k)):
            next_one = equal((k + 1) * build(Op.BINOMIAL, x, k + 1), (x - k) * term)
            cases_of_k = [implies(k < 0, equal(term, 0)), implies(equal(k, 0), equal(term, 1)), next_one]
            return implies(whole(k), all_of(cases_of_k))
    raise Refusal(f"'{term.op}' has no characterization")


@rule
def exp_of_sum(x: Term, y: Term) -> Term:
    """exp(x + y) = exp x · exp y."""
    return equal(exp(x + y), exp(x) * exp(y))


@rule
def exp_above_tangent(x: Term) -> Term:
    """exp x > 0, and exp x ≥ 1 + x with equality just at 0."""
    return all_of([exp(x) > 0, exp(x) >= 1 + x, iff(equal(exp(x), 1 + x), equal(x, 0))])


@rule
def power_of_positive(base: Term, exponent: Term) -> Term:
    """a > 0 ⇒ aᵇ = exp(b ln a)."""
    return implies(base > 0, equal(base**exponent, exp(exponent * ln(base))))


@rule
def power_of_zero(base: Term, exponent: Term) -> Term:
    """a = 0 ∧ b > 0 ⇒ aᵇ = 0."""
    return implies(equal(base, 0) & (exponent > 0), equal(base**exponent, 0))


@rule
def whole_power_of_sum(base: Term, m: Term, n: Term) -> Term:
    """aᵐ⁺ⁿ = aᵐ aⁿ for whole m and n, if a ≠ 0 or neither is negative."""
    allowed = all_of([whole(m), whole(n), unequal(base, 0) | ((m >= 0) & (n >= 0))])
    return implies(allowed, equal(base ** (m + n), base**m * base**n))


@rule
def whole_power_of_product(a: Term, b: Term, n: Term) -> Term:
    """(ab)ⁿ = aⁿ bⁿ for whole n."""
    return implies(whole(n), equal((a * b) ** n, a**n * b**n))


@rule
def angle_addition(x: Term, y: Term) -> Term:
    """The sine and the cosine of x + y."""
    sine = equal(sin(x + y), sin(x) * cos(y) + cos(x) * sin(y))
    return sine & equal(cos(x + y), cos(x) * cos(y) - sin(x) * sin(y))


@rule
def unit_circle(x: Term) -> Term:
    """sin²x + cos²x = 1, sin is odd and cos even, and sin x > 0 for 0 < x < π."""
    symmetries = [equal(sin(-x), -sin(x)), equal(cos(-x), cos(x))]
    upper_half = implies((x > 0) & (x < PI), sin(x) > 0)
    return all_of([equal(sin(x) ** 2 + cos(x) ** 2, 1), *symmetries, upper_half])


@rule
def half_turns(n: Term) -> Term:
    """For whole n: sin nπ = 0 and cos nπ = (−1)ⁿ, and a quarter turn later cos is 0 and sin is (−1)ⁿ."""
    angle, later, sign = n * PI, (n + Fraction(1, 2)) * PI, build(Op.POW, -1, n)
    values = [equal(sin(angle), 0), equal(cos(angle), sign), equal(cos(later), 0), equal(sin(later), sign)]
    return implies(whole(n), all_of(values))
