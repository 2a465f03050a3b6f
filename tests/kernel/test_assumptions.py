"""What a sequent's assumptions give to a proof, and what worlds they admit to a refutation."""

import pytest

from chalkcheck.kernel import logic
from chalkcheck.kernel.arithmetic import Solver, arithmetic
from chalkcheck.kernel.definedness import conclusion_of, defined, hypotheses_of
from chalkcheck.kernel.evaluation import World, admits
from chalkcheck.kernel.sequent import Sequent
from chalkcheck.kernel.theorem import Refusal
from chalkcheck.terms import (
    INFINITE,
    INFINITY,
    TRUE,
    Op,
    SortError,
    bind,
    build,
    equal,
    exists,
    expectation,
    forall,
    implies,
    integral,
    number,
    probability,
    summation,
    surely,
    unequal,
    variable,
)
from kernel.symbols import G, X, Z, a, converges, generated, integrable, k, limit, measurable, supremum, x, y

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


@pytest.mark.parametrize(
    ("assumption", "term"),
    [
        *((term > 1, term) for term in (SERIES, AREA, LIMIT, GREATEST)),
        *((term <= 1, term) for term in (LIMIT, LEAST)),
        (unequal(SERIES, 0), SERIES),
        (SERIES <= INFINITY, SERIES),
        (SERIES > -INFINITY, SERIES),
        (LEAST < INFINITY, LEAST),
        (equal(SERIES, OTHER_SERIES), SERIES),
        (SERIES <= OTHER_SERIES, SERIES),
        (~(SERIES <= 1), SERIES),
        (implies(SERIES > 1, y > 0), SERIES),
        (implies(SERIES < INFINITY, y > 0), SERIES),
    ],
)
def test_an_assumption_that_an_infinity_meets_gives_no_convergence(assumption, term):
    assert not gives(assumption, converges(term))
    assert gives(assumption & converges(term), converges(term))


@pytest.mark.parametrize(
    ("assumption", "term"),
    [
        *((equal(term, y), term) for term in (SERIES, AREA, LIMIT, GREATEST, LEAST)),
        *((term < INFINITY, term) for term in (SERIES, AREA, LIMIT, GREATEST)),
        (SERIES <= 1, SERIES),
        (LEAST >= 0, LEAST),
        (SERIES < OTHER_SERIES, SERIES),
        ((LIMIT > 0) & (LIMIT < INFINITY), LIMIT),
    ],
)
def test_other_assumptions_give_it(assumption, term):
    assert gives(assumption, converges(term))


@pytest.mark.parametrize("assumption", [SERIES <= 1, SERIES < INFINITY, unequal(SERIES, 0), LIMIT < INFINITY])
def test_what_gives_convergence_by_custom_admits_no_divergent_world(assumption):
    assert not admits([assumption], World({a: bind(k, -k)}), extended=True)


@pytest.mark.parametrize("assumption", [equal(SERIES, -INFINITY), LIMIT < 0, OTHER_SERIES > 1])
def test_other_assumptions_admit_one(assumption):
    assert admits([assumption], World({a: bind(k, -k)}), extended=True)


def test_an_event_that_is_given_a_probability_need_not_converge():
    total = summation(k, 1, INFINITY, Z(k))
    assumption = 2 * probability(total < INFINITY) >= 1
    assert not gives(assumption, surely(converges(total)))
    assert gives(assumption, implies(defined(assumption), assumption))
    assert surely(converges(total)) in logic.cite(Sequent((assumption,), x > 0)).hypotheses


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


def test_no_variable_is_infinite():
    with pytest.raises(SortError):
        variable("x", INFINITE)
