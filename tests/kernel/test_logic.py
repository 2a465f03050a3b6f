"""Each rule of the logical core refuses each misuse."""

from dataclasses import replace

import pytest

from chalkcheck.kernel import logic
from chalkcheck.kernel.sequent import Sequent
from chalkcheck.kernel.theorem import Refusal, Theorem, rule
from chalkcheck.terms import (
    FALSE,
    INTEGER,
    ONE,
    REAL,
    TRUE,
    Array,
    Function,
    Op,
    SortError,
    bind,
    build,
    equal,
    exists,
    exp,
    expectation,
    forall,
    iff,
    implies,
    ln,
    number,
    surely,
    unequal,
    variable,
)

x, y = variable("x"), variable("y")
n = variable("n", INTEGER)
X, J = variable("X", random=True), variable("J", INTEGER, random=True)
a, Z = variable("a", Function(INTEGER, REAL)), variable("Z", Function(INTEGER, REAL), random=True)
assume = logic.assume

MISUSES = {
    "assume a number": lambda: assume(x),
    "assume a piece cut from under a binder": lambda: assume(forall(x, x > 0).args[0].args[0]),
    "modus ponens with no implication": lambda: logic.modus_ponens(assume((x > 0) | (y > 0)), assume(x > 0)),
    "modus ponens from the conclusion": lambda: logic.modus_ponens(
        assume(implies(x > 1, x > 0)), assume(x > 0)
    ),
    "regroup an unproved conjunct": lambda: logic.regroup((x > 0) & (y > 0), assume(x > 0)),
    "regroup a disjunct": lambda: logic.regroup(x > 0, assume((x > 0) | (y > 0))),
    "generalize a constrained variable": lambda: logic.generalize(x, assume(x > 0)),
    "generalize a term": lambda: logic.generalize(x + 1, logic.regroup(TRUE)),
    "generalize the size of a vector": lambda: logic.generalize(
        n, logic.rewrite(variable("v", Array(n, ONE)), [])
    ),
    "specialize with no quantifier": lambda: logic.specialize(assume(exists(x, x > 0)), y),
    "specialize an integer to a real": lambda: logic.specialize(assume(forall(n, n * n >= n)), x),
    "specialize a constant under E": lambda: logic.specialize(assume(forall(x, equal(expectation(x), x))), X),
    "specialize an index under E": lambda: logic.specialize(
        assume(forall(n, equal(expectation(Z(n)), 0))), J
    ),
    "specialize across uncountably many null sets": lambda: logic.specialize(
        assume(forall(x, unequal(X, x))), X
    ),
    "specialize under a real quantifier": lambda: logic.specialize(
        assume(forall(x, exists(y, equal(y, x)))), X
    ),
    "specialize a fixed sequence to a random one": lambda: logic.specialize(assume(forall(a, a(1) > 0)), Z),
    "specialize so that a random index is captured": lambda: logic.specialize(
        assume(forall(Z, Z(J) > 0)), bind(n, expectation(Z(n)))
    ),
    "existence of a universal": lambda: logic.existence(forall(x, x > 0)),
    "rewrite by an inequality": lambda: logic.rewrite(x + 1, [assume(x <= y)]),
    "congruence of different operators": lambda: logic.congruence(exp(x), ln(x)),
    "congruence of variables": lambda: logic.congruence(x, y),
    "congruence of lambdas": lambda: logic.congruence(bind(x, x), bind(x, x + y)),
    "symmetry of an implication": lambda: logic.symmetry(assume(implies(x > 1, x > 0))),
    "transitivity of disequations": lambda: logic.transitivity(assume(unequal(x, y)), assume(unequal(y, x))),
    "transitivity across a gap": lambda: logic.transitivity(assume(equal(x, 1)), assume(equal(y, 2))),
    "extensionality of a variable": lambda: logic.extensionality(a, bind(n, n)),
    "extensionality over a random variable": lambda: logic.extensionality(bind(X, X), bind(X, -X)),
    "extensionality of random real functions": lambda: logic.extensionality(bind(x, X * x), bind(x, 2 * x)),
    "induction over the reals": lambda: logic.induction(bind(x, x >= 0), number(0)),
    "induction over random integers": lambda: logic.induction(bind(J, expectation(J) >= J), number(0)),
    "induction from a real": lambda: logic.induction(bind(n, n >= 0), x),
    "induction from a random start": lambda: logic.induction(bind(n, n >= 0), J),
    "necessitate on an event": lambda: logic.necessitate(assume(X > 0)),
    "actuality of a negation": lambda: logic.actuality(~(X > 0)),
}


@pytest.mark.parametrize("misuse", MISUSES)
def test_misuse_is_refused(misuse):
    with pytest.raises((Refusal, SortError)):
        MISUSES[misuse]()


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
