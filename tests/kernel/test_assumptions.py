"""What a sequent's assumptions give to a proof, and what worlds they admit to a refutation."""

import math
import operator
from itertools import product
from math import inf, isfinite, isnan, nan
from random import Random

import pytest

from chalkcheck.kernel import logic
from chalkcheck.kernel.arithmetic import Solver, arithmetic
from chalkcheck.kernel.assertions import conclusion_of, hypotheses_of
from chalkcheck.kernel.definedness import defined
from chalkcheck.kernel.evaluation import World, admits
from chalkcheck.kernel.infinities import finiteness
from chalkcheck.kernel.sequent import Lemma, Sequent
from chalkcheck.kernel.theorem import Refusal
from chalkcheck.terms import (
    BASE_LAW,
    INFINITE,
    INFINITY,
    RELATIONS,
    TRIVIAL,
    TRUE,
    Op,
    SortError,
    all_of,
    bind,
    build,
    equal,
    exists,
    exp,
    expectation,
    forall,
    iff,
    implies,
    indicator,
    integral,
    ln,
    number,
    probability,
    sqrt,
    summation,
    surely,
    unequal,
    variable,
)
from kernel.symbols import (
    G,
    X,
    Y,
    Z,
    a,
    converges,
    generated,
    integrable,
    k,
    limit,
    measurable,
    n,
    supremum,
    x,
    y,
)

SERIES, LIMIT = summation(k, 1, INFINITY, a(k)), limit(a(k), INFINITY, of=k)
AREA, OTHER_SERIES = integral(x, 0, INFINITY, x * y), summation(k, 1, INFINITY, a(k) ** 2)
GREATEST, LEAST = supremum(k >= 1, a(k), of=k), build(Op.INFIMUM, bind(k, k >= 1), bind(k, a(k)))


def gives(assumption, goal):
    """Whether the goal follows by logic and linear arithmetic."""
    hypotheses = hypotheses_of(Sequent((assumption,), TRUE))
    try:
        arithmetic(goal, [logic.assume(each) for each in hypotheses], Solver(), "linear", 100_000)
    except Refusal:
        return False
    return True


MEAN, OTHER_MEAN, SPREAD = expectation(X), expectation(Y), build(Op.VARIANCE, X, BASE_LAW, TRIVIAL)
SIGNED = (SERIES, AREA, LIMIT, MEAN, expectation(X, G), build(Op.COVARIANCE, X, Y, BASE_LAW, TRIVIAL))
EXTREMA = (GREATEST, LEAST)


@pytest.mark.parametrize(
    ("assumption", "term"),
    [
        *((term > 1, term) for term in (*SIGNED, *EXTREMA, SPREAD)),
        *((term <= 1, term) for term in (*SIGNED, *EXTREMA)),
        *((term < INFINITY, term) for term in (*SIGNED, *EXTREMA)),
        *((unequal(term, 0), term) for term in (SERIES, MEAN, SPREAD)),
        (SERIES <= INFINITY, SERIES),
        (SERIES > -INFINITY, SERIES),
        (equal(SERIES, OTHER_SERIES), SERIES),
        (equal(MEAN, OTHER_MEAN), MEAN),
        (SERIES <= OTHER_SERIES, SERIES),
        (~(SERIES <= 1), SERIES),
        (implies(SERIES > 1, y > 0), SERIES),
        (implies(SERIES < INFINITY, y > 0), SERIES),
        (iff(SPREAD > 1, y > 0), SPREAD),
        (equal(SPREAD, INFINITY) | (y > 0), SPREAD),
        (2 * SPREAD + 1 > 0, SPREAD),
        (y * SPREAD <= 1, SPREAD),
        (1 / SPREAD <= 1, SPREAD),
        (equal(build(Op.MIN, SPREAD, 1), 1), SPREAD),
        (equal(exp(-SPREAD), y), SPREAD),
        (equal(probability(X < SPREAD), 1), SPREAD),
        (integrable(X - MEAN), MEAN),
        (build(Op.MAXIMUM, 1, n, bind(k, a(k))) <= 1, build(Op.MAXIMUM, 1, n, bind(k, a(k)))),
    ],
)
def test_an_assumption_that_an_infinity_meets_gives_no_finiteness(assumption, term):
    assert not gives(assumption, finiteness(term))


