"""A proof from facts that contradict each other shows nothing, and its own lines give that away."""

import pytest

from chalkcheck.prove.search import Prover
from chalkcheck.prove.witness import is_satisfiable, shows_a_contradiction
from chalkcheck.read.query import query_step
from chalkcheck.terms import INTEGER, REAL, Function, equal, forall, summation, variable

i, n = variable("i", INTEGER), variable("n", INTEGER)
gap, x = (variable(name, Function(INTEGER, REAL)) for name in "dx")
CLAIM = summation(i, 1, n, gap(i) * x(i)) <= summation(i, 1, n, x(i) ** 2 * gap(i) + gap(i))


def is_vacuous(claim, *facts):
    proof = Prover(facts, effort=0.3).where_defined(claim)
    assert proof is not None
    return shows_a_contradiction(proof, facts)


def test_two_laws_that_clash_at_every_index():
    assert is_vacuous(
        summation(i, 1, n, gap(i)) <= summation(i, 1, n, 3 * gap(i) - 5),
        forall(i, equal(gap(i), 0)),
        forall(i, gap(i) > 0),
    )


def test_a_sound_proof_by_cases():
    assert not is_vacuous(CLAIM, forall(i, gap(i) >= 0), n >= 1)


@pytest.mark.parametrize(
    ("said", "has_one"),
    [
        (r"\operatorname{Var}(X_i) = 1", True),
        (r"\operatorname{Var}(X_i) = 1 \text{ and } E[X_i^2] = 0", False),
        (r"\operatorname{Var}(X_i) = 1 \text{ and } X_i = X_{i + 1}", False),
        (r"\operatorname{Var}(X_i) = 1 \text{ and } X_i = Y", False),
    ],
)
def test_an_independent_sequence_has_a_witness_if_one_draw_has(said, has_one):
    step = query_step("Y^2 \\ge 0", [r"X_1, X_2, \dots \text{ are i.i.d.}", r"Y \text{ is random}", said])
    assert bool(is_satisfiable(step.sequent.assumptions)) is has_one
