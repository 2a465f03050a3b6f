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
        (r"\frac{\partial}{\partial x_j} x^\top x = x_j", VECTORS[1], r"1 \le j \le n"),
        (r"\sum_{f \in \mathcal{F}} f(x)^2 = \sum_{f \in \mathcal{F}} f(x)",),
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


X = r"x, y, c \in \mathbb{R}^n"


@pytest.mark.parametrize(
    "case",
    [
        (r"(\nabla f(x))_1 = x_2", X, r"n \ge 2", r"\forall u \in \mathbb{R}^n : f(u) = u_1 u_2"),
        (
            r"\frac{\partial}{\partial x_j} \sum_{i=1}^n \ln x_i = 1/x_j",
            X,
            r"j \in [n]",
            r"\forall i : x_i > 0",
        ),
        (r"\nabla_x p(s, x) = 2 s x", X, r"\forall s : \forall u \in \mathbb{R}^n : p(s, u) = s u^\top u"),
        (r"\|y\|^2 = 4 \sum_{i=1}^n x_i^2", X, r"\forall i \in [n] : y_i = 2 x_i"),
        (r"\|x - y\| \le 2r", X, r"\|x - c\| \le r", r"\|y - c\| \le r"),
        (r"v = 2y", X, r"\begin{pmatrix} u \\ v \end{pmatrix} = \begin{pmatrix} x \\ 2y \end{pmatrix}"),
        (
            r"E[\prod_{i=1}^n X_i] = \prod_{i=1}^n E[X_i]",
            r"X \in \mathbb{R}^n",
            r"X \text{ is a random vector}",
            r"X_1, \dots, X_n \text{ are independent}",
        ),
    ],
    ids=lambda case: case[0],
)
def test_a_claim_about_entries_is_established(case):
    assert outcome(*case).verdict in ("proved", "conditional")