@pytest.mark.parametrize(
    ("assumption", "term"),
    [
        *((equal(term, y), term) for term in (SERIES, AREA, LIMIT, MEAN, *EXTREMA, SPREAD)),
        *(((term > 0) & (term < INFINITY), term) for term in (SERIES, AREA, LIMIT, MEAN, *EXTREMA)),
        *((abs(term) <= 1, term) for term in (SERIES, MEAN, *EXTREMA)),
        (SPREAD < INFINITY, SPREAD),
        (~(SPREAD > 1), SPREAD),
        (sqrt(SPREAD) / 2 + MEAN**2 <= 1, SPREAD),
        ((y > 0) & (y * SPREAD <= 1), SPREAD),
        (surely(X >= 0) & (MEAN <= 1), MEAN),
        (exists(k, k >= 1) & (LEAST >= 0), LEAST),
    ],
)
def test_other_assumptions_give_it(assumption, term):
    assert gives(assumption, finiteness(term))


def extended(term, values):
    """Python's floats are the extended reals. NaN is no value, and 0·∞ is 0."""
    if term in values:
        return values[term]
    parts = [extended(arg, values) for arg in term.args]
    if any(map(isnan, parts)):
        return nan
    try:
        return float(term.value) if term.op is Op.NUMBER else FLOAT_OPERATIONS[term.op](*parts)
    except (ArithmeticError, ValueError):
        return nan


FLOAT_OPERATIONS = {
    **{op: getattr(operator, op) for op in (*RELATIONS, Op.ADD, Op.NEG, Op.ABS)},
    Op.MAX: max,
    Op.MIN: min,
    Op.EXP: math.exp,
    Op.LN: math.log,
    Op.POW: math.pow,
    Op.NOT: operator.not_,
    Op.INFINITY: lambda: inf,
    Op.MUL: lambda left, right: left * right if left and right else 0,
    Op.DIV: operator.truediv,
    Op.IMPLIES: operator.le,
    Op.IFF: operator.eq,
    Op.AND: lambda *truths: all(truths),
    Op.OR: lambda *truths: any(truths),
    Op.INDICATOR: float,
}


def random_assumption(chance, sides):
    def number_of(depth):
        if not depth:
            return chance.choice([*sides, *sides, y, number(2)])
        left, right = number_of(depth - 1), number_of(chance.randrange(depth))
        shapes = [left + right, left - right, left * right, left / right, abs(left), left**2, left**3]
        shapes += [exp(left), ln(left), build(Op.MAX, left, right), build(Op.MIN, left, right)]
        return chance.choice([*shapes, left**-1, indicator(left < right)])

    def relation():
        right = chance.choice([number_of(0), number_of(1), INFINITY, -INFINITY])
        pair = chance.sample([number_of(chance.randrange(3)), right], 2)
        return build(chance.choice(sorted(RELATIONS)), *pair)

    first, second = relation(), relation()
    return chance.choice([first, first, ~first, first | second, implies(first, second), iff(first, second)])


def test_what_an_assumption_gives_is_true_whichever_terms_are_infinite():
    """The hypotheses must hold in the kernel's reading, where an infinite term is some number or other."""
    chance, infinite_cases = Random(0), 0
    for _ in range(500):
        assumption = random_assumption(chance, (MEAN, OTHER_MEAN))
        hypotheses = all_of(hypotheses_of(Sequent((assumption,), TRUE)))
        for means in product((-inf, -1, 3, inf), repeat=2):
            meant = {y: chance.choice([-2, 0, 1]), **dict(zip((MEAN, OTHER_MEAN), means, strict=True))}
            if extended(assumption, meant) is not True:
                continue
            real = dict(meant)
            for each, mean in zip((X, Y), means, strict=True):
                real[expectation(each)] = mean if isfinite(mean) else chance.choice([-2, 0, 1])
                real[integrable(each)] = isfinite(mean)
                real[integrable(build(Op.MIN, each, 0))] = mean > -inf
                real[integrable(build(Op.MAX, each, 0))] = mean < inf
                real[surely(each >= 0)], real[surely(each <= 0)] = mean > 0, mean < 0
            assert total(hypotheses, real), (assumption, meant)
            infinite_cases += not all(map(isfinite, means))
    assert infinite_cases > 1000


