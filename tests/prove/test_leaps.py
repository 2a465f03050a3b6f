"""Large steps that change one small part, with the little work that a step of notes gets."""

import pytest

from chalkcheck.check.complete import prove_or_refute
from chalkcheck.prove.needs import needs
from chalkcheck.prove.provisos import provisos
from chalkcheck.prove.search import Prover
from chalkcheck.read.query import query_step
from chalkcheck.terms.printing import latex

FUNCTIONS = r"f, g, h \text{ are functions}"
BELOW = r"\forall x: f(x) \le g(x)"
DESCENT = (
    r"x_t, z \in \mathbb{R}^d",
    r"f : \mathbb{R}^d \to \mathbb{R}",
    r"g : \mathbb{R}^d \to \mathbb{R}^d",
    "L > 0",
    r"\forall u, v \in \mathbb{R}^d: f(v) \le f(u) + \langle g(u), v - u\rangle + \frac{L}{2} \|v - u\|^2",
    r"\forall s: x_{s+1} = x_s - \frac1L g(x_s)",
)
BESIDE_THE_POINT = (
    r"\forall j \ge 1: \alpha_{j+1} = \alpha_j - \eta \beta_j",
    r"\forall j: |\beta_j| \le B",
    r"\Omega = \sum_{j=1}^m \ln(1 + \alpha_j^2) e^{\eta \beta_j}",
    r"\mathbb{E}[e^{\eta Z}] \le e^{\eta^2 \rho}",
)


def work_to_prove(claim, *assumptions, deepest=2, effort=0.03):
    """The work that a proof takes where the claim is defined, or None if the effort is too little."""
    step = query_step(claim, assumptions)
    prover = Prover(step.assumptions, effort=effort)
    before = prover.search.work
    return None if prover.where_defined(step.claim, deepest=deepest) is None else before - prover.search.work


