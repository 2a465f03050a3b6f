"""The axioms of probability hold on random finite spaces, and fail there without any kind of condition.

On a finite space all is integrable and bounded, so those conditions are tested in `conditions` alone.
"""

from fractions import Fraction
from functools import cache
from itertools import product
from math import prod
from random import Random

import pytest

from chalkcheck.kernel import evaluation, logic, measurability, probability
from chalkcheck.kernel.theorem import RULES
from chalkcheck.refute.estimates import evaluate
from chalkcheck.terms import (
    BASE_LAW,
    TRIVIAL,
    Op,
    bind,
    build,
    expectation,
    indicator,
    number,
    summation,
    surely,
)
from kernel.clauses import clauses
from kernel.finite_spaces import Space
from kernel.symbols import F, G, H, Q, W, X, Y, Z, c, generated, history, independent, k

SEEDS = range(120)
OUTCOMES = list(product((0, 1), repeat=3))


class Draw:
    """Three coins, independent or not, and variables that each look at some of them."""

    def __init__(self, seed, least_weight=0):
        self.random = random = Random(seed)
        odds = [(random.randint(1, 3), random.randint(1, 3)) for _ in range(3)]
        masses = [prod(pair[side] for pair, side in zip(odds, outcome, strict=True)) for outcome in OUTCOMES]
        if random.random() < 0.5:
            masses = [1, *(random.randint(least_weight, 2) for _ in OUTCOMES[1:])]
        self.weights = [Fraction(mass, sum(masses)) for mass in masses]
        self.columns = {X: self.column(-2), Y: self.column(-2), W: self.column(0)}
        self.labels = {each: self.column(0) for each in (F, G, H)}
        self.terms, self.constant = [self.column(0) for _ in range(4)], Fraction(random.randint(0, 8), 2)

    def column(self, least):
        seen = [coin for coin in range(3) if self.random.random() < 0.45]
        value = cache(lambda _: Fraction(self.random.randint(least, 2)))
        return [value(tuple(outcome[coin] for coin in seen)) for outcome in OUTCOMES]

    def space(self):
        bare, density = Space(self.weights, {}), [1 + each for each in self.columns[W]]
        tilted = [weight * each for weight, each in zip(self.weights, density, strict=True)]
        values = {
            name: bare.constant(bare.generated(bare.level_sets(each))) for name, each in self.labels.items()
        }
        values[Z] = [lambda t, i=i: self.terms[min(max(int(t), 0), 3)][i] for i in range(len(OUTCOMES))]
        values[c], values[Q] = (
            bare.constant(self.constant),
            bare.constant([each / sum(tilted) for each in tilted]),
        )
        return Space(self.weights, values | self.columns, [*self.columns.values(), density])

    def pick(self, *options):
        return self.random.choice(options)

    def plain(self):
        return self.pick(X, Y, W, W, X * Y, abs(X), X + Y, indicator(X > Y), c)

    def number(self):
        return self.pick(self.plain(), self.plain(), expectation(self.plain(), self.algebra()))

    def algebra(self):
        return self.pick(TRIVIAL, F, G, H, generated(X), generated(Y, G), history(1, 2))

    def law(self):
        return self.pick(BASE_LAW, Q, build(Op.TILT, 1 + W))

    def moment(self):
        values = [self.number() for _ in range(self.pick(1, 2))]
        return build(Op.VARIANCE if len(values) == 1 else Op.COVARIANCE, *values, self.law(), self.algebra())

    def compound(self):
        x, y = self.plain(), self.plain()
        return self.pick(
            x + y, x * y, build(Op.IF, x > 0, y, c), build(Op.MAX, x, y), summation(k, 1, 2, Z(k))
        )


