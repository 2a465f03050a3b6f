"""The natural logarithm. In normal form its argument is a prime, or a polynomial that does not factor."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cache
from itertools import combinations, product

from flint import fmpz

from chalkcheck.kernel import logic
from chalkcheck.kernel.functions import characterization, exp_above_tangent, exp_of_sum, power_of_positive
from chalkcheck.kernel.theorem import Theorem
from chalkcheck.prove.context import Context
from chalkcheck.prove.inference import then
from chalkcheck.prove.laws import derive, law
from chalkcheck.prove.normal import after
from chalkcheck.prove.polynomials import (
    atoms,
    atoms_of,
    canonical,
    collect,
    factors,
    gap,
    is_comparison,
    product_of,
)
from chalkcheck.prove.scalars import exponentials
from chalkcheck.prove.scalars.exponentials import exp_increases, exp_of_zero
from chalkcheck.prove.theory import Theory, attempt
from chalkcheck.terms import ONE, ZERO, Op, Term, all_of, equal, exp, iff, implies, ln, number


@law()
def ln_of_exp(x: Term) -> Theorem:
    known = [characterization(ln(exp(x))), exp_above_tangent(x), exp_increases(ln(exp(x)), x)]
    return derive(equal(ln(exp(x)), x), *known)


@cache
def ln_of_one() -> Theorem:
    return derive(equal(ln(1), 0), ln_of_exp(ZERO), exp_of_zero())


@law()
def ln_of_product(a: Term, b: Term) -> Theorem:
    known = [*map(characterization, (ln(a), ln(b))), exp_of_sum(ln(a), ln(b)), ln_of_exp(ln(a) + ln(b))]
    return derive(implies((a > 0) & (b > 0), equal(ln(a * b), ln(a) + ln(b))), *known)


@law()
def ln_of_power(a: Term, k: Term) -> Theorem:
    return derive(implies(a > 0, equal(ln(a**k), k * ln(a))), power_of_positive(a, k), ln_of_exp(k * ln(a)))


@law()
def _factor_comes_out(a: Term, k: Term, b: Term) -> Theorem:
    known = [ln_of_product(a**k, b), ln_of_power(a, k), power_of_positive(a, k), exp_above_tangent(k * ln(a))]
    return derive(implies((a > 0) & (b > 0), equal(ln(a**k * b), k * ln(a) + ln(b))), *known)


@law()
def ln_increases(a: Term, b: Term) -> Theorem:
    statement = implies((a > 0) & (b > 0), iff(a < b, ln(a) < ln(b)) & iff(b < a, ln(b) < ln(a)))
    return derive(statement, *map(characterization, (ln(a), ln(b))), exp_increases(ln(a), ln(b)))


@law()
def _below_tangent(x: Term) -> Theorem:
    statement = all_of([ln(x) <= x - 1, iff(equal(ln(x), x - 1), equal(x, 1)), iff(ln(x) > 0, x > 1)])
    known = [characterization(ln(x)), exp_above_tangent(ln(x)), ln_increases(x, ONE), ln_of_one()]
    return derive(implies(x > 0, statement), *known)


@law()
def _above_hyperbola(x: Term) -> Theorem:
    known = [_below_tangent(1 / x), ln_of_product(x, 1 / x), ln_of_one()]
    return derive(implies(x > 0, x * ln(x) >= x - 1), *known)


@law()
def against_exp(x: Term, y: Term) -> Theorem:
    statement = implies(x > 0, iff(ln(x) < y, x < exp(y)) & iff(y < ln(x), exp(y) < x))
    return derive(statement, characterization(ln(x)), exp_increases(ln(x), y))


def small_primes(value: Fraction) -> list[tuple[Term, int]]:
    above, below = (fmpz(each).factor_smooth(12) for each in (abs(value.numerator), value.denominator))
    return [(number(int(p)), n) for p, n in above] + [(number(int(p)), -n) for p, n in below]


def _simplify(context: Context, atom: Term) -> Theorem | None:
    (u,) = atom.args
    if u == ONE:
        return ln_of_one()
    if u.op is Op.EXP:
        return ln_of_exp(u.args[0])
    if u.op is Op.POW and (equation := attempt(context.granted, ln_of_power(*u.args))):
        return equation
    equations = list(exponentials.untangle(context, atoms(u)))
    start = logic.rewrite(atom, equations) if equations else None
    atom = after(atom, start)
    coefficient, powers = factors(atom.args[0])
    for factor, power in [*small_primes(coefficient), *powers] if coefficient else ():
        sign = context.sign(factor)
        base = canonical(sign * factor)
        if sign and base != u:
            rest = canonical(atom.args[0] / base**power)
            equation = context.granted(_factor_comes_out(base, power, rest))
            return then(start, context.applying(atom, equation))
    return None


def _compare(_: Context, unknowns: Sequence[Term]) -> Iterator[Theorem]:
    logarithms = [atom.args[0] for atom in unknowns if atom.op is Op.LN][:8]
    exponents = [atom.args[0] for atom in unknowns if atom.op is Op.EXP][:4]
    yield from (ln_increases(a, b) for a, b in combinations(logarithms, 2) if a.free or b.free)
    yield from (against_exp(x, y) for x in logarithms[:4] for y in exponents)


def _merged(comparison: Term) -> Iterator[Term]:
    """The arguments of the logarithms into which those of a comparison combine, as in p ln p − p ln q."""
    groups: dict[Term, list[tuple[Term, Fraction]]] = {}
    for part, coefficient in collect(gap(comparison), lambda atom: atom.op is Op.LN).items():
        if part.op is Op.LN:
            size, shape = factors(coefficient)
            groups.setdefault(product_of(1, shape), []).append((part.args[0], size))
    for group in groups.values():
        unit = min(abs(size) for _, size in group)
        powers = [(argument, size / unit) for argument, size in group]
        if len(group) > 1 and all(n.denominator == 1 and abs(n) <= 8 for _, n in powers):
            yield product_of(1, [(argument, int(n)) for argument, n in powers])


def _guess(context: Context, propositions: Sequence[Term]) -> Iterator[Theorem]:
    """Tangents to the logarithms of quotients, and the logarithms of comparisons of exponentials."""
    shown = [propositions[0], *(each for each in propositions[1:] if each in context.facts)]
    merged = (each for comparison in filter(is_comparison, shown) for each in _merged(comparison))
    for argument in list(dict.fromkeys(merged))[:5]:
        yield from (_below_tangent(argument), _above_hyperbola(argument))
    ours = [atom.args[0] for atom in atoms(shown[0]) if atom.op is Op.LN and atom.free]
    theirs = [atom.args[0] for atom in atoms_of(shown[1:]) if atom.op is Op.LN and atom.free]
    yield from map(_above_hyperbola, ours)
    for a, b in list(product(ours, theirs))[:2]:
        yield from (_below_tangent(a / (c * b)) for c in (1, 2) if a != b)
    for comparison in filter(is_comparison, shown[:8]):
        if any(atom.op is Op.EXP for atom in atoms(comparison)) and all(
            context.find(x > 0) for x in comparison.args
        ):
            yield context.granted(ln_increases(*comparison.args))


THEORY = Theory(
    simplify={Op.LN: _simplify},
    lemmas={Op.LN: lambda _, atom: [_below_tangent(atom.args[0])]},
    comparisons=[_compare],
    guesses=[_guess],
)