# Each has a part between « and », with the true text before ¦ and a false one after it.
THROUGH_OPERATORS = [
    (r"a + \frac{\eta}{2} \sum_{t=1}^T \|g_t\|^2 \le \frac{\eta}{«2¦3»} T G^2 + a", r"\eta > 0", r"T \ge 1",
     r"\forall t \in [T]: \|g_t\| \le G"),
    (r"c - \frac{g(y)}{s} \le c - \frac{f(y)}{s}", FUNCTIONS, BELOW, "s «>¦<» 0"),
    (r"\sum_{k=1}^{n} f(k) «<¦>» \sum_{k=1}^n (g(k) + 1)", FUNCTIONS, BELOW, r"n \ge 1"),
    (r"\sum_{k=0}^\infty r^k f(k) \le \sum_{k=0}^\infty g(k) r^k", FUNCTIONS, BELOW, "r «>¦<» 0"),
    (r"\sum_{k=«1¦0»}^\infty a_k = \sum_{k=«1¦0»}^\infty b_k", r"\forall k \ge 1: a_k = b_k"),
    (r"\int_a^b f(x) dx \le \int_a^b g(x) dx", FUNCTIONS, BELOW, r"a «\le¦\ge» b"),
    (r"\int_0^«1¦2» h(f(x)) dx = \int_0^«1¦2» h(x^2) dx", FUNCTIONS, r"\forall x \in [0, 1]: f(x) = x^2"),
    (r"\prod_{k=1}^n f(k) \le \prod_{k=1}^n g(k)", FUNCTIONS, BELOW, r"\forall x: f(x) \ge «0¦-1»"),
    (r"\max_{1 \le k \le n} f(k) «\le¦\ge» \max_{1 \le k \le n} g(k)", FUNCTIONS, BELOW),
    (r"\min_{1 \le k \le n} f(k) «\le¦\ge» \min_{1 \le k \le n} g(k)", FUNCTIONS, BELOW),
    (r"\sup_{x \in [0, «1¦3»]} f(x) \le \sup_{x \in [0, 2]} g(x)", FUNCTIONS, BELOW),
    (r"\inf_{x > 0} f(x) «\le¦\ge» \inf_{x > 0} g(x)", FUNCTIONS, BELOW),
    (r"\mathbb{E}[f(X)] + c \le \mathbb{E}[g(X) «+¦-» c]", FUNCTIONS, BELOW),
    (r"\mathbb{E}[f(X) \mid \mathcal{F}] «\le¦\ge» \mathbb{E}[g(X) \mid \mathcal{F}]", FUNCTIONS, BELOW),
    (r"\mathbb{E}_Q[f(X) - c h(X)] = \mathbb{E}_Q[f(X)] «-¦+» c \mathbb{E}_Q[h(X)]", FUNCTIONS),
    (r"P(f(X) \ge t) «\le¦\ge» P(g(X) \ge t)", FUNCTIONS, BELOW),
    (r"\ln(1 + e^{f(y)}) «\le¦\ge» \ln(e^{g(y)} + 1)", FUNCTIONS, BELOW),
    (r"\log_b \sqrt{f(y)} \le \log_b \sqrt{g(y)}", FUNCTIONS, BELOW, "«b > 1¦0 < b < 1»"),
    (r"r^{g(y)} \le r^{f(y)}", FUNCTIONS, BELOW, "«0 < r < 1¦r > 1»"),
    (r"\frac{c}{g(y)} \le \frac{c}{f(y)}", FUNCTIONS, BELOW, "c > 0", "f(y) «>¦<» 0"),
    (r"f(y) f(z) \le g(z) g(y)", FUNCTIONS, BELOW, r"\forall x: f(x) \ge «0¦-1»"),
    (r"\max(f(y), \lfloor f(z) \rfloor) «\le¦\ge» \max(g(y), \lfloor g(z) \rfloor)", FUNCTIONS, BELOW),
    (r"h(|a - b| + \|u - v\|) = h(\|v «-¦+» u\| + |b - a|)", FUNCTIONS, r"u, v \in \mathbb{R}^d"),
]  # fmt: skip
BY_FACTS = [
    (r"f(x_t) \le f(x_{t-1}) - \frac{1}{«2¦» L} \|g(x_{t-1})\|^2", *DESCENT),
    (r"\sum_{i=1}^T \|x_{i+1} - z\|^2 = \sum_{i=1}^T \|x_i - z «-¦+» \frac1L g(x_i)\|^2", *DESCENT),
    (r"\mathbb{E}[e^{-2Y}] \le e^{«2¦» s^2}", r"\forall t: \mathbb{E}[e^{t Y}] \le e^{t^2 s^2/2}"),
    (r"\sum_{i=1}^n w_{t,i} e^{-\eta l_{t,i}} = \sum_{j=1}^n w_{t«+¦-»1,j}",
     r"\forall s, i: w_{s+1,i} = w_{s,i} e^{-\eta l_{s,i}}"),
    (r"y \le x + 2 \eta (c - s) + \eta^2 q", r"y \le x + 2 \eta p + \eta^2 q",
     r"p + s \le c", r"\eta «>¦<» 0"),
    (r"\sum_{t=1}^T r_t \le «d_1¦d_T»^2 + T G", r"T \ge 1",
     r"\forall t \ge 1: r_t \le d_t^2 - d_{t+1}^2 + G"),
    (r"R \le \frac{D^2}{\eta} + \eta «T¦» G^2", r"\eta > 0", r"T \ge 1", r"\|x_1\| \le D",
     r"R \le \frac{\|x_1\|^2}{\eta} + \eta \sum_{t=1}^T \|g_t\|^2", r"\forall t: \|g_t\| \le G"),
    (r"P(F) \le a «+¦-» b", r"F \subseteq A \cup B", r"P(A) \le a", r"P(B) \le b"),
]  # fmt: skip


def reading(case, truth):
    def chosen(text):
        head, *marked = text.split("«")
        pieces = (each.split("»") for each in marked)
        return head + "".join(choice.split("¦")[not truth] + rest for choice, rest in pieces)

    return list(map(chosen, case))


@pytest.mark.parametrize("case", THROUGH_OPERATORS + BY_FACTS, ids=lambda case: case[0])
def test_a_step_is_proved_and_its_false_twin_is_not(case):
    assert work_to_prove(*reading(case, True)) is not None
    assert work_to_prove(*reading(case, False), deepest=0) is None


