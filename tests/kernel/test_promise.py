"""Claims that look true and are false, or the other way round. They are model-labelled."""

import pytest

from chalkcheck.check.complete import prove_or_refute
from chalkcheck.read.query import query_step

WHOLE, NATURAL = r"n \in \mathbb{Z}", r"n \in \mathbb{N}"
HITTING = r"\inf\{n \ge 1 : X_n > 0\}"
SQUARE, RANDOM = r"A, B, C \in \mathbb{R}^{n \times n}", r"X, Y, Z \text{ are random variables}"


def outcome(claim, *assumptions, effort=1.0):
    step = query_step(claim, assumptions)
    assert step.claim is not None, step.remark
    return prove_or_refute(step, effort)


@pytest.mark.parametrize(
    "case",
    [
        (r"\sqrt{xy} = \sqrt{x}\sqrt{y}", "x < 0", "y < 0"),
        (r"\arctan x + \arctan(1/x) = \pi/2", r"x \ne 0"),
        (r"0^n = 0", NATURAL),
        (r"0 \cdot \frac{1}{0} = 0",),
        (r"e^{\pi \sqrt{163}} = 262537412640768744",),
        (r"2^n \ge 1", WHOLE),
        (r"\sum_{k=0}^n (-1)^k \binom{n}{k} = 0", NATURAL),
        (r"\sum_{k=0}^\infty 2^k = -1",),
        (r"\sum_{k=1}^\infty a_k < \infty", r"\sum_{k=1}^\infty a_k \ge 1"),
        (r"\lim_{n \to \infty} a_n < \infty", r"\lim_{n \to \infty} a_n > 0"),
        (rf"{HITTING} < \infty", rf"{HITTING} \ge 1"),
        (rf"\mathbb{{P}}({HITTING} < \infty) = 1",),
        (r"\int_{-1}^1 \frac{1}{x^2} dx = -2",),
        (r"\int_{-\infty}^\infty \frac{x}{1 + x^2} dx = 0",),
        (r"\lim_{x \to 0} e^{-1/x} = 0",),
        (r"\lim_{x \to -\infty} \frac{\sqrt{x^2 + 1}}{x} = 1",),
        (r"\operatorname{tr}(ABC) = \operatorname{tr}(ACB)", SQUARE),
        (r"\operatorname{tr} A \le 1", SQUARE, r"A \succ 0"),
        (r"\det(-A) = \det A", SQUARE),
        (r"\mathbb{E}[X \mid X^2] = X", RANDOM),
        (r"\operatorname{Var}(X \mid Y) \le \operatorname{Var}(X)", RANDOM),
    ],
    ids=lambda case: case[0],
)
def test_what_looks_true_is_refuted(case):
    assert outcome(*case).verdict == "refuted"


@pytest.mark.parametrize(
    "case",
    [
        (r"\lim_{x \to \infty} e^{x (2 + \sin x)} / x = 0",),
        (r"\lim_{n \to \infty} a_n = 0", r"\sum_{k=1}^\infty a_k > 0"),
        (r"\lim_{n \to \infty} (a_n - b_n) = 0", r"\lim_{n \to \infty} a_n = \lim_{n \to \infty} b_n"),
        (r"x \ne 0", r"1/x > 1 \lor x = 0"),
        (r"\mathbb{E}[X] < \infty", RANDOM, r"X \ge 0"),
        (r"\operatorname{Var}(X) < \infty", r"\operatorname{Var}(X) > 0"),
        (r"c > 0", r"\mathbb{E}[X^2] = \infty \lor c > 0"),
        (r"2 \operatorname{Var}(X) < \infty",),
        (r"\exists c: \mathbb{E}[X^2] \le c",),
        (r"\exists c: X \le c", RANDOM),
        (r"n \ge 1", r"\inf_{1 \le k \le n} a_k \ge 0"),
        (r"\max_{0 < x < 1} x = 1",),
        (r"\lim_{x \to 0} \lfloor x \rfloor = 0",),
    ],
    ids=lambda case: case[0],
)
def test_what_is_false_is_not_proved(case):
    assert outcome(*case, effort=0.1).verdict not in ("proved", "conditional")


@pytest.mark.parametrize(
    "claim",
    [
        r"\lim_{x \to \infty} x e^{-x (2 + \sin x)} = 0",
        r"\int_0^\infty e^{-x (2 + \cos x)} dx \le 1",
        r"\lim_{x \to 0} \frac{1}{x} \ne 0",
        r"\max_{1 \le k \le 0} k \le 1",
        r"\zeta(-1) = -1/12",
        r"(1/2)! = \sqrt{\pi}/2",
        r"\sqrt[3]{-8} = -2",
        r"\sum_{k=1}^\infty 1/k \ge 5",
        r"\int_{-1}^1 \ln|x| \, dx = -2",
        r"\lim_{x \to 0} \sqrt{x} = 0",
        r"\lim_{n \to \infty} \sin(\pi n) = 0",
    ],
)
def test_what_is_true_is_not_refuted(claim):
    assert outcome(claim, effort=0.1).verdict != "refuted"


@pytest.mark.parametrize(
    "case",
    [
        (r"\operatorname{Var}(X) = 0", r"\exists c: X = c"),
        (r"X \ne Y", r"\mathbb{E}[X] \ne \mathbb{E}[Y]"),
        (r"X \ne Y", r"\mathbb{E}[X] > \mathbb{E}[Y]"),
        (r"e^X \ne X", RANDOM),
        (r"\mathbb{P}(X \ge 2) \le 1/2", r"X \ge 0", r"\mathbb{E}[X] \le 1"),
        (r"\mathbb{E}[X_1 + X_2] \le 2", r"\forall k: 0 \le \mathbb{E}[X_k] \le 1"),
        (r"\mathbb{E}[e^X] \le e", r"\ln \mathbb{E}[e^X] \le 1"),
        (r"\operatorname{Var}(X) \le 1", r"\mathbb{E}[(X - \mathbb{E}[X])^2] \le 1"),
        (r"\operatorname{Var}(X_1) < \infty", r"\sum_{k=1}^n \operatorname{Var}(X_k) \le 1", r"n \ge 1"),
        (r"\lim_{n \to \infty} a_n = 0", r"\forall k: a_k \ge 0", r"\sum_{k=1}^\infty a_k < \infty"),
        (r"\mathbb{E}[X^2] < \infty \implies \mathbb{E}[|X|] < \infty",),
        (r"a_2 \le 1", r"\max_{1 \le k \le n} a_k \le 1", r"n \ge 2"),
    ],
    ids=lambda case: case[0],
)
def test_what_holds_at_infinite_values_too_is_proved(case):
    assert outcome(*case).verdict == "proved"


@pytest.mark.parametrize(
    ("case", "proviso"),
    [
        ((r"\ln(x^2) = 2 \ln x",), "x > 0"),
        ((r"\mathbb{E}[X] - 1 > 0", r"\mathbb{E}[X] > 1"), r"X \text{ is integrable}"),
        ((r"\mathbb{E}[X - X] = \mathbb{E}[X] - \mathbb{E}[X]", RANDOM), r"X \text{ is integrable}"),
        ((r"\mathbb{P}_Q(X > 0) = 0", RANDOM, r"\mathbb{P}(X > 0) = 0"), r"Q \ll \mathbb{P}"),
    ],
)
def test_what_is_taken_for_granted_is_a_proviso(case, proviso):
    found = outcome(*case)
    assert found.verdict == "conditional"
    assert proviso in found.provided
