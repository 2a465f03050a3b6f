"""Means of curved functions of a bounded variable: below the chord, or by differentiating under the mean."""

from chalkcheck.kernel.theorem import Theorem
from chalkcheck.prove.calculus.forms import forms
from chalkcheck.prove.calculus.monotonicity import follow
from chalkcheck.prove.calculus.segments import Curve
from chalkcheck.prove.context import Context, first
from chalkcheck.prove.polynomials import (
    affine,
    atoms,
    factors,
    gap,
    is_inequality,
    is_transparent,
    nested_atoms,
)
from chalkcheck.prove.probability.comparison import signed
from chalkcheck.prove.probability.knowledge import is_mean, ranges_of, sources, sure
from chalkcheck.prove.probability.measurability import is_measurable
from chalkcheck.prove.tactics.bounding import eliminate
from chalkcheck.prove.theory import Stuck, attempt, require
from chalkcheck.terms import REAL, ZERO, Op, Term, expectation, in_order, substitute


def _past_the_chord(context: Context, goal: Term, mean: Term, depth: int) -> Theorem:
    body, _, given = mean.args
    unknown = [each for each in sources(body) if not is_measurable(context, each, given)]
    line = affine(gap(goal), mean)
    if len(unknown) != 1 or line is None or is_transparent(body) or body.op is Op.INDICATOR:
        raise Stuck
    (x,), side, inside = unknown, -context.sign(line[0]), sure(context)
    spans = [(low.value, high.value) for low, high in ranges_of(inside, x)]
    require(side and spans and body != x and all(is_measurable(inside, end, given) for end in spans[0]))
    a, b = spans[0]
    inside.prove(a < b)
    at_a, at_b = (substitute(body, {x: end}, pointwise=True) for end in (a, b))
    excess = side * (((b - x) * at_a + (x - a) * at_b) / (b - a) - body)
    bound = signed(inside, expectation(excess, given), inside.prove(excess >= 0, depth))
    bound = context.remark(inside.expanding.restate(bound), "Compare {} with its chord.", body)
    return eliminate(context, goal, mean, bound, depth)


def by_chord(context: Context, goal: Term, depth: int) -> Theorem | None:
    """On [a, b] a convex function lies below its chord, whose mean needs only that of the variable."""
    require(is_inequality(goal) and depth > 2)
    means = [atom for atom in atoms(goal) if is_mean(atom)]
    return first(attempt(_past_the_chord, context, goal, mean, depth - 1) for mean in means[:2])


def _rates(term: Term) -> list[Term]:
    """The variables s of the means 𝔼[w exp(sX)] that a term divides by or takes the logarithm of."""
    inner = [atom.args[0] for atom in atoms(term) if atom.op is Op.LN]
    inner += [base for base, n in factors(term)[1] if n < 0]
    exponentials = [
        atom
        for mean in inner
        if is_mean(mean) and not mean.random
        for atom in atoms(mean.args[0])
        if atom.op is Op.EXP
    ]
    scales = {base for atom in exponentials for base, _ in factors(atom.args[0])[1]}
    return in_order(
        each for each in scales if each.op is Op.VARIABLE and each.sort == REAL and not each.random
    )


def by_cumulants(context: Context, goal: Term, depth: int) -> Theorem | None:
    """Follow ln 𝔼[exp(sX)] from s = 0. Its derivatives are the mean and the variance under a tilted law."""
    require(is_inequality(goal) and depth > 1 and not goal.random)
    require(
        any(
            is_mean(atom) and any(each.op is Op.EXP for each in atoms(atom.args[0]))
            for atom in nested_atoms(goal)
        )
    )
    for form in context.once(("forms", goal), lambda: forms(context, goal)):
        excess = context.normal(gap(form.statement))
        for rate in _rates(excess)[:1]:
            curve = Curve.of(context, gap(form.statement), rate)
            proof = attempt(follow, context, form.statement, curve, ZERO, depth - 1)
            return proof and form.conclude(proof)
    return None
