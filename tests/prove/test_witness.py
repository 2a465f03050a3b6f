"""A proof from facts that contradict each other shows nothing, and its own lines give that away."""

from chalkcheck.prove.search import Prover
from chalkcheck.prove.witness import shows_a_contradiction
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
