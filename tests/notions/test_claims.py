from pathlib import Path

import pytest

from chalkcheck.check.judge import judge
from chalkcheck.notions.registry import NOTIONS
from chalkcheck.read.query import query_step
from chalkcheck.report.notions import table

NORMAL, EXPONENTIAL = r"X \sim N(\mu, \sigma^2)", r"X \sim \mathrm{Exp}(\lambda)"
SHEAR = r"\begin{pmatrix} 1 & a \\ 0 & 1 \end{pmatrix}"
FINITE = r"A \text{ is a finite set}", r"A \ne \emptyset"
VECTORS = r"A \in \mathbb{R}^{n \times n}", r"x \in \mathbb{R}^n"


def outcome(claim, *assumed):
    step = query_step(claim, assumed)
    assert step.claim is not None, step.remark
    return judge(step)


@pytest.mark.parametrize("notion", NOTIONS, ids=lambda each: each.name)
def test_its_example_is_established(notion):
    assert outcome(*notion.example).verdict in ("proved", "conditional")


def test_the_docs_list_the_registry():
    assert table() in (Path(__file__).parents[2] / "docs/notions.md").read_text()


@pytest.mark.parametrize(
    "case",
    [
        (r"E[X^2] = \sigma^2", NORMAL),
        (r"\operatorname{Var}(X) = \lambda", EXPONENTIAL),
        (r"P(X < 1) = P(X \le 1)", r"X \sim \mathrm{Bin}(3, 1/2)"),
        (r"\sum_{a \in A} x_a \ge \max_{a \in A} x_a", *FINITE),
        (r"\nabla_x x^\top A x = 2 A x", *VECTORS),
        (rf"{SHEAR}^{{-1}} = {SHEAR}",),
        (r"H(X, Y) = H(X) + H(Y)",),
        (r"H(X) \le H(X \mid Y)",),
        (r"n \log n = O(n)", r"n \ge 2"),
        (r"2n + 1 \sim n",),
        (r"n^2 \le O(n)",),
    ],
    ids=lambda case: case[0],
)
def test_a_false_claim_is_refuted(case):
    assert outcome(*case).verdict == "refuted"


@pytest.mark.parametrize(
    ("case", "proviso"),
    [
        ((r"E[X] = 1/\lambda", EXPONENTIAL), r"\lambda \text{ is the rate}"),
        ((r"\operatorname{Var}(X) = v", r"X \sim N(0, v)"), r"v \text{ is the variance}"),
        ((r"H(X) \le H(X, Y)",), r"\text{the variables are discrete}"),
        ((r"\sum_{a \in A} 1 = |A|",), r"A \text{ is finite}"),
        ((r"\nabla_x (2 f(x)) = 2 \nabla f(x)", VECTORS[1]), r"f \text{ is differentiable}"),
        ((r"G \sqrt{T \log N} = O(\sqrt{T \log N})",), r"G \text{ fixed}"),
        ((r"d/n = O(1/n)",), r"n \to \infty \text{ with } d \text{ fixed}"),
    ],
    ids=lambda case: case[0],
)
def test_what_was_not_stated_is_listed(case, proviso):
    assert proviso in outcome(*case).provided


@pytest.mark.parametrize(
    "case",
    [
        (r"E[X] = \lambda", EXPONENTIAL),
        (r"E[X] = (1 - p)/p", r"X \sim \mathrm{Geom}(p)"),
        (r"H(X) \le 1", r"X \in \{0, 1\}"),
        (r"E[X^4 Y] = 3 E[Y]", r"X \sim N(0, 1)", r"Y = 1"),
        (r"n^2 = O(n)", r"n \le 5"),
        (r"n - n^2 \le O(n)",),
        (r"\int f(x) \, d\mu(x) = 1",),
        (r"\lambda_{\max}(A) \ge \operatorname{tr}(A)/n", VECTORS[0], r"A \text{ is symmetric}"),
    ],
    ids=lambda case: case[0],
)
def test_neither_a_convention_nor_a_folded_notion_refutes(case):
    assert outcome(*case).verdict != "refuted"


@pytest.mark.parametrize(
    ("case", "holds"),
    [
        ((r"\sqrt{K T} \log T = O(\sqrt{K T})",), False),
        ((r"T \sqrt{K} = \tilde{O}(\sqrt{K T})",), False),
        ((r"\sqrt{T} \log e^{T} = \tilde{O}(\sqrt{T})",), False),
        ((r"\nabla f(y) = 2 y", r"\forall x: f(x) = x^2", r"y \in \mathbb{R}"), True),
        ((r"\nabla f(0) = 1", r"\forall x \ge 0: f(x) = x"), False),
        ((r"E[X Y] = E[X^2]", r"X, Y \text{ are identically distributed}"), False),
        ((r"E[X^3] = E[Y^3]", r"X, Y \text{ are identically distributed}"), True),
    ],
    ids=lambda case: case[0] if isinstance(case, tuple) else None,
)
def test_a_notion_gives_no_more_than_its_meaning(case, holds):
    assert (outcome(*case).verdict in ("proved", "conditional")) is holds
