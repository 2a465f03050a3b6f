"""The monotonicity lemmas. To descend through one more operator, add its lemma here."""

from collections.abc import Iterator

from chalkcheck.prove.leap import (
    aggregates,
    arithmetic,
    averages,
    detours,
    extrema,
    functions,
    linear,
    outcomes,
    potentials,
    ranges,
    reindexing,
    rounds,
)
from chalkcheck.prove.leap.reduction import Lemma, Reduction, tried
from chalkcheck.prove.leap.site import Site
from chalkcheck.prove.polynomials import is_comparison
from chalkcheck.terms import RELATIONS, Op, Term

# The first of these that applies is the only way on.
CANCELLING: tuple[Lemma, ...] = (arithmetic.shared_terms, arithmetic.shared_factors)

# For an inequality with this operator outermost on a side.
MONOTONE: tuple[tuple[Op, Lemma], ...] = (
    (Op.EXP, functions.exponential),
    (Op.LN, functions.logarithm),
    (Op.LOG, functions.logarithm_to_a_base),
    (Op.POW, functions.base),
    (Op.POW, functions.exponent),
    (Op.ABS, functions.absolute_value),
    (Op.ABS, extrema.distance_of_extrema),
    (Op.FLOOR, functions.floor),
    (Op.MAX, functions.greater_or_lesser),
    (Op.MIN, functions.greater_or_lesser),
    (Op.INDICATOR, functions.events),
    (Op.PRODUCT, ranges.factors),
    (Op.EXP, aggregates.product_and_exponential),
    (Op.MAXIMUM, ranges.extremes),
    (Op.MINIMUM, ranges.extremes),
)

# The same, but for equations too: in these the variable has a range, which plain congruence would forget.
RANGED: tuple[tuple[Op, Lemma], ...] = (
    (Op.IF, functions.cases),
    (Op.EXP, extrema.beneath_an_exponential),
    (Op.NORM, functions.multiple_of_a_norm),
    (Op.PRODUCT, ranges.equal_terms),
    (Op.MAXIMUM, ranges.equal_terms),
    (Op.MINIMUM, ranges.equal_terms),
    (Op.SUPREMUM, ranges.suprema),
    (Op.INFIMUM, ranges.suprema),
)

# For any comparison of numbers.
LINEAR: tuple[Lemma, ...] = (
    aggregates.dual_norms,
    extrema.one_member,
    extrema.from_both_sides,
    extrema.members_at_hand,
    arithmetic.term_by_term,
    linear.finite_sums,
    reindexing.to_one_range,
    linear.series,
    linear.integrands,
    linear.sum_of_integrals,
    linear.sign_of_a_mean,
    linear.pointwise,
    arithmetic.factor_by_factor,
)

# Not to smaller goals, but to other forms of one.
DETOURS: tuple[Lemma, ...] = (
    aggregates.logarithm_of_a_sum,
    aggregates.weights,
    aggregates.from_each_side,
    averages.by_a_tangent,
    averages.norm_of_a_mean,
    averages.gathering,
    averages.spreading,
    averages.beneath_the_mean,
    averages.by_a_trace,
    outcomes.at_one_outcome,
    outcomes.event_as_a_product,
    detours.conditioning,
    detours.wider_event,
    detours.waypoint,
    detours.tower,
    detours.forecast,
    detours.reversal,
    detours.abstraction,
    detours.vanishing_factor,
    detours.linearity,
)

# Ways to put several facts together. Where one fits, it is nearly always what is meant.
COMBINING: tuple[Lemma, ...] = (
    rounds.over_the_rounds,
    potentials.by_parts,
    aggregates.majorant,
    detours.two_events,
    detours.many_events,
    detours.total_expectation,
)


def combinations(site: Site, goal: Term) -> list[Reduction]:
    return [each for lemma in COMBINING for each in _by(lemma, site, goal)] if is_comparison(goal) else []


def other_forms(site: Site, goal: Term) -> list[Reduction]:
    return [each for lemma in DETOURS for each in _by(lemma, site, goal)] if is_comparison(goal) else []


def _by(lemma: Lemma, site: Site, goal: Term) -> list[Reduction]:
    return tried(lemma(site, goal))


def descents(site: Site, goal: Term) -> Iterator[Reduction]:
    """The ways from a goal to relations between its parts, the likeliest first."""
    if goal.op is Op.NE:
        yield from _by(functions.one_sign, site, goal)
        return
    if goal.op in (Op.IFF, Op.IMPLIES):
        yield from _by(functions.thresholds, site, goal)
    if is_comparison(goal):
        if cancelled := next(filter(None, (_by(lemma, site, goal) for lemma in CANCELLING)), None):
            yield from cancelled
            return
        table = RANGED if goal.op is Op.EQ else MONOTONE + RANGED
        own = dict.fromkeys(lemma for op, lemma in table if any(side.op is op for side in goal.args))
        found = [each for lemma in (*own, *LINEAR) for each in _by(lemma, site, goal)]
        yield from found
        if found and goal.args[0].op not in (Op.ABS, Op.POW, Op.INTEGRAL, Op.SUPREMUM, Op.INFIMUM):
            return
    if goal.op is Op.EQ and not is_comparison(goal) and (found := _by(ranges.equal_terms, site, goal)):
        yield from found
    elif goal.op in RELATIONS or goal.op is Op.IFF:
        yield from _by(functions.congruence, site, goal)
