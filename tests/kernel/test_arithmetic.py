"""The decision procedures accept what is so, and nothing else."""

from fractions import Fraction
from typing import get_args

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chalkcheck.kernel.algebra import identity
from chalkcheck.kernel.arithmetic import Engine, Solver, arithmetic
from chalkcheck.kernel.evaluation import holds
from chalkcheck.kernel.logic import assume
from chalkcheck.kernel.numerics import subdivision
from chalkcheck.kernel.theorem import Refusal
from chalkcheck.terms import (
    FALSE,
    INFINITY,
    INTEGER,
    ONE,
    Array,
    Op,
    build,
    equal,
    exp,
    number,
    unequal,
    variable,
    whole,
)

x, y, n = variable("x"), variable("y"), variable("n", INTEGER)
A, B = (variable(name, Array(n, n)) for name in "AB")
SOLVER = Solver()
ENGINES = get_args(Engine)


def follows(goal, *premises, engine):
    try:
        arithmetic(goal, [assume(each) for each in premises], SOLVER, engine, 100_000)
    except Refusal:
        return False
    return True


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize(
    ("goal", "premises"),
    [
        (equal(x / x, 1), []),
        (equal(x * (1 / x), 1), []),
        (equal(y / (x / x), y), []),
        (equal(x**-1 * x, 1), []),
        (x >= 1, [x > 0]),
        (x * y > 0, [x > 0]),
        (y < x, [y / x < 1]),
        (x**2 > 0, []),
        (equal(x, y), [equal(x**2, y**2)]),
        (exp(x) > 0, []),
        (equal(A * B, B * A), []),
        (whole(x), []),
        (x > INFINITY, []),
        (FALSE, [equal(1 / x, 0), equal(x, 0)]),
        (equal(x**-1, x**-2), [x > 0]),
    ],
)
def test_what_does_not_follow_is_refused(goal, premises, engine):
    assert not follows(goal, *premises, engine=engine)


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize(
    ("goal", "premises"),
    [
        (equal(x / x, 1), [unequal(x, 0)]),
        (n >= 1, [n > 0]),
        (x**2 - 2 * x * y + y**2 >= 0, []),
        (y < x, [y / x < 1, x > 0]),
        (x < INFINITY, []),
    ],
)
def test_what_follows_is_accepted(goal, premises, engine):
    assert follows(goal, *premises, engine=engine)


def test_a_query_leaves_nothing_behind():
    assert follows(FALSE, x > 0, x < 0, engine="linear")
    assert not follows(FALSE, engine="linear")


def test_a_theorem_keeps_the_hypotheses_that_it_needs():
    theorem = arithmetic(x > 0, [assume(x > y), assume(n > 3), assume(y > 0)], SOLVER, "linear", 100_000)
    assert theorem.hypotheses == {x > y, y > 0}


expressions = st.recursive(
    st.sampled_from([x, y, n, ONE, number(2), number(0)]),
    lambda inner: st.one_of(
        st.builds(lambda op, a, b: build(op, a, b), st.sampled_from([Op.ADD, Op.MUL, Op.DIV]), inner, inner),
        st.builds(lambda a, k: a**k, inner, st.integers(-2, 3)),
        inner.map(lambda a: -a),
    ),
    max_leaves=4,
)
relations = st.builds(
    build, st.sampled_from([Op.EQ, Op.NE, Op.LT, Op.LE, Op.GT, Op.GE]), expressions, expressions
)
values = st.sampled_from([Fraction(k, 2) for k in range(-3, 4)])


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(
    st.lists(relations, min_size=1, max_size=4), values, values, st.integers(-2, 2), st.sampled_from(ENGINES)
)
def test_what_is_true_at_a_point_is_consistent(statements, at_x, at_y, at_n, engine):
    point = {x: at_x, y: at_y, n: Fraction(at_n)}
    truths = [(each, holds(each, point)) for each in statements]
    facts = [each if truth else ~each for each, truth in truths if truth is not None]
    assert not follows(FALSE, *facts, *(equal(name, value) for name, value in point.items()), engine=engine)


def test_an_identity_is_conditional_on_its_divisors_and_equations():
    assert identity(x / x, ONE).conclusion.args[0] == unequal(x, 0)
    assert identity(x**2, y**2, [equal(x, y)]).conclusion.args[0] == equal(x, y)
    assert identity((x - y) ** 600, (y - x) ** 600, largest_power=600).conclusion.op is Op.EQ


UNIT = {x: (Fraction(0), Fraction(1))}


def test_subdivision_is_conditional_on_its_box():
    assert subdivision(exp(x) < 3, UNIT, 100).conclusion.args[0].free == {x}


def test_nothing_lies_between_two_integers_and_much_between_two_reals():
    def linearly(goal):
        return arithmetic(goal, [], Solver(), "linear", 200_000).conclusion

    def no_gap(u):
        return (u <= 0) | (u >= 1)

    m = variable("m", INTEGER)
    assert linearly(no_gap(m - 2 * n)) == no_gap(m - 2 * n)
    for fractional in (x - 2 * n, m / 2 - n, m - n / 3):
        with pytest.raises(Refusal):
            linearly(no_gap(fractional))
