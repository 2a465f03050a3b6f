"""Each rule of the logical core refuses each misuse."""

from dataclasses import replace

import pytest

from chalkcheck.kernel import logic
from chalkcheck.kernel.sequent import Sequent
from chalkcheck.kernel.theorem import Refusal, Theorem, rule
from chalkcheck.terms import (
    FALSE,
    INTEGER,
    REAL,
    Function,
    Op,
    build,
    equal,
    exists,
    expectation,
    forall,
    iff,
    surely,
    variable,
)

x, y = variable("x"), variable("y")
n = variable("n", INTEGER)
X, J = variable("X", random=True), variable("J", INTEGER, random=True)
a, Z = variable("a", Function(INTEGER, REAL)), variable("Z", Function(INTEGER, REAL), random=True)
assume = logic.assume


def test_theorems_cannot_be_forged():
    with pytest.raises(Refusal):
        Theorem(frozenset(), FALSE, frozenset(), object(), "forged", ())
    with pytest.raises((ValueError, TypeError)):
        replace(assume(x > 0), hypotheses=frozenset())
    with pytest.raises(Refusal):
        rule(lambda: FALSE)


def test_discharge_removes_only_its_condition():
    both = logic.regroup((x > 0) & (y > 0), assume(x > 0), assume(y > 0))
    assert logic.discharge(x > 0, both).hypotheses == {y > 0}
    assert logic.discharge((x > 0) | (y > 0), both).hypotheses == {x > 0, y > 0}


def test_a_law_of_reals_applies_to_random_variables():
    assert logic.specialize(assume(forall([x, y], x * y <= x**2 + y**2)), X, J).conclusion == (
        X * J <= X**2 + J**2
    )
    assert logic.specialize(assume(forall(n, Z(n) > 0)), J).conclusion == (Z(J) > 0)


def test_specializing_does_not_capture():
    theorem = logic.specialize(assume(forall(x, exists(y, y > x))), y)
    assert theorem.conclusion == exists(x, x > y)


def test_an_equation_on_an_event_stays_out_of_expectations():
    on_event = logic.rewrite(X + expectation(X), [assume(equal(X, 1))])
    assert on_event.conclusion.args[1] == 1 + expectation(X)
    hypothesis = surely(equal(X, 1))
    everywhere = logic.modus_ponens(logic.actuality(hypothesis), assume(hypothesis))
    assert logic.rewrite(expectation(X), [everywhere]).conclusion.args[1] == expectation(1)


def test_congruence_under_an_expectation_needs_equality_almost_surely():
    assert logic.congruence(expectation(X), expectation(y)).conclusion.args[0] == surely(equal(X, y))


def test_a_citation_is_never_forgotten():
    sequent = Sequent((x > 1,), x > 0)
    theorem = logic.generalize(x, logic.discharge(x > 1, logic.cite(sequent)))
    assert logic.specialize(theorem, y).citations == {sequent}


def test_establishing_needs_definedness_and_no_other_hypothesis():
    claim = equal(x / x, 1)
    assert not logic.establishes(assume(claim), Sequent((), claim))
    assert not logic.establishes(logic.rewrite(x / x, []), Sequent((), equal(x / x, x / x)))
    assert logic.establishes(logic.rewrite(x, []), Sequent((), equal(x, x)))
    assert not logic.establishes(assume(X > 0), Sequent((X > 0,), X > 0))
    assert logic.establishes(assume(build(Op.SURELY, X > 0)), Sequent((X > 0,), X > 0))


def test_existence_is_the_dual_of_universality():
    assert logic.existence(exists(x, x > 0)).conclusion == iff(exists(x, x > 0), ~forall(x, ~(x > 0)))
