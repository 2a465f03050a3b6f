"""A verdict holds in every ordinary reading, or lists the one that it took."""

import pytest

from chalkcheck import decide
from chalkcheck.read.formula import Scope, counting_from_one, read_assumption, read_formula
from chalkcheck.read.query import query_step
from chalkcheck.terms import Op
from chalkcheck.terms.printing import latex

BOUNDED = r"X \in [0, 1]"
TOWER = r"E[E[X \mid \mathcal{F}_{t+1}] \mid \mathcal{F}_t] = E[X \mid \mathcal{F}_t]"


@pytest.mark.parametrize(
    ("claim", "assume", "verdict"),
    [
        ("f(x + y) = f(x) + f(y)", [], "refuted"),
        (r"\lambda(x + y) = \lambda(x) + \lambda(y)", [], "refuted"),
        ("a(x + y) = a(x) + a(y)", [r"a \in \mathbb{R}"], "proved"),
        ("a(x + y) = a x + a y", [], "proved"),
        (r"|p(x - y)| \le |p|", [r"|x - y| \le 1"], "proved"),
        (r"a^2(b + 1) \ge 0", [], "refuted"),
        (r"2 \pi(r + 1) > 6", ["r > 0"], "proved"),
        ("f(x + y) = f(x) + f(y)", ["f > 0"], "unread"),
        ("x^T y = y^T x", [], "unread"),
        ("U U^T x = x", ["U^T U = I"], "unread"),
        ("x^T y = y^T x", [r"x, y \in \mathbb{R}^n"], "proved"),
        ("a^T b^T = (ab)^T", ["a, b > 0"], "proved"),
        (r"\inf_{n \ge 1} (n - 3/2)^2 \ge 1/4", [], "proved"),
        (r"\inf_{x \ge 1} (x - 3/2)^2 \ge 1/4", [], "refuted"),
        (r"\max_{0 \le m \le 1} m (1 - m) = 0", [], "open"),
        (r"\max_{0 \le m \le 1} m (1 - m) = 0", [r"m \in \mathbb{Z}"], "proved"),
        (r"k^2 \ge k", ["0 < k < 1"], "refuted"),
        (r"k^2 \ge k", [r"k \in \mathbb{R}"], "refuted"),
        (r"X \ne Y", [r"E[X] \ne E[Y]"], "proved"),
        ("E[c] = c", [], "proved"),
        ("E[X Y] = Y E[X]", [r"X \text{ is a random variable}"], "refuted"),
        (r"\sum_{i=1}^n d_i \ge 0", [r"d_j \ge 0", r"j \ge 1"], "proved"),
        (r"d_0 \ge 0", [r"d_j \ge 0", r"j \ge 1"], "refuted"),
        (r"d_1 \ge 0", [r"d_j \ge 0", "j = 2"], "refuted"),
        (r"a_1 + b_2 \ge 0", [r"a_j \ge 0", r"b_j \ge 0"], "proved"),
        (r"d_j + d_{j+1} \ge 0", [r"d_j \ge 0"], "open"),
        (r"d_j + d_{j+1} \ge 1", [r"d_j \ge 0"], "refuted"),
        (TOWER, [BOUNDED, r"\mathcal{F}_t \text{ is a filtration}"], "proved"),
    ],
)
def test_verdicts(claim, assume, verdict):
    assert decide(claim, assume).verdict == verdict


@pytest.mark.parametrize(
    ("claim", "assume", "proviso"),
    [
        (r"n^2 + k \ge n + k", [], r"n \in \mathbb{Z}"),
        (TOWER, [BOUNDED], r"\mathcal{F}_s \subseteq \mathcal{F}_t"),
        (
            r"E[E[X | \mathcal{G}] | \mathcal{H}] = E[X | \mathcal{H}]",
            [BOUNDED],
            r"{H} \subseteq \mathcal{G}",
        ),
        (
            r"E[E[X | \mathcal{G}] | \mathcal{H}] = E[X | \mathcal{G}]",
            [BOUNDED],
            r"{G} \subseteq \mathcal{H}",
        ),
    ],
)
def test_a_reading_is_listed(claim, assume, proviso):
    decision = decide(claim, assume)
    (provided,) = decision.provided
    assert decision.verdict == "conditional"
    assert proviso in provided


def test_a_free_n_is_whole_in_a_counterexample():
    ((_, value),) = decide(r"n^2 > n", ["n > 0"]).counterexample.values
    assert value == "1"


def test_in_notes_a_letter_is_a_factor_only_on_evidence():
    def left(text, scope):
        return read_formula(text, scope).chains[0].links[0].claim.args[0].op

    notes = Scope(notes=True)
    assert left(r"u\,(x + y) = 1", notes) is Op.APPLY
    assert left("u(x + y) = 1", read_assumption(r"u \in \mathbb{R}", notes).scope) is Op.MUL


def test_the_natural_numbers_may_start_from_one():
    facts = read_assumption(r"n \in \mathbb{N}, k \in \mathbb{N}_0, x \ge 0", Scope()).facts
    assert [latex(counting_from_one(each)) for each in facts] == [r"n \ge 1", r"k \ge 0", r"x \ge 0"]


@pytest.mark.parametrize(
    ("opening", "closing"),
    [
        *(("(", ")"), ("(1 - 2 y", ")^2"), (r"\frac{1}{1 + ", "}"), ("e^{-", "}"), ("|1 - ", "|")),
        *((r"\ln(1 + ", ")"), ("f(", ")"), (r"\mathbb{E}[Y + ", "]"), (r"\int_0^1 ", r"\, dx")),
    ],
)
def test_forty_deep_is_read(opening, closing):
    assert latex(query_step(f"{opening * 40}x{closing * 40} = 1").claim)
    assert "more than" in query_step(f"{opening * 400}x{closing * 400} = 1").remark