@pytest.mark.parametrize("case", [THROUGH_OPERATORS[0], BY_FACTS[0], BY_FACTS[4]], ids=lambda case: case[0])
def test_facts_beside_the_point_cost_next_to_nothing(case):
    plain = reading(case, True)
    assert work_to_prove(*plain, *BESIDE_THE_POINT) < work_to_prove(*plain) + 5


def test_the_work_follows_the_change_and_not_the_formula():
    shared = " + ".join(
        rf"\frac{{\ln \sum_{{k=1}}^n a_k^{i}}}{{\int_0^{i} h(x) dx}} \mathbb{{E}}[X^{i}]" for i in range(2, 8)
    )
    small = work_to_prove(r"e^{f(y)} \le e^{g(y)}", FUNCTIONS, BELOW)
    assert work_to_prove(rf"{shared} + e^{{f(y)}} \le e^{{g(y)}} + {shared}", FUNCTIONS, BELOW) < small + 10


def test_a_larger_leap_is_tried_where_the_smallest_is_false():
    assert work_to_prove(r"h(\sum_{k=1}^n (a_{k+1} - a_k)) = h(a_{n+1} - a_1)", FUNCTIONS, r"n \ge 1")


def test_integrals_whose_ends_are_out_of_order_compare_the_other_way():
    facts = FUNCTIONS, BELOW, r"a \ge b"
    assert work_to_prove(r"\int_a^b f(x) dx \ge \int_a^b g(x) dx", *facts, deepest=3, effort=1)
    assert work_to_prove(r"\int_a^b f(x) dx \le \int_a^b g(x) dx", *facts, deepest=3, effort=0.3) is None


def test_a_hard_obligation_does_not_make_provisos_of_the_easy_ones():
    step = query_step(
        r"\int_0^1 h(x) dx + \ln \sum_{k=1}^n e^{a_k} + \frac{1}{1 + y^2} = c", [FUNCTIONS, r"n \ge 1"]
    )
    (proviso,) = provisos(step.claim, Prover(step.assumptions, effort=0))
    assert proviso.op == "converges"


@pytest.mark.parametrize(
    ("case", "leaps"),
    [
        ((r"a + \frac{\eta}{2} \sum_{t=1}^T \|g_t\|^2 \le a + \frac{\eta}{2} T G^2", r"\eta > 0"),
         [r"\|g_t\|^2 \le G^2"]),
        ((r"\sum_{i=1}^n e^{b_i} + f(y) \ge \sum_{i=1}^n e^{a_i} + g(y)", FUNCTIONS, r"f(y) \ge g(y)"),
         [r"b_i \ge a_i"]),
        ((r"\sum_{i=1}^n a_i + \mathbb{E}[X] \le \sum_{i=1}^n b_i + \mathbb{E}[Y]",),
         [r"a_i \le b_i", r"X \le Y"]),
        ((r"h(w_{t+1}) + c = c + h(w_t - r)", FUNCTIONS), ["w_{t + 1} = w_t - r"]),
        ((r"c \sum_{i=1}^n a_i + 1 \le c \sum_{i=1}^n b_i + 1",), [r"c a_i \le c b_i"]),
        ((r"f(y) \le g(y)", FUNCTIONS), []),
        ((r"\mathbb{E}[e^{t X}] \le e^{t^2}",), []),
        ((r"\sum_{k=1}^n k^3 + c \le c + \sum_{k=1}^n k n^2 / 2 + \sum_{k=1}^n k n / 2",), None),
        ((r"h(x) + c = h(-x) + c", FUNCTIONS), ["h(x) = h(-x)"]),
    ],
    ids=lambda each: each[0] if isinstance(each, tuple) else "",
)  # fmt: skip
def test_what_a_step_needs(case, leaps):
    step = query_step(case[0], case[1:])
    found = [latex(each) for each in needs(step.claim, Prover(step.assumptions, effort=0))]
    if leaps is None:  # It is false term by term.
        assert found and all(r"\sum" in each for each in found)
    else:
        assert found == leaps


def test_an_undecided_claim_shows_its_leap():
    outcome = prove_or_refute(query_step(r"c + e^{\sum_{k=1}^\infty k^{-2}} = e^{\pi^2/6} + c"), effort=0.02)
    assert outcome.verdict in ("tested", "open")
    assert outcome.needs == (r"\sum_{k=1}^{\infty} k^{-2} = \frac{\pi^2}{6}",)
