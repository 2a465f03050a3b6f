"""What may stand for a function in a script, and what an abbreviation means."""

import pytest
from sympy import Lambda, exp

import chalkcheck as cc
from chalkcheck import Between, E, Eq, ForAll, Proof, UsageError, Var
from chalkcheck.check.complete import prove_or_refute
from chalkcheck.script.convert import formula

x = cc.symbols("x")
X, Z = cc.random_variables("X Z")
f = cc.functions("f")


@pytest.fixture
def proof():
    return Proof("Test")


def pointwise_bound(proof):
    with proof.lemma("A bound passes to random variables") as lemma:
        proof.assume(ForAll(x, f(x) <= x))
        proof.state(f(X) <= X)
    return lemma


@pytest.mark.parametrize(
    "functional",
    [
        lambda _: Lambda(Z, E(Z)),
        lambda _: Lambda(Z, Z - cc.P(Z > 0)),
        lambda proof: proof.define("v", Var(Z), of=Z),
        lambda proof: Lambda(Z, -proof.define("v", Var(Z), of=Z)(Z)),
    ],
)
def test_a_moment_cannot_stand_for_a_function(proof, functional):
    with pytest.raises(UsageError, match="whole random variable Z"):
        pointwise_bound(proof).at(f=functional(proof))
    with pytest.raises(UsageError, match="whole random variable Z"):
        proof.example({f: functional(proof)})


def test_a_formula_in_a_random_symbol_is_a_function(proof):
    instance = pointwise_bound(proof).at(f=Lambda(Z, Z - E(X) * Z**2)).instance
    assert next(iter(instance.values())).term == formula(Lambda(x, x - E(X) * x**2)).term


def test_an_abbreviation_of_a_moment_is_written_out(proof):
    v = proof.define("v", Var(Z), of=Z)
    proof.assume(Between(0, X, 1))
    fact = proof.claim(Eq(v(2 * X), 4 * v(X)))
    assert fact.record.step.sequent.claim == formula(Eq(Var(2 * X), 4 * Var(X))).term
    assert prove_or_refute(fact.record.step).verdict == "proved"


def test_a_constant_under_a_mean_takes_no_random_value(proof):
    M = proof.define("M", E(exp(x * X)), of=x)
    with pytest.raises(UsageError, match="cannot stand for a constant"):
        proof.claim(M(Z) > 0)


def test_a_claim_that_two_variables_differ_is_about_them_as_wholes(proof):
    proof.assume(Between(0, X, 1), Eq(E(X), 1 - E(X)))
    differs = proof.claim(cc.Ne(X, 0))
    assert prove_or_refute(differs.record.step).verdict == "proved"
    assert prove_or_refute(proof.claim(X > 0, using=differs).record.step, 0.1).verdict == "refuted"