def total(term, values):
    """The value where each operator has one outside its domain too."""
    if term in values:
        return values[term]
    value = extended(term, {arg: total(arg, values) for arg in term.args})
    return 0.0 if isnan(value) else value


def test_a_citation_gives_finiteness_only_if_it_is_to_be_proved():
    def follows(sequent):
        return arithmetic(finiteness(SPREAD), [logic.cite(sequent)], Solver(), "linear", 100_000)

    assert follows(Lemma((), SPREAD > 0))
    with pytest.raises(Refusal):
        follows(Sequent((), SPREAD > 0))


def test_an_assumption_keeps_its_divisors_from_zero_though_it_may_be_infinite():
    assert gives(SPREAD / y > 1 / x, unequal(x, 0) & unequal(y, 0))


@pytest.mark.parametrize("assumption", [SERIES <= 1, SERIES < INFINITY, unequal(SERIES, 0), LIMIT < INFINITY])
def test_what_is_often_meant_to_give_convergence_admits_no_divergent_world(assumption):
    assert not admits([assumption], World({a: bind(k, -k)}), extended=True)


@pytest.mark.parametrize("assumption", [equal(SERIES, -INFINITY), LIMIT < 0, OTHER_SERIES > 1])
def test_other_assumptions_admit_one(assumption):
    assert admits([assumption], World({a: bind(k, -k)}), extended=True)


def test_an_event_that_is_given_a_probability_need_not_converge():
    series = summation(k, 1, INFINITY, Z(k))
    assumption = 2 * probability(series < INFINITY) >= 1
    assert not gives(assumption, surely(converges(series)))
    assert gives(assumption & surely(converges(series)), assumption)
    assert surely(converges(series)) in logic.cite(Sequent((assumption,), x > 0)).hypotheses


def test_an_assumption_beyond_the_kernel_gives_nothing_and_bars_a_citation():
    sequent = Sequent((integral(x, 0, 1, X * x) > 0, y > 1), y > 0)
    assert hypotheses_of(sequent) == [y > 1]
    with pytest.raises(Refusal):
        logic.cite(sequent)


def test_only_the_case_that_holds_need_be_defined():
    assert gives(1 / x > 1, unequal(x, 0))
    assert not gives((1 / x > 1) | equal(x, 0), unequal(x, 0))
    assert gives((1 / x > 1) | equal(x, 0), x < 1)
    assert not gives(exists(k, 1 / a(k) > 1), forall(k, unequal(a(k), 0)))
    assert gives(forall(k, 1 / a(k) > 1), forall(k, unequal(a(k), 0)))


def test_a_finite_mean_is_a_claim_and_no_proviso():
    assert conclusion_of(Sequent((), expectation(X) < INFINITY)) == integrable(X)


def test_each_generator_must_be_defined():
    statement = measurable(X, generated(bind(k, 1 / Z(k)), G))
    assert defined(statement) == build(Op.SURELY, forall(k, build(Op.IMPLIES, TRUE, unequal(Z(k), 0))))


def test_a_proof_cites_only_the_premises_that_were_offered():
    sequent = Sequent((), number(0) > 1)
    assert logic.establishes(logic.cite(sequent), sequent, [sequent])
    assert not logic.establishes(logic.cite(sequent), sequent, [Sequent((), x > 0)])


def test_no_eachis_infinite():
    with pytest.raises(SortError):
        variable("x", INFINITE)
