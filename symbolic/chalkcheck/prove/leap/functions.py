"""Through monotone functions, and for an equation through any operator at all."""

from collections.abc import Callable, Iterator
from functools import partial

from chalkcheck.kernel import logic
from chalkcheck.kernel.functions import abbreviation, characterization, power_of_positive
from chalkcheck.kernel.theorem import Theorem
from chalkcheck.kernel.vectors import norm_axioms
from chalkcheck.prove.inference import parts, sides
from chalkcheck.prove.laws import derive, law
from chalkcheck.prove.leap.index import head
from chalkcheck.prove.leap.reduction import Reduction, by_laws, upward
from chalkcheck.prove.leap.site import Site
from chalkcheck.prove.polynomials import gap, is_comparison, is_inequality, is_strict
from chalkcheck.prove.scalars.exponentials import exp_increases
from chalkcheck.prove.scalars.logarithms import ln_increases, ln_of_one
from chalkcheck.prove.scalars.piecewise import PIECEWISE
from chalkcheck.prove.scalars.powers import power_increases
from chalkcheck.prove.shapes import shape
from chalkcheck.prove.theory import require
from chalkcheck.terms import ONE, Op, Term, all_of, build, equal, iff, implies, ln, multiply, rational


def congruence(site: Site, goal: Term) -> Iterator[Reduction]:
    """Equal arguments give equal values, and so neither is the greater."""
    left, right = goal.args
    if goal.op is Op.LE:
        require(head(left) == head(right) and left.args and left.op not in (Op.ADD, Op.MUL, Op.DIV))
        yield by_laws(site, goal, [equal(left, right)], telling=False)
        return
    require(goal.op is not Op.LT and head(left) == head(right))
    same = logic.extensionality if left.op is Op.LAMBDA else logic.congruence
    implication = same(left, right)
    yield Reduction((implication.conclusion.args[0],), lambda proof: logic.modus_ponens(implication, proof))


def _of_one(goal: Term) -> tuple[Term, Term]:
    """The first arguments of two values of one function, whose other arguments agree."""
    left, right = goal.args
    require(left.op is right.op and list(map(shape, left.args[1:])) == list(map(shape, right.args[1:])))
    return left.args[0], right.args[0]


def exponential(site: Site, goal: Term) -> Iterator[Reduction]:
    a, b = _of_one(goal)
    yield by_laws(site, goal, [goal.with_args(a, b)], lambda: [exp_increases(a, b)], exact=True)


def logarithm(site: Site, goal: Term) -> Iterator[Reduction]:
    a, b = _of_one(goal)
    yield by_laws(site, goal, [goal.with_args(a, b)], lambda: [ln_increases(a, b), site.prove(a > 0)])


@law()
def _logarithms_increase(a: Term, b: Term, base: Term) -> Theorem:
    low, high = (build(Op.LOG, each, base) for each in (a, b))
    known = [abbreviation(low), abbreviation(high), ln_increases(a, b), ln_increases(ONE, base), ln_of_one()]
    order = iff(a < b, low < high) & iff(b < a, high < low)
    return derive(implies(all_of([a > 0, b > 0, base > 1]), order), *known)


def logarithm_to_a_base(site: Site, goal: Term) -> Iterator[Reduction]:
    (a, b), base = _of_one(goal), goal.args[0].args[1]
    smaller = [goal.with_args(a, b)]
    yield by_laws(
        site, goal, smaller, lambda: [_logarithms_increase(a, b, base), site.prove(a > 0)], base > 1
    )


@law()
def _power_decreases(a: Term, b: Term, p: Term) -> Theorem:
    known = [power_of_positive(a, p), power_of_positive(b, p), ln_increases(a, b)]
    order = iff(a < b, b**p < a**p) & iff(b < a, a**p < b**p)
    return derive(implies(all_of([a > 0, b > 0, p < 0]), order), *known, exp_increases(p * ln(a), p * ln(b)))


def base(site: Site, goal: Term) -> Iterator[Reduction]:
    """aᵖ ≤ bᵖ. An author who bounds a square need not mean that its root is positive."""
    (a, b), p = _of_one(goal), goal.args[0].args[1]
    if site.seems(p < 0):
        yield by_laws(site, goal, [goal.with_args(b, a)], lambda: [_power_decreases(a, b, p)], p < 0, b > 0)
        return
    plain = (rational(p) or 1) % 2 or site.seems(b >= 0)
    smaller = [goal.with_args(a, b)]
    yield by_laws(site, goal, smaller, lambda: [power_increases(a, b, p)], p > 0, a >= 0, telling=bool(plain))


@law()
def _exponents(a: Term, p: Term, q: Term) -> Theorem:
    known = [power_of_positive(a, p), power_of_positive(a, q), ln_increases(a, ONE), ln_of_one()]
    cases = [implies((a >= 1) & (p <= q), a**p <= a**q), implies((a <= 1) & (q <= p), a**p <= a**q)]
    cases += [implies((a > 1) & (p < q), a**p < a**q), implies((a < 1) & (q < p), a**p < a**q)]
    return derive(implies(a > 0, all_of(cases)), *known, exp_increases(p * ln(a), q * ln(a)))


