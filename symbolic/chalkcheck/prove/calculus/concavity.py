"""A concave gap that is not negative at both ends of an interval is not negative between them."""

from itertools import permutations

from chalkcheck.kernel import logic
from chalkcheck.kernel.theorem import Theorem
from chalkcheck.prove.calculus.forms import forms
from chalkcheck.prove.calculus.monotonicity import curves, is_transcendental, slope_decides
from chalkcheck.prove.calculus.segments import Curve, bounds, mean_value_on
from chalkcheck.prove.context import Context
from chalkcheck.prove.polynomials import gap, is_inequality, is_strict
from chalkcheck.prove.theory import attempt, require
from chalkcheck.terms import Term, equal, unequal


def _between_ends(
    context: Context, statement: Term, curve: Curve, low: Term, high: Term, depth: int
) -> Theorem:
    """The slope falls, so a curve that dipped below its ends could not come back up."""
    x = curve.x
    inner = context.assuming(low < x, x < high)
    slope = Curve.of(inner, curve.slope(x), x)
    ends = [context.prove(curve.f(end) >= 0, depth) for end in (low, high)]
    bend = slope.slope(x)
    inner.prove(bend < 0 if is_strict(statement) else bend <= 0, depth)

    def falling(left: Term, right: Term, before: Theorem, after: Theorem) -> Theorem:
        def use(inside: Context, _: Term, rise: Theorem) -> Theorem:
            curvature = rise.conclusion.args[1].args[0]
            concave = inside.prove(curvature < 0 if is_strict(statement) else curvature <= 0, depth)
            rises = [before, after, rise]
            located = [logic.assume(each) for each in (low < x, x < high, left < x, x < right)]
            return context.linearly(statement, *rises, *map(slope_decides, rises), *ends, *located, concave)

        around = inner.assuming(low < left, left < x, x < right, right < high)
        return mean_value_on(around, slope, left, right, statement, use)

    def from_left(_: Context, left: Term, before: Theorem) -> Theorem:
        known = inner.assuming(low < left, left < x)
        return mean_value_on(
            known, curve, x, high, statement, lambda _, right, after: falling(left, right, before, after)
        )

    proofs = [
        logic.discharge((low < x) & (x < high), mean_value_on(inner, curve, low, x, statement, from_left))
    ]
    for end in (low, high):
        at_end = context.assuming(equal(x, end))
        proofs.append(
            context.find(unequal(x, end)) or logic.discharge(equal(x, end), at_end.prove(statement, depth))
        )
    theorem = context.linearly(statement, *proofs, context.prove(low <= x), context.prove(x <= high))
    return context.remark(
        theorem, "As a function of {}, {} is concave: check it at {} and {}.", x, curve.term, low, high
    )


def concavity(context: Context, goal: Term, depth: int) -> Theorem | None:
    require(depth > 1 and is_inequality(goal) and not goal.random and is_transcendental(goal))
    for form in context.once(("forms", goal), lambda: forms(context, goal))[:2]:
        for curve in curves(context, gap(form.statement)):
            for low, high in permutations(bounds(context, curve.x)[:4], 2):
                if context.find(low <= curve.x) and context.find(curve.x <= high):
                    proof = attempt(_between_ends, context, form.statement, curve, low, high, depth - 1)
                    if proof is not None:
                        return form.conclude(proof)
    return None
