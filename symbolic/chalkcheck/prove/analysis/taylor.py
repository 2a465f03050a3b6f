"""Taylor's formula with Peano's remainder, derived by l'Hôpital's rule."""

from dataclasses import dataclass
from math import factorial

from chalkcheck.kernel import limits, logic
from chalkcheck.kernel.algebra import identity
from chalkcheck.kernel.derivatives import Differentiation
from chalkcheck.kernel.functions import characterization
from chalkcheck.kernel.theorem import Theorem
from chalkcheck.prove.analysis.memory import derived, kept
from chalkcheck.prove.analysis.tending import Tending, with_value
from chalkcheck.prove.calculus.derivatives import smoothness
from chalkcheck.prove.calculus.nearness import way
from chalkcheck.prove.context import Context
from chalkcheck.prove.inference import both, given, parts, rewritten, sides
from chalkcheck.prove.laws import derive, law
from chalkcheck.prove.polynomials import canonical
from chalkcheck.terms import ZERO, Op, Term, add, bind, build, conjuncts, equal, implies, substitute, unequal


@dataclass(frozen=True)
class Taylor:
    formula: Theorem  # ∀y. g(y) = polynomial(y) + (y − a)ⁿ R(y)
    vanishing: Theorem  # R → 0 at a
    at_the_point: Theorem  # R(a) = 0


def _remainder(error: Term, power: Term) -> Term:
    return build(Op.IF, equal(power, 0), 0, error / power)


@law()
def _with_remainder(g: Term, polynomial: Term, power: Term) -> Theorem:
    rest = _remainder(g - polynomial, power)
    statement = implies(implies(equal(power, 0), equal(g, polynomial)), equal(g, polynomial + power * rest))
    return derive(statement, characterization(rest))


def _first_order(approach: Tending, d: Term, error: Term) -> Theorem:
    """(d(y) − d(a) − d′(a)(y − a))/(y − a) → 0."""
    context, a = approach.context, approach.point
    slope = build(Op.DERIVATIVE, d, a)
    smooth = both(context.prove(build(Op.DIFFERENTIABLE, d, a), 1), logic.rewrite(slope, []))
    quotient = logic.modus_ponens(limits.derivative_as_limit(d, a, slope), smooth)
    difference = approach.combined(approach.body_of(quotient) - slope, quotient)
    same = approach.granted(identity(error / (approach.x - a) ** 1, approach.body_of(difference)))
    return approach.same(same, difference)


def _next_order(approach: Tending, inside: Context, error: Term, n: int, before: Theorem) -> Theorem:
    """error/(y − a)ⁿ → 0, from the like for the derivative of the error."""
    y, a = approach.x, approach.point
    power = (y - a) ** n
    top, bottom = (parts(smoothness(inside, bind(y, each), y)) for each in (error, power))
    nonzero = rewritten(inside.prove(unequal(sides(bottom[1])[1], 0)), logic.symmetry(bottom[1]))
    ratio = logic.rewrite(sides(top[1])[0] / sides(bottom[1])[0], [top[1], bottom[1]])
    smaller = approach.combined(approach.body_of(before) / n, before)
    slopes = approach.same(
        logic.transitivity(ratio, inside.algebra(sides(ratio)[1], approach.body_of(smaller))), smaller
    )
    vanishing = [approach.by_continuity(each) for each in (error, power)]
    vanishing = [
        with_value(each, approach.context.prove(equal(each.conclusion.args[2], 0))) for each in vanishing
    ]
    smooth = approach.near(both(top[0], bottom[0], nonzero))
    return given(limits.lhopital(approach.statement(error / power, 0)), *vanishing, smooth, slopes)


def taylor(context: Context, g: Term, a: Term, order: int) -> Taylor:
    key = ("taylor", g, a, order)
    if g.free or a.free:
        return kept(context, key, lambda: _taylor(context, g, a, order))
    return kept(
        context, key, lambda: derived(context, key, 10 * order, lambda blank: _taylor(blank, g, a, order))
    )


def _taylor(context: Context, g: Term, a: Term, order: int) -> Taylor:
    approach = Tending(context, way(a), g)
    y = approach.x
    derivatives, smooth = [g(y)], [approach.on_its_side()]
    for _ in range(order - 1):
        found = Differentiation(derivatives[-1], y)
        derivatives.append(canonical(found.derivative))
        smooth += map(approach.holds, conjuncts(found.smooth))
    last = bind(y, derivatives[-1])
    values = [*(substitute(each, {y: a}) for each in derivatives), build(Op.DERIVATIVE, last, a)]

    def polynomial(n: int) -> Term:
        """Of degree n, for the derivative that is n short of the order."""
        first, *rest = values[order - n :]
        return add([first, *(c / factorial(i) * (y - a) ** i for i, c in enumerate(rest, 1))])

    inside = context.knowing(*smooth)
    limit = _first_order(approach, last, derivatives[-1] - polynomial(1))
    for n in range(2, order + 1):
        limit = _next_order(approach, inside, derivatives[order - n] - polynomial(n), n, limit)
    return _packaged(approach, g(y), polynomial(order), (y - a) ** order, limit)


def _packaged(approach: Tending, value: Term, polynomial: Term, power: Term, limit: Theorem) -> Taylor:
    """Give the remainder the value 0 at the point itself, so that the formula holds everywhere."""
    context, y, a = approach.context, approach.x, approach.point
    there = context.linearly(equal(y, a), logic.assume(equal(power, 0)))
    agree = logic.rewrite(equal(value, polynomial), [there])
    left, right = sides(agree)[1].args
    agree = logic.modus_ponens(logic.symmetry(agree), context.algebra(left, right))
    formula = logic.modus_ponens(
        _with_remainder(value, polynomial, power), logic.discharge(equal(power, 0), agree)
    )
    rest = _remainder(value - polynomial, power)
    zero, otherwise = parts(characterization(rest))
    apart = logic.modus_ponens(otherwise, context.linearly(~equal(power, ZERO), approach.on_its_side()))
    at_the_point = context.granted(logic.specialize(logic.generalize(y, zero), a))
    return Taylor(logic.generalize(y, formula), approach.same(apart, limit), at_the_point)
