"""Powers. In normal form they are roots, exponentials, or powers of a base whose sign is unknown."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cache
from itertools import combinations
from math import prod

from flint import fmpz

from chalkcheck.kernel import logic
from chalkcheck.kernel.algebra import MODEST_POWER, whole_exponent
from chalkcheck.kernel.functions import (
    characterization,
    exp_above_tangent,
    exp_of_sum,
    power_of_positive,
    power_of_zero,
    whole_power_of_product,
    whole_power_of_sum,
)
from chalkcheck.kernel.theorem import Theorem
from chalkcheck.prove.context import Context
from chalkcheck.prove.laws import derive, law
from chalkcheck.prove.normal import root_degree
from chalkcheck.prove.polynomials import canonical, constant_part, factors, is_negated, nested_atoms
from chalkcheck.prove.scalars.exponentials import exp_increases, exp_of_zero
from chalkcheck.prove.scalars.logarithms import (
    ln_increases,
    ln_of_one,
    ln_of_power,
    ln_of_product,
    small_primes,
)
from chalkcheck.prove.theory import Theory, attempt, require
from chalkcheck.terms import (
    ONE,
    ZERO,
    Op,
    Term,
    all_of,
    equal,
    iff,
    implies,
    ln,
    number,
    rational,
    unequal,
    variable,
    whole,
)


def _meaning(base: Term, exponent: Term) -> list[Theorem]:
    positive = exp_above_tangent(exponent * ln(base))
    return [power_of_positive(base, exponent), power_of_zero(base, exponent), positive]


@law()
def _sign(a: Term, p: Term) -> Theorem:
    cases = [implies(a > 0, a**p > 0), implies(equal(a, 0) & (p > 0), equal(a**p, 0))]
    size = implies((a > 0) & (p > 0), iff(a < 1, a**p < 1) & iff(a > 1, a**p > 1))
    known = [exp_increases(p * ln(a), ZERO), exp_of_zero(), ln_increases(a, ONE), ln_of_one()]
    return derive(all_of([*cases, size]), *_meaning(a, p), *known)


@law()
def power_of_power(a: Term, p: Term, q: Term) -> Theorem:
    condition = (a > 0) | all_of([equal(a, 0), p > 0, q > 0])
    known = [*_meaning(a, p), *_meaning(a**p, q), *_meaning(a, p * q), ln_of_power(a, p)]
    return derive(implies(condition, equal(a ** (p * q), (a**p) ** q)), *known)


@law()
def power_of_product(a: Term, b: Term, p: Term) -> Theorem:
    known = [*_meaning(a, p), *_meaning(b, p), *_meaning(a * b, p)]
    known += [ln_of_product(a, b), exp_of_sum(p * ln(a), p * ln(b))]
    return derive(implies(all_of([a >= 0, b >= 0, p > 0]), equal((a * b) ** p, a**p * b**p)), *known)


@law()
def _power_of_quotient(a: Term, b: Term, p: Term) -> Theorem:
    statement = implies(all_of([a >= 0, b > 0, p > 0]), equal((a / b) ** p, a**p / b**p))
    return derive(statement, power_of_product(a / b, b, p), _sign(b, p))


@law()
def power_increases(a: Term, b: Term, p: Term) -> Theorem:
    statement = implies(all_of([a >= 0, b >= 0, p > 0]), iff(a < b, a**p < b**p) & iff(b < a, b**p < a**p))
    known = [*_meaning(a, p), *_meaning(b, p), ln_increases(a, b), exp_increases(p * ln(a), p * ln(b))]
    return derive(statement, *known)


_HIGHEST_DEGREE = 1000  # z3 multiplies a power out


@cache
def _parity(n: int) -> Theorem:
    """∀x. what the sign of xⁿ is."""
    x = variable("x", random=True)
    sign = iff(x**n > 0, x > 0) if n % 2 else x**n >= 0
    return logic.generalize(x, derive(implies(unequal(x, 0), sign & unequal(x**n, 0))))


def _exact_root(value: Fraction, degree: int) -> Fraction | None:
    top, bottom = (int(fmpz(each).root(degree)) for each in (abs(value.numerator), value.denominator))
    return Fraction(top, bottom) if Fraction(top, bottom) ** degree == value else None


def _simplify_fractional(context: Context, atom: Term, power: Fraction) -> Theorem | None:
    base, degree = atom.args[0], power.denominator
    if power.numerator != 1:
        equation = context.granted(power_of_power(base, Fraction(1, degree), power.numerator))
        return context.applying(atom, equation)
    if base.op is Op.NUMBER and (value := _exact_root(base.value, degree)) is not None:
        return derive(equal(atom, value), characterization(atom))
    primes = small_primes(abs(factors(base)[0])) if base.free and factors(base)[0] else []
    outside = prod((prime.value ** (n // degree) for prime, n in primes), start=Fraction(1))
    if outside != 1:  # as in √(4x) = 2√x and √(x/2) = √(2x)/2
        part = number(outside**degree)
        return context.applying(atom, context.granted(power_of_product(part, canonical(base / part), power)))
    return None


def _simplify(context: Context, atom: Term) -> Theorem | None:
    base, exponent = atom.args
    power = rational(exponent)
    if power is not None and power.denominator == 1:
        return None
    if power is not None and power.denominator <= MODEST_POWER and base.op is not Op.EXP:
        return _simplify_fractional(context, atom, power)
    for known in (power_of_positive, power_of_zero):
        equation = attempt(context.granted, known(base, exponent))
        if equation is not None:
            return equation
    return _simplify_whole(context, atom)


def _simplify_whole(context: Context, atom: Term) -> Theorem | None:
    """aⁿ⁺¹ = aⁿ a, and (−a)ⁿ = (−1)ⁿ aⁿ for a ≥ 0."""
    base, exponent = atom.args
    context.prove(whole(exponent))
    if base != number(-1) and context.find(base <= 0):
        equation = context.granted(whole_power_of_product(number(-1), canonical(-base), exponent))
        return context.applying(atom, equation)
    offset = constant_part(exponent)
    require(offset and offset.denominator == 1)
    equation = context.granted(whole_power_of_sum(base, canonical(exponent - offset), number(offset)))
    return context.applying(atom, equation)


def _expand(context: Context, atom: Term) -> Theorem | None:
    """Split a root over factors of known sign, and write a high power as an exponential."""
    base, exponent = atom.args
    if whole_exponent(atom) is not None:
        return context.granted(power_of_positive(base, exponent))
    if root_degree(atom) is None:
        return _expand_whole(context, atom)
    if base.op is Op.POW and whole_exponent(base) is not None:
        return logic.symmetry(context.granted(power_of_power(*base.args, exponent)))
    coefficient, powers = factors(base)
    for factor, power in [*small_primes(coefficient), *powers]:
        part = canonical(context.sign(factor, strict=power < 0) * factor)
        if part not in (ZERO, base):
            if power > 0:
                law = power_of_product(part, canonical(base / part), exponent)
            else:
                law = _power_of_quotient(canonical(base * part), part, exponent)
            equation = context.granted(law)
            return context.applying(atom, equation)
    return None


def _expand_whole(context: Context, atom: Term) -> Theorem | None:
    """aᵐ⁺ⁿ = aᵐ aⁿ, a²ⁿ = aⁿ aⁿ and (ab)ⁿ = aⁿ bⁿ."""
    base, exponent = atom.args
    if base.op is Op.MUL or (base.op is Op.ADD and is_negated(base) and not context.find(base >= 0)):
        first = base.args[0] if base.op is Op.MUL else number(-1)
        equation = context.granted(whole_power_of_product(first, canonical(base / first), exponent))
        return context.applying(atom, equation)
    if exponent.op is Op.ADD:
        first = exponent.args[0]
    else:
        size = factors(exponent)[0]
        require(size.denominator == 1 and 1 < size <= 4)
        first = canonical(exponent / size)
    equation = context.granted(whole_power_of_sum(base, first, canonical(exponent - first)))
    return context.applying(atom, equation)


@law()
def _small_exponents(a: Term, p: Term) -> Theorem:
    statement = implies(equal(p, 0), equal(a**p, 1)) & implies(equal(p, 1), equal(a**p, a))
    return derive(statement, logic.congruence(a**p, a**0), logic.congruence(a**p, a**1))


@law()
def alternates(n: Term) -> Theorem:
    sign = number(-1) ** n
    known = [whole_power_of_product(number(-1), number(-1), n), _sign(ONE, n), power_of_positive(ONE, n)]
    statement = implies(whole(n), equal(sign, 1) | equal(sign, -1))
    return derive(statement, *known, ln_of_one(), exp_of_zero())


def _lemmas(_: Context, atom: Term) -> Iterator[Theorem]:
    base, exponent = atom.args
    n = whole_exponent(atom)
    if base == number(-1):
        yield alternates(exponent)
    else:
        yield _sign(base, exponent)
    if root_degree(atom):
        yield characterization(atom)
    elif n is not None:
        require(abs(n) <= _HIGHEST_DEGREE)
        yield logic.specialize(_parity(n), base)
    else:
        yield _small_exponents(base, exponent)


def _compare(_: Context, unknowns: Sequence[Term]) -> Iterator[Theorem]:
    for a, b in combinations([atom for atom in unknowns if atom.op is Op.POW][:8], 2):
        if a.args[1] == b.args[1]:
            yield power_increases(a.args[0], b.args[0], a.args[1])


def _sign_of_base(context: Context, goal: Term, depth: int) -> Theorem | None:
    """A power with a variable exponent is an exponential, or zero, once the sign of its base is settled."""
    for atom in nested_atoms(goal):
        if atom.op is Op.POW and atom.args[1].free and context.find(atom.args[0] >= 0):
            base = atom.args[0]
            if not context.find(equal(base, 0)):
                theorem = context.by_cases(goal, [base > 0, equal(base, 0)], depth)
                return context.remark(theorem, "Take the case {} apart.", equal(base, 0))
    return None


THEORY = Theory(
    tactics=[_sign_of_base],
    simplify={Op.POW: _simplify},
    expand={Op.POW: _expand},
    lemmas={Op.POW: _lemmas},
    comparisons=[_compare],
)
