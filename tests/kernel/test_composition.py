"""Rules composed at random prove nothing false. `benchmarks/soundness.py` does the same for longer."""

from fractions import Fraction
from importlib import import_module
from math import inf
from pkgutil import iter_modules
from random import Random

import pytest

import chalkcheck.kernel
from chalkcheck.kernel import assertions, logic, safeguards
from chalkcheck.kernel.arithmetic import Solver
from chalkcheck.kernel.sequent import Sequent
from chalkcheck.kernel.theorem import RULES
from chalkcheck.terms import (
    INFINITY,
    TRUE,
    Function,
    Op,
    equal,
    exists,
    forall,
    indicator,
    integral,
    substitute,
    summation,
)
from chalkcheck.terms import term as terms
from kernel.composition.models import ExtendedModel
from kernel.composition.moves import LEFT_OUT, MOVES
from kernel.composition.spaces import random_model
from kernel.composition.walks import Tally, Unsound, walk
from kernel.symbols import converges, derivative, k, limit, supremum, x

DIVERGENT = summation(k, 1, INFINITY, 1)


def test_each_rule_has_a_move_or_a_reason():
    for module in iter_modules(chalkcheck.kernel.__path__):
        import_module(f"chalkcheck.kernel.{module.name}")
    assert sorted([*MOVES, *(name for names in LEFT_OUT.values() for name in names)]) == sorted(RULES)


def test_no_walk_proves_a_falsehood():
    tally, solver = Tally(), Solver()
    for seed in range(20):
        walk(seed, tally, solver)
    assert tally.confirmed.total() > 500


@pytest.mark.parametrize(
    "denied", [exists(x, x < DIVERGENT), (DIVERGENT > 0) | (x < x)], ids=["some", "either"]
)
def test_a_sum_that_is_infinite_does_not_meet_a_hypothesis_that_it_breaks(denied):
    model = random_model(Random(0))
    asked = logic.cite(Sequent((~denied,), x > 0)).hypotheses
    assert ExtendedModel(model).truth(~denied, 0) is False
    assert False in [model.truth(each, 0) for each in asked]


@pytest.mark.parametrize("name", MOVES)
def test_each_move_makes_a_theorem_that_the_models_can_judge(name):
    tally, solver = Tally(), Solver()
    for seed in range(100):
        walk(seed, tally, solver, ["logic.assume", name])
        if tally.confirmed[name]:
            break
    assert tally.confirmed[name]


def functionals_are_functions(sort, random, body, spelling):
    return terms._intern(Op.LAMBDA, (body,), int(random), Function(sort, body.sort), body.random, spelling)


def rewrites_everywhere(term, replacements, **_):
    return substitute(term, replacements)


@pytest.mark.parametrize(
    ("module", "name", "fault", "rule"),
    [
        (terms, "_lambda", functionals_are_functions, "logic.specialize"),
        (terms, "_keep_fixed", lambda *_: None, "logic.specialize"),
        (logic, "substitute", rewrites_everywhere, "logic.rewrite"),
        (safeguards, "_no_infinite_case", lambda *_: TRUE, "logic.cite"),
    ],
    ids=[
        "a mean stands for a function",
        "X stands for a constant",
        "an event is sure",
        "nothing is infinite",
    ],
)
def test_the_walks_find_a_planted_fault(module, name, fault, rule, monkeypatch, request):
    """To be quick, the walks keep to the rule at fault. Its move makes premises by all the others."""
    for cached in (terms._reduce, assertions._consequence):
        cached.cache_clear()
        request.addfinalizer(cached.cache_clear)
    monkeypatch.setattr(module, name, fault)
    solver = Solver()
    with pytest.raises(Unsound):
        for seed in range(500):
            walk(seed, Tally(), solver, [rule] * 4)


@pytest.mark.parametrize(
    ("term", "value"),
    [
        (forall(k, k * k >= k), True),
        (forall(x, x * x >= x), False),
        (exists(x, equal(3 * x, 1)), True),
        (exists(k, equal(3 * k, 1)), False),
        (supremum((x > 0) & (x < 2), x * (1 - x)), Fraction(1, 4)),
        (supremum(k >= 1, 1 - 1 / k, of=k), 1),
        (supremum(k >= 1, k, of=k), inf),
        (supremum(k < k, k, of=k), -inf),
        (limit((x**2 - 1) / (x - 1), 1), 2),
        (limit(1 / x, 0, side=-1), -inf),
        (summation(k, 1, INFINITY, indicator(k <= 3)), 3),
        (converges(summation(k, 1, INFINITY, -1)), False),
        (integral(x, 2, -1, abs(x)), Fraction(-5, 2)),
        (derivative(x**3, 2), 12),
        (derivative(abs(x), 0), None),
    ],
)
def test_the_models_know_some_values(term, value):
    assert ExtendedModel(random_model(Random(0))).truth(term, 0) == value
