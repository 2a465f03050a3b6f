"""The few limits that are proved from the definition. Each is derived once in a process."""

from collections.abc import Callable, Iterable
from functools import cache

from chalkcheck.kernel import logic
from chalkcheck.kernel.functions import characterization, exp_above_tangent, exp_of_sum
from chalkcheck.kernel.limits import tending, tends
from chalkcheck.kernel.theorem import Theorem
from chalkcheck.prove.calculus.nearness import POINT, by_radius, way
from chalkcheck.prove.inference import backwards, both, sides
from chalkcheck.prove.laws import derive
from chalkcheck.prove.scalars.exponentials import exp_of_zero
from chalkcheck.prove.scalars.logarithms import ln_increases, ln_of_exp
from chalkcheck.terms import INFINITE, INFINITY, Operand, Term, bind, exp, implies, ln, unbind

Formula = Callable[[Term], Term]
Facts = Callable[[Term, Term], Iterable[Theorem]]
_UP, _DOWN = way(INFINITY), way(-INFINITY)


def _limit(
    like: Term, f: Formula, value: Operand, radius: Formula, known: Facts = lambda x, c: ()
) -> Theorem:
    """f → value, since within `radius(c)` it is on the value's side of c, by `known(x, c)`."""
    x, _ = unbind(like.args[0])
    meaning = tending(tends(like, bind(x, f(x)), value))
    c, clauses = unbind(sides(meaning)[1].args[0])

    def clause(condition: Term, nearby: Term) -> Theorem:
        if condition.args[0] == INFINITY or condition.args[1] == -INFINITY:
            return logic.discharge(condition, derive(nearby, logic.assume(condition)))
        proof = by_radius(nearby, radius(c), lambda y: [logic.assume(condition), *known(y, c)])
        return logic.discharge(condition, proof)

    return backwards(meaning, logic.generalize(c, both(*(clause(*each.args) for each in clauses.args))))


def _beyond(c: Term) -> Term:
    return abs(c) + 1


@cache
def of_the_variable(like: Term) -> Theorem:
    """∀a. x → a as x → a."""
    point = like.args[1]
    radius = _beyond if point.sort == INFINITE else lambda c: abs(c - point)
    return logic.generalize(POINT, _limit(like, lambda x: x, point, radius))


@cache
def of_the_pole(side: int) -> Theorem:
    """∀a. |1/(x − a)| → ∞ as x → a."""
    proof = _limit(way(POINT, side), lambda x: abs(1 / (x - POINT)), INFINITY, lambda c: 1 / _beyond(c))
    return logic.generalize(POINT, proof)


@cache
def of_abs() -> Theorem:
    return _limit(_DOWN, abs, INFINITY, _beyond)


@cache
def of_the_reciprocal() -> Theorem:
    return _limit(_UP, lambda x: 1 / x, 0, lambda c: abs(1 / c))


@cache
def of_exp(point: Term) -> Theorem:
    """exp → ∞ at ∞, and exp → 0 at −∞."""
    if point == INFINITY:
        return _limit(_UP, exp, INFINITY, _beyond, lambda x, _: [exp_above_tangent(x)])

    def known(x: Term, _: Term) -> list[Theorem]:
        return [exp_above_tangent(x), exp_above_tangent(-x), exp_of_sum(x, -x), exp_of_zero()]

    return _limit(_DOWN, exp, 0, lambda c: abs(1 / c), known)


def _ln_exceeds(x: Term, c: Term) -> list[Theorem]:
    return [exp_above_tangent(c), ln_increases(exp(c), x), ln_of_exp(c)]


@cache
def of_ln() -> Theorem:
    return _limit(_UP, ln, INFINITY, exp, _ln_exceeds)


@cache
def of_ln_over_x() -> Theorem:
    """ln x / x → 0, as x = exp(ln x / 2)² is above (ln x)²/4."""

    def known(x: Term, c: Term) -> list[Theorem]:
        half, level = ln(x) / 2, abs(4 / c)
        halves = [characterization(ln(x)), exp_of_sum(half, half), exp_above_tangent(half)]
        square = derive(implies((x > 0) & (ln(x) > 0), 4 * x > ln(x) ** 2), *halves)
        large = (exp(level) > 0) & implies(x > exp(level), ln(x) > level)
        return [square, derive(large, *_ln_exceeds(x, level))]

    return _limit(_UP, lambda x: ln(x) / x, 0, lambda c: exp(abs(4 / c)), known)
