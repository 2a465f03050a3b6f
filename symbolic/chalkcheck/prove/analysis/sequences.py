"""Laws of convergence for sequences that are not random, derived from monotone convergence."""

from functools import cache

from chalkcheck.kernel import limits, logic
from chalkcheck.kernel.functions import characterization
from chalkcheck.kernel.integrals import converges
from chalkcheck.kernel.theorem import Theorem
from chalkcheck.prove.analysis.tending import Tending, blank, convergence, to_its_limit
from chalkcheck.prove.calculus.nearness import way
from chalkcheck.prove.inference import for_all, given, parts
from chalkcheck.prove.laws import derive
from chalkcheck.terms import INFINITY, INTEGER, REAL, Function, Op, Term, bind, build, variable

FOR_LARGE_N = way(INFINITY, 0, INTEGER)
_s, _g = (variable(name, Function(INTEGER, REAL)) for name in "sg")


def _supposing(large: Tending, condition: Term) -> tuple[Term, Theorem]:
    """The statement that the condition holds for large n, and the condition on that hypothesis."""
    nearby = build(Op.NEAR, bind(large.x, condition), INFINITY)
    return nearby, large.suppose(logic.assume(nearby))


def _increasing(large: Tending, body: Term, *reasons: Theorem) -> tuple[Term, Theorem, Theorem]:
    """Of a sequence that ends up rising: its limit; that it converges or tends to ∞; a bound below."""
    f = bind(large.x, body)
    limit = build(Op.LIMIT, f, INFINITY)
    either = given(limits.monotone_convergence(limit), large.near(derive(body <= f(large.x + 1), *reasons)))
    cases = []
    for case in either.conclusion.args:
        tending = to_its_limit(logic.assume(case)) if case.op is Op.CONVERGES else logic.assume(case)
        cases.append(logic.discharge(case, large.near(large.above(tending, limit - 1))))
    return limit, either, large.suppose(derive(cases[0].conclusion.args[1], either, *cases))


@cache
def _bounded_variation() -> Theorem:
    large = blank(FOR_LARGE_N, _s, _g)
    n = large.x
    step = abs(_s(n + 1) - _s(n))
    nearby, known = _supposing(large, (step <= _g(n) - _g(n + 1)) & (_g(n) >= 0))
    rising = [_increasing(large, sign * _s(n) - _g(n), known, characterization(step)) for sign in (1, -1)]
    finite = []
    for (limit, either, _), (other, _, floor) in zip(rising, rising[::-1], strict=True):
        unbounded = either.conclusion.args[1]
        clash = derive(converges(limit), large.above(logic.assume(unbounded), 1 - other), floor, known)
        finite.append(
            to_its_limit(derive(converges(limit), either, logic.discharge(unbounded, large.settled(clash))))
        )
    half = large.combined((large.body_of(finite[0]) - large.body_of(finite[1])) / 2, *finite)
    limit_of_s = large.same(large.context.algebra(_s(n), large.body_of(half)), half)
    return for_all([_s, _g], logic.discharge(nearby, parts(convergence(limit_of_s))[0]))


def bounded_variation(s: Term, g: Term) -> Theorem:
    """s converges if, for large n, |s(n+1) − s(n)| ≤ g(n) − g(n+1) and g(n) ≥ 0."""
    return logic.specialize(_bounded_variation(), s, g)


@cache
def _outgrowing(sign: int) -> Theorem:
    large = blank(FOR_LARGE_N, _s, _g)
    n = large.x
    nearby, known = _supposing(large, sign * (_s(n + 1) - _s(n)) >= _g(n + 1) - _g(n))
    growth = logic.assume(large.statement(_g(n), INFINITY))
    limit, _, floor = _increasing(large, sign * _s(n) - _g(n), known)

    def argue(c: Term, _: Theorem) -> Theorem:
        return derive(c < _s(n) if sign > 0 else _s(n) < c, floor, large.above(growth, sign * c + 1 - limit))

    theorem = large.by_definition(_s(n), INFINITY if sign > 0 else -INFINITY, argue, argue)
    return for_all([_s, _g], logic.discharge(nearby & growth.conclusion, theorem))


def outgrowing(s: Term, g: Term, sign: int) -> Theorem:
    """s → ±∞ if, for large n, ±(s(n+1) − s(n)) ≥ g(n+1) − g(n), and g → ∞."""
    return logic.specialize(_outgrowing(sign), s, g)
