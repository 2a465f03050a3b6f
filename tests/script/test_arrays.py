"""Vectors and matrices in a script, and in its handout."""

import pytest

from chalkcheck.check.judge import judge
from chalkcheck.messages import InputError
from chalkcheck.report.handout.told import Told, meanings_in
from chalkcheck.report.handout.wording import declarations
from chalkcheck.script.load import load_script
from chalkcheck.steps import Verdict
from chalkcheck.terms.printing import latex

HEADER = """
from sympy import Derivative, Sum
from chalkcheck import *
d, m, i, k = integers("d m i k")
t = symbols("t")
u, x = vectors("u x", d)
g = vectors("g", d, indices=1)
A, B = matrices("A B", d, d)
C = matrices("C", m, d)
R, S = matrices("R S", d, d, random=True)
f = functions("f", of=x)
proof = Proof("A test")
"""


@pytest.fixture
def step_of(tmp_path):
    def last(source):
        (tmp_path / "script.py").write_text(HEADER + source, "utf-8")
        return load_script(tmp_path / "script.py").steps[-1]

    return last


@pytest.mark.parametrize(
    ("true", "false"),
    [
        ("Eq(Transpose(A * B), Transpose(B) * Transpose(A))", "Eq(A * B, B * A)"),
        ("Eq((A - B) ** 2, A**2 - A * B - B * A + B**2)", "Eq((A - B) ** 2, A**2 - 2 * A * B + B**2)"),
        ("Eq(Identity(d) * x / 2 - x / 2, 0)", "Eq(Identity(d) * x / 2 - x, 0)"),
        ("Norm(u + x, 1) <= Norm(u, 1) + Norm(x, 1)", "Norm(x, 1) <= Norm(x)"),
        (
            "Eq(Gradient(Inner(x, A * x), x, at=u), A * u + Transpose(A) * u)",
            "Eq(Gradient(Inner(x, A * x), x), 2 * A * x)",
        ),
        (
            "Eq(Derivative(Norm(x + t * u) ** 2, t), 2 * Inner(x + t * u, u))",
            "Eq(Derivative(Inner(x + t * u, u), t), 0)",
        ),
    ],
)
def test_a_claim_is_proved_and_its_slip_is_not(step_of, true, false):
    assert judge(step_of(f"proof.claim({true})")).verdict is Verdict.PROVED
    assert judge(step_of(f"proof.claim({false})")).verdict not in (Verdict.PROVED, Verdict.CONDITIONAL)


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("Eq(E(S) * E(R), B * A)", r"\mathbb{E}[S] \mathbb{E}[R] = B A"),
        ("Eq(Sum(g[i], (i, 1, k)) * Transpose(u), A)", r"\left(\sum_{i=1}^k g_i\right) u^{\top} = A"),
        ("Eq(Gradient(f(x), x, at=A * u), u)", r"\left. \nabla_{x} f(x) \right|_{x = A u} = u"),
        ("Eq(Hessian(Norm(x) ** 2, x), A)", r"\nabla_{x}^2 \|x\|^2 = A"),
    ],
)
def test_it_is_shown_as_it_was_written(step_of, written, shown):
    assert latex(step_of(f"proof.claim({written})").claim) == shown


def test_a_handout_gives_the_sizes_once(step_of):
    step, told = step_of("proof.claim(f(x) <= Norm(C * x) + Norm(A * B))"), Told()
    said = declarations(symbol for symbol, _ in meanings_in(step))
    assert r"$A$ and $B$ be matrices in $\mathbb{R}^{d \times d}$" in said
    assert r"$f$ be a function on $\mathbb{R}^{d}$" in said
    told.learn(reversed(meanings_in(step)))
    assert told.unexplained(step) == []


@pytest.mark.parametrize(
    ("source", "complaint"),
    [
        ("proof.claim(Eq(A**-1, B))", r"write Inverse\(A\)"),
        ("proof.claim(Eq(A * C, B))", "is not well formed"),
        ("proof.claim(Eq(group(A) * group(B), A))", "may have reordered its products"),
        ("vectors('y', t)", "t cannot be a size"),
        ("Norm(x, 3)", "a norm is of the kind"),
        ("proof.claim(ForAll(d, Ge(Norm(x), 0)))", "size of an array cannot be bound"),
    ],
)
def test_a_misuse_is_explained(step_of, source, complaint):
    with pytest.raises(InputError, match=complaint):
        step_of(source)
