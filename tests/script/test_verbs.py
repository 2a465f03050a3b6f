"""What SymPy derives, and the claim that is recorded for it."""

import os
import subprocess
import sys

import pytest
from sympy import Integral, Rational, Sum, exp, log, oo, sin, zeta

import chalkcheck as cc
from chalkcheck import E, Eq, Ge, Le, Proof, UsageError, sqrt

A, B, p, q, x = cc.symbols("A B p q x")
lam, eps, delta = cc.symbols("lambda epsilon delta", positive=True)
k, n = cc.integers("k n")
X = cc.random_variables("X")
a = cc.sequences("a")


@pytest.fixture
def proof():
    return Proof("Test")


def test_a_minimum_is_claimed_as_an_inequality(proof):
    V = Sum(a[k] ** 2, (k, 1, n))
    exponent = lam**2 * V / 8 - lam * eps
    best = proof.minimize(exponent, over=lam)
    assert best.value == 4 * eps / V
    assert best.statement == Ge(exponent, -2 * eps**2 / V)
    assert best.admissible.statement == cc.Gt(best.value, 0)


def test_a_maximum_is_claimed_as_an_inequality(proof):
    assert proof.maximize(p * (1 - p), over=p).statement == Le(p * (1 - p), Rational(1, 4))


def test_the_root_with_the_declared_sign_is_taken_and_kept_whole(proof):
    radius = proof.solve(Eq(exp(-2 * eps**2 / lam), delta), eps)
    assert radius.value == sqrt(lam * log(1 / delta) / 2)


def test_a_choice_between_roots_is_the_authors(proof):
    with pytest.raises(UsageError, match="0: -2; 1: 2"):
        proof.solve(Eq(x**2, 4), x)
    assert proof.solve(Eq(x**2, 4), x, choose=1).value == 2


def test_a_known_positive_difference_is_not_turned_round(proof):
    proof.assume(A < B)
    weights = proof.solve([Eq(p + q, 1), Eq(p * A + q * B, x)], [p, q])
    assert weights.value == ((B - x) / (B - A), (x - A) / (B - A))


def test_a_defined_function_is_differentiated_by_its_definition(proof):
    Psi = proof.define("Psi", log(E(exp(x * X))), of=x)
    assert proof.differentiate(Psi(x), x).statement == Eq(Psi.prime(x), E(X * exp(x * X)) / E(exp(x * X)))
    assert proof.simplify(Psi.prime(0)).value == E(X)


def test_closed_forms(proof):
    assert proof.integrate(x**-3, (x, 1, oo)).statement == Eq(Integral(x**-3, (x, 1, oo)), Rational(1, 2))
    assert proof.sum(k**-3, (k, 3, oo)).value == zeta(3) - Rational(9, 8)
    assert proof.sum(k, (k, 1, n)).value == n * (n + 1) / 2
    assert proof.limit(sin(x) / x, x, 0).value == 1


@pytest.mark.parametrize(
    ("attempt", "complaint"),
    [
        (lambda proof: proof.sum(a[k], (k, 1, n)), "cannot see how"),
        (lambda proof: proof.sum(sin(k**2), (k, 1, n)), "no closed form"),
        (lambda proof: proof.limit(1 / x, x, 0), "no meaning"),
        (lambda proof: proof.minimize(exp(x), over=x), "no critical point"),
        (lambda proof: proof.solve(x - 1, x), "takes equations"),
    ],
)
def test_sympy_failing_is_said_plainly(proof, attempt, complaint):
    with pytest.raises(UsageError, match=complaint):
        attempt(proof)


def test_steps_are_the_same_whatever_the_hash_seed(pytestconfig):
    program = (
        "from chalkcheck.script.load import load_script;"
        "print([load_script(f'proofs/{name}.py').steps for name in ('chernoff', 'two_point')])"
    )
    outputs = {
        subprocess.check_output(
            [sys.executable, "-c", program],
            cwd=pytestconfig.rootpath,
            env=os.environ | {"PYTHONHASHSEED": seed},
        )
        for seed in "12"
    }
    assert len(outputs) == 1