def exponent(site: Site, goal: Term) -> Iterator[Reduction]:
    """aᵖ ≤ aᵠ."""
    left, right = goal.args
    require(left.op is right.op and shape(left.args[0]) == shape(right.args[0]))
    (a, p), q = left.args, right.args[1]
    require(rational(p) is None or rational(q) is None)
    side = site.sign(a - 1, strict=goal.op is Op.LT)
    if side is not None:
        part = goal.with_args(p, q) if side.op in (Op.GE, Op.GT) else goal.with_args(q, p)
        yield by_laws(site, goal, [part], lambda: [_exponents(a, p, q)], side, a > 0)


def _by_cases(site: Site, goal: Term, parts: list[Term], *conditions: Term, exact: bool = False) -> Reduction:
    """The goal follows from the parts, and from what defines its piecewise functions."""
    piecewise = [each for each in goal.args if each.op in (*PIECEWISE, Op.FLOOR)]
    return by_laws(site, goal, parts, lambda: map(characterization, piecewise), *conditions, exact=exact)


def absolute_value(site: Site, goal: Term) -> Iterator[Reduction]:
    a, b = _of_one(goal)
    yield _by_cases(site, goal, [goal.with_args(a, b)], a >= 0)


def multiple_of_a_norm(site: Site, goal: Term) -> Iterator[Reduction]:
    """‖u‖ = c ‖v‖ if u = cv, where c is not negative."""
    require(goal.op is not Op.LT)
    for single, other in (goal.args, goal.args[::-1]):
        *factors, size = other.args if other.op is Op.MUL else (other,)
        if factors and single.op is size.op is Op.NORM and single.data == size.data:
            c, (v,) = multiply(factors), size.args
            laws = partial(_homogeneity, single, c, v)
            yield by_laws(site, goal, [equal(single.args[0], c * v)], laws, c >= 0, telling=goal.op is Op.EQ)


def _homogeneity(size: Term, c: Term, v: Term) -> list[Theorem]:
    law = parts(norm_axioms(v, v, c, size.name))[2]
    supposed = logic.rewrite(sides(law)[1], [logic.assume(equal(abs(c), c))])
    same = logic.congruence(size, sides(law)[0])
    return [same, law, characterization(abs(c)), logic.discharge(equal(abs(c), c), supposed)]


def floor(site: Site, goal: Term) -> Iterator[Reduction]:
    require(goal.op is Op.LE)
    yield _by_cases(site, goal, [goal.with_args(*_of_one(goal))])


def greater_or_lesser(site: Site, goal: Term) -> Iterator[Reduction]:
    """max(a, b) ≤ max(c, d) argument by argument, and max(a, b) ≤ c; likewise for min."""
    left, right = goal.args
    if left.op is right.op and len(left.args) == len(right.args):
        yield _by_cases(site, goal, list(map(goal.with_args, left.args, right.args)))
    elif left.op is Op.MAX:
        yield _by_cases(site, goal, [goal.with_args(each, right) for each in left.args], exact=True)
    elif right.op is Op.MIN:
        yield _by_cases(site, goal, [goal.with_args(left, each) for each in right.args], exact=True)


def cases(site: Site, goal: Term) -> Iterator[Reduction]:
    """Two definitions by the same cases, such as the terms of two sums with a condition on the index."""
    left, right = goal.args
    require(left.op is right.op and shape(test := left.args[0]) == shape(right.args[0]))
    pairs = zip((test, ~test), left.args[1:], right.args[1:], strict=True)
    yield _by_cases(site, goal, [implies(case, goal.with_args(a, b)) for case, a, b in pairs], exact=True)


def events(site: Site, goal: Term) -> Iterator[Reduction]:
    require(goal.op is Op.LE)
    yield _by_cases(site, goal, [implies(*_of_one(goal))], exact=True)


def thresholds(site: Site, goal: Term) -> Iterator[Reduction]:
    """x ≥ a implies x ≥ b if b ≤ a, and the two are equivalent if b = a."""
    first, second = map(upward, goal.args)
    require(is_comparison(first) and is_comparison(second))
    relation: Callable[[Term, Term], Term]
    if goal.op is Op.IFF:
        require(first.op is second.op)
        relation = equal
    else:
        require(is_inequality(first) and is_inequality(second))
        relation = Term.__lt__ if is_strict(second) and not is_strict(first) else Term.__le__
    (a, x), (b, y) = first.args, second.args
    if shape(x) == shape(y):
        yield by_laws(site, goal, [relation(b, a)])
    elif shape(a) == shape(b):
        yield by_laws(site, goal, [relation(x, y)])
    else:
        yield by_laws(site, goal, [relation(gap(first), gap(second))], telling=False)


def one_sign(site: Site, goal: Term) -> Iterator[Reduction]:
    """a ≠ b, if a < b or a > b."""
    require(is_comparison(goal))
    left, right = goal.args
    for part in (each for each in (right < left, left < right) if site.glance.at(each)):
        yield by_laws(site, goal, [part], telling=False)
