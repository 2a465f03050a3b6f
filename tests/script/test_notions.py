"""Named laws, divergences and entropies in a script, and in its handout."""

import pytest

from chalkcheck.check.judge import judge
from chalkcheck.messages import InputError
from chalkcheck.script.load import load_script
from chalkcheck.steps import Verdict

HEADER = """
from sympy import exp
from chalkcheck import *
m, p = symbols("m p")
c = symbols("c", positive=True)
n = integers("n", positive=True)
X, Y = random_variables("X Y")
Phi, M_X = functions("Phi M_X")
proof = Proof("A test")
normal, waiting = Follows(X, notion("N", 0, 1)), Follows(X, notion("Exp", c))
coins = notion("KL", notion("Ber", p), notion("Ber", p))
"""


@pytest.fixture
def verdict_on(tmp_path):
    def last(source):
        (tmp_path / "script.py").write_text(HEADER + source, "utf-8")
        return judge(load_script(tmp_path / "script.py").steps[-1]).verdict

    return last


@pytest.mark.parametrize(
    ("source", "verdict"),
    [
        ("proof.assume(waiting); proof.claim(Eq(E(X**2), 2 / c**2))", Verdict.PROVED),
        ("proof.assume(waiting); proof.claim(Eq(E(X), c))", Verdict.REFUTED),
        ("proof.assume(waiting); proof.disprove(Eq(E(X), 2 / c))", Verdict.PROVED),
        ("proof.claim(Eq(notion('KL', notion('N', m, 1), notion('N', 0, 1)), m**2 / 2))", Verdict.PROVED),
        ("proof.claim(Le(notion('conditional entropy', X, Y), notion('H', X)))", Verdict.PROVED),
        ("proof.assume(notion('sub-Gaussian', X, 1)); proof.claim(E(exp(2 * X)) <= exp(2))", Verdict.PROVED),
        ("proof.claim(Eq(coins, 0))", Verdict.CONDITIONAL),
        ("proof.assume(p > 0, p < 1); proof.claim(Eq(coins, 0))", Verdict.PROVED),
        ("proof.claim(notion('O', 1000 * n + 1, n))", Verdict.PROVED),
        ("proof.claim(notion('O', n**2, n))", Verdict.REFUTED),
        ("proof.disprove(notion('O', n**2, n))", Verdict.PROVED),
        ("proof.disprove(notion('O', 1000 * n + 1, n))", Verdict.REFUTED),
    ],
)
def test_a_notion_has_its_usual_meaning(verdict_on, source, verdict):
    assert verdict_on(source) is verdict


@pytest.mark.parametrize(
    "source",
    [
        "proof.assume(normal); proof.claim(Follows(-X, notion('N', 0, 1)))",
        "proof.disprove(Le(notion('H', 2 * X), notion('H', X)))",
        "proof.disprove(Follows(X, notion('Rad')) >> Follows(-X, notion('Rad')))",
    ],
)
def test_what_stays_folded_gives_no_counterexample(verdict_on, source):
    assert verdict_on(source) is Verdict.OPEN


@pytest.mark.parametrize("claim", ["Eq(2 * Phi(0), 1)", "Eq(M_X(0), 1 + E(X))"])
def test_a_function_of_the_script_gets_no_meaning_from_its_letter(verdict_on, claim):
    assert verdict_on(f"proof.assume(normal); proof.claim({claim})") is not Verdict.PROVED


@pytest.mark.parametrize(
    ("source", "complaint"),
    [
        ("notion('Cauchy', 0, 1)", "scripts have no notion 'Cauchy'. They have: .*normal law"),
        ("notion('H', X, Y)", "'H' takes a random variable or a σ-algebra"),
        ("proof.assume(Follows(m, notion('N', 0, 1)))", "needs a random variable in the place of m"),
        ("proof.assume(Follows(X, 1))", "needs a named law in the place of 1"),
        ("proof.assume(notion('O', n, n**2))", "a rate must be a whole claim"),
        ("with proof.assuming(notion('O', n, n**2)): pass", "a rate must be a whole claim"),
        ("proof.claim(notion('O', n, n**2) & (m < m**2))", "a rate must be a whole claim"),
    ],
)
def test_a_misuse_is_explained(verdict_on, source, complaint):
    with pytest.raises(InputError, match=complaint):
        verdict_on(source)