INSTANCES = {
    probability.constancy: lambda d: (d.pick(c, expectation(X)), d.algebra()),
    probability.additivity: lambda d: (d.number(), d.number(), d.algebra()),
    probability.pull_out: lambda d: (d.number(), d.number(), d.algebra()),
    probability.positivity: lambda d: (d.number(), d.algebra()),
    probability.tower: lambda d: (d.number(), d.algebra(), d.algebra()),
    probability.domination: lambda d: (d.number(), c, d.number()),
    probability.independence: lambda d: (d.number(), d.algebra()),
    probability.independent_product: lambda d: (d.number(), d.number()),
    probability.monotone_convergence: lambda d: (
        bind(k, d.pick(Z(k), W * indicator(k >= 2), build(Op.MIN, W + Z(1), abs(k)))),
        number(d.pick(0, 1)),
        d.pick(W, W + Z(1), build(Op.MAX, Z(1), Z(2), Z(3)), X),
        d.pick(c, expectation(W), build(Op.MAX, *(expectation(Z(t)) for t in range(4)))),
    ),
    probability.second_moment: lambda d: (d.moment(),),
    probability.bayes: lambda d: (d.number(), d.pick(W, W, X, abs(X)), d.algebra()),
    probability.density: lambda d: (Q,),
    measurability.inclusion: lambda d: (d.algebra(), d.algebra(), d.algebra()),
    measurability.generation: lambda d: (
        d.pick(generated(d.number()), generated(d.number(), d.algebra()), history(1, d.pick(0, 1, 2))),
        d.algebra(),
    ),
    measurability.measurability: lambda d: (
        d.pick(d.compound(), d.moment(), d.plain() > d.plain(), expectation(X, d.algebra())),
        d.algebra(),
    ),
    measurability.boundedness: lambda d: (d.number(),),
    measurability.bounded_image: lambda d: (d.compound(),),
    measurability.grouping: lambda d: (
        independent(*d.pick((F, G), (F, G, H))),
        d.pick([0], [1]),
        d.algebra(),
        d.algebra(),
    ),
    logic.actuality: lambda d: (surely(d.number() <= X),),
    logic.congruence: lambda d: (
        expectation(X, d.algebra()),
        expectation(d.pick(abs(X), X * W), d.algebra()),
    ),
}

# Their conclusions are about integrability or boundedness.
TRUE_OF_EVERY_FINITE_SPACE = {
    probability.domination,
    probability.independent_product,
    measurability.bounded_image,
}


def kind_of(condition):
    """An inequality that is not random needs no "almost surely"."""
    return Op.SURELY if condition.op in (Op.LE, Op.GE) else condition.op


@cache
def trials(axiom):
    """For each instance, clause and outcome: the kinds of its conditions, those that fail, and its truth."""
    results = []
    for seed in SEEDS:
        draw = Draw(seed)
        space = draw.space()
        for conditions, conclusion in clauses(axiom(*INSTANCES[axiom](draw)).conclusion):
            for outcome in space.possible:
                failing = {kind_of(each) for each in conditions if not space[each][outcome]}
                kinds = set(map(kind_of, conditions))
                results.append((seed, kinds, failing, space[conclusion][outcome]))
    return results


def test_every_axiom_of_probability_is_tried():
    theories = (probability.__name__, measurability.__name__)
    of_arrays = {probability.linear_map}  # test_vectors.py samples it
    assert {rule for rule in RULES.values() if rule.__module__ in theories} <= {*INSTANCES, *of_arrays}


@pytest.mark.parametrize("axiom", INSTANCES)
def test_an_axiom_holds_almost_surely(axiom):
    assert {seed for seed, _, failing, true in trials(axiom) if not failing and not true} == set()


@pytest.mark.parametrize("axiom", INSTANCES)
def test_the_conditions_of_each_clause_are_often_met(axiom):
    for clause in {frozenset(kinds) for _, kinds, _, _ in trials(axiom)}:
        assert (
            len({seed for seed, kinds, failing, _ in trials(axiom) if kinds == clause and not failing}) >= 3
        )


@pytest.mark.parametrize("axiom", [each for each in INSTANCES if each not in TRUE_OF_EVERY_FINITE_SPACE])
def test_each_kind_of_condition_is_needed(axiom):
    kinds = {kind for _, kinds, _, _ in trials(axiom) for kind in kinds} - {Op.INTEGRABLE, Op.BOUNDED}
    alone = {
        kind for _, _, failing, true in trials(axiom) if len(failing) == 1 and not true for kind in failing
    }
    assert alone == kinds


@pytest.mark.parametrize("seed", range(40))
def test_the_two_evaluators_agree(seed):
    draw = Draw(seed, least_weight=1)
    space = draw.space()
    values = {name: evaluation.Random(tuple(each)) for name, each in draw.columns.items()}
    values |= {name: evaluation.Partition(tuple(each)) for name, each in draw.labels.items()}
    values[Z] = evaluation.Listed(0, tuple(evaluation.Random(tuple(each)) for each in draw.terms))
    values[c], values[Q] = draw.constant, evaluation.Density(tuple(1 + each for each in draw.columns[W]))
    facts = [independent(draw.algebra(), draw.algebra(), draw.algebra()), independent(F, G)]
    facts += [build(Op.MEASURABLE, draw.number(), draw.algebra()), surely(draw.number() <= X)]
    for term in (draw.number(), draw.moment(), draw.compound(), *map(indicator, facts)):
        found = [evaluate(term, values, weights=draw.weights, outcome=i) for i in space.possible]
        assert found == space[term]
