from concurrent.futures import ThreadPoolExecutor

import pytest

from chalkcheck import Proof, decide, symbols, verify


def test_a_decision_has_its_evidence():
    decision = decide(r"x^2 \ge x", assume="x > 0")
    assert (decision.verdict, decision.assumptions) == ("refuted", ("x > 0",))
    assert decision.counterexample.values[0][0] == "x"
    assert r"$$x^2 \ge x$$" in decision._repr_markdown_()
    assert str(decision).startswith("refuted: ")
    with pytest.raises(TypeError, match="no truth value"):
        bool(decision)


def test_threads_get_their_own_answers():
    with ThreadPoolExecutor(2) as threads:
        verdicts = [each.verdict for each in threads.map(decide, [f"{n} < 3" for n in range(6)])]
    assert verdicts == ["proved"] * 3 + ["refuted"] * 3


def test_what_is_not_latex_is_refused_or_unread():
    with pytest.raises(TypeError, match="strings of LaTeX"):
        decide(1 < 2)
    assert decide("").verdict == "unread"


def test_verify_checks_a_proof_in_hand():
    x = symbols("x")
    proof = Proof("Squares")
    proof.chain(x**2 + 1).ge(2 * x)
    assert verify(proof)
    proof.chain(x**2).ge(x)
    verification = verify(proof)
    assert not verification
    assert "**refuted**" in verification._repr_markdown_()
