"""What a step may take for granted, and what it must then list."""

import pytest

from chalkcheck.argument.finiteness import finite_parts
from notes.test_reasons import is_established
from notes.test_verdicts import results

SAMPLE = r"Let $X_1, \dots, X_n$ be i.i.d. with mean $\mu$"


@pytest.mark.parametrize("reason", [r"as $R \le T$", r"since $R \le T$"])
def test_a_reason_after_the_display_is_listed(tmp_path, reason):
    (path := tmp_path / "notes.tex").write_text(rf"We have \[ E[R 1\{{G\}}] \le T P(G) \] {reason}.")
    assert r"R \le T" in results(path)[-1].outcome.provided


@pytest.mark.parametrize(
    ("prose", "claim"),
    [
        (r"Let $V_{H+1}(s) = 0$ for all $s$.", r"V_h(s) = 2 V_{h+1}(s)"),
        (r"Let $Q_H(s) = r_H(s)$.", r"Q_h(s) = r_h(s)"),
        (r"The boundary conditions are $r_0 = 1$ and $r_m = 0$.", r"r_i = p r_{i+1}"),
        (r"Suppose that $x_T \le \epsilon$.", r"\sum_{t=1}^T x_t \le T \epsilon"),
        (r"Suppose that $\Delta_{i^*} \le 0$.", r"\sum_{i=1}^K \Delta_i \le 0"),
        (r"Suppose that $x_{k+1} = x_k$.", r"x_{t+2} = x_t"),
        (r"Let $k$ be such that $x_k \le 1$.", r"x_1 + x_2 \le 2"),
        (r"Choose $j$ with $p_j \ge 1$.", r"p_1 + p_2 \ge 2"),
        (r"There is a $k$ with $g_k \le 1$.", r"g_1 + g_2 \le 2"),
        (r"Fix a suboptimal arm $i$, so $\Delta_i > c$.", r"\Delta_1 + \Delta_2 > 2 c"),
        (r"We have $g(\hat\theta) \le h(\hat\theta)$.", r"g(\theta) \le h(\theta)"),
        (r"Initialize $w = 0$.", r"(w + g)^2 = w^2 - 2 w g + g^2"),
        (r"Case 1: $x_i \ge 1$.", r"x_1 + x_2 \ge 2"),
        (r"Suppose it is true for $t$: $a_t \le C/t$.", r"a_{t+1} \le C/(t+1)"),
        (r"Suppose that in round $t$ we have $x_t \le 1$.", r"x_t + x_{t+1} \le 2"),
        (r"Let $s$ be a state with $V(s) \ge U(s)$.", r"V(u) \ge U(u)"),
        (r"Let $x_1, \dots, x_n$ be numbers with $x_n \ge 0$.", r"x_1 \ge 0"),
        (r"Let $x_1, \ldots, x_{k} \in \mathbb{R}$. Assume $x_k \le c$.", r"\sum_{i=1}^k x_i \le k c"),
        (r"Let $\lambda_1 \ge \dots \ge \lambda_n$, and suppose $\lambda_n \le 1$.", r"\lambda_1 \le 1"),
        (r"Consider $a_i$, $i = 1, \dots, n$, with $a_n \ge 1$.", r"a_1 \ge 1"),
        (r"Let $p(x) = \sum_{k=0}^n a_k x^k$ with $a_n \ge 1$.", r"a_1 \ge 1"),
        (r"Let $j = \arg\min_i x_i$ and suppose $x_j \le 1$.", r"x_1 \le 1"),
        (r"Choose $n$ large enough that $x_n \le 1$.", r"x_1 \le 1"),
        (r"Fix $k$ and suppose that $x_k \le 1$.", r"x_1 \le 1"),
        (r"Suppose for contradiction that $x_i \le 1$.", r"x_1 \le 1"),
        (r"Suppose that at least one $x_j \le 1$.", r"x_1 \le 1"),
        (r"Assume the remaining $x_j \le 1$.", r"x_1 \le 1"),
        (r"Suppose that the final iterate satisfies $x_n \le 1$.", r"x_1 \le 1"),
        (r"If $x_j \le 1$, we call $j$ light.", r"x_1 \le 1"),
        (r"Suppose that $x_i \ge x_j$.", r"x_1 = x_2"),
        (r"Let $\Pi(y) := z$.", r"\Pi(u) = \Pi(v)"),
    ],
)
def test_what_is_said_of_one_point_is_no_law(tmp_path, prose, claim):
    assert not is_established(tmp_path, rf"{prose} Then \[ {claim} \]")


@pytest.mark.parametrize(
    "prose",
    [
        r"Rather than assuming $X \le 1$, we let it vary.",
        r"It would be easier to assume $X \le 1$.",
        r"In the next section we assume $X \le 1$.",
        r"Consider testing $X \le 1$ against $X > 1$.",
        r"Consider the event $X \le 1$.",
        r"Suppose that $X \le 1$ occurs.",
        r"Suppose that $X \le 1$ outside a compact set.",
        r"First assume $X \le 1$. That is easy. For the remaining case, we argue as follows.",
    ],
)
def test_what_is_only_spoken_of_is_not_assumed(tmp_path, prose):
    assert not is_established(tmp_path, rf"{prose} Then \[ X + 1 \le 2 \]")


@pytest.mark.parametrize(
    ("prose", "claim"),
    [
        (r"$j$ be the index of the largest", r"E[X_j] = \mu"),
        (r"$N$ be the number of buyers, which is Poisson", r"E[N X_1] = N \mu"),
        (r"$c$ be chosen after seeing them", r"E[c X_1] = c \mu"),
        (r"$c$ be a statistic", r"E[c X_1] = c \mu"),
        (r"$h$ be the empirical risk minimiser", r"E[h(X_1)] = E[h(X_2)]"),
        (r"$j$ be the arm that the learner plays", r"E[X_j] = \mu"),
        (r"$c$ be the MLE", r"E[c X_2] = c \mu"),
    ],
)
def test_what_depends_on_the_sample_is_no_constant(tmp_path, prose, claim):
    assert is_established(tmp_path, rf"{SAMPLE}. Then \[ {claim} \]")
    assert not is_established(tmp_path, rf"{SAMPLE}, and let {prose}. Then \[ {claim} \]")


def test_an_order_statistic_is_no_fixed_member_of_its_sample(tmp_path):
    assert not is_established(tmp_path, rf"{SAMPLE}. Then \[ E[X_{{(1)}}] = \mu \]")


def test_lipschitz_smooth_speaks_of_the_gradient(tmp_path):
    text = r"Let $f$ be $L$-Lipschitz smooth. Then \[ {} \le L \|x - y\| \]"
    assert not is_established(tmp_path, text.format("|f(x) - f(y)|"))
    assert is_established(tmp_path, text.format(r"\|\nabla f(x) - \nabla f(y)\|"))


@pytest.mark.parametrize(
    ("prose", "verdict"),
    [
        (r"Assume the nonzero entries satisfy $x_j \le 1$.", "conditional"),
        (r"On a mistake round, assume $x_j \le 1$.", "conditional"),
        (r"Assume the step sizes satisfy $x_j \le 1$.", "proved"),
        (r"Assume that $x_j \le 1$ and that $y_j$ is at most $c_j \le 2$.", "proved"),
    ],
)
def test_a_law_that_may_be_meant_for_some_terms_is_listed(tmp_path, prose, verdict):
    (path := tmp_path / "notes.tex").write_text(rf"{prose} Then \[ x_1 \le 1 \]")
    assert results(path)[-1].outcome.verdict == verdict


@pytest.mark.parametrize(
    "text",
    [
        r"\[ \sum_{n=0}^\infty P(T = n) p = p \sum_{n=1}^\infty P(T = n) \]",
        r"Let $Y = a x$. In the other model, $Y = a x + b z$. Then \[ c (a x + b z) = c a x - c b z \]",
        r"\[ \|x - \eta g\|^2 \le \|x\|^2 - 2 \eta \langle x, g \rangle + \eta \|g\|^2 \]",
        r"\[ f(x) - f(y) \le f(x) + f(y) \]",
        r"\[ |a| + |b| = a + b \]",
        r"\[ A B = B A \]",
        r"\[ \sum_{i : \Delta_i \le 0} \Delta_i T_i = 5 \sum_{i : \Delta_i \le 0} T_i \]",
        r"\[ \sum_y p(x, y) = 1 \]",
        r"\[ P(|X| \ge t) \le P(X \ge t) \]",
        r"\[ E[(y - f(x))^2] = (y - f(x))^2 \]",
        r"For any $A$, $x_n = A 2^n$. Then \[ x_n + 1 = 7 \cdot 2^n + 1 \]",
    ],
)
def test_no_proviso_leaves_a_slip_without_effect(tmp_path, text):
    assert not is_established(tmp_path, text)


@pytest.mark.parametrize(("opening", "expected"), [("In the same way,", True), ("Next,", False)])
def test_a_like_argument_may_list_the_hypotheses_of_the_theorem_before(tmp_path, opening, expected):
    theorem = r"\begin{theorem} Let $a \le b$. Then $a - b \le 0$. \end{theorem}"
    proof = r"\begin{proof} Subtract $b$. \end{proof}"
    assert is_established(tmp_path, rf"{theorem} {proof} {opening} \[ a + c \le b + c \]") == expected


def test_a_proviso_does_not_deny_the_premise_of_an_implication(tmp_path):
    assert not is_established(tmp_path, r"\[ g(m) = -(x - m)^2 \implies \log g(m) = 3 \]")


def test_a_proviso_does_not_say_that_an_indicator_is_integrable(tmp_path):
    tails = r"\int_0^\infty \sum_{i=1}^N P(Y_i > t) dt = \sum_{i=1}^N \int_0^\infty P(Y_i > t) dt"
    (path := tmp_path / "notes.tex").write_text(rf"\[ {tails} \]")
    provided = results(path)[0].outcome.provided
    assert provided and not any("integrable" in each for each in provided)


@pytest.mark.parametrize(
    ("text", "proviso"),
    [
        (r"Suppose that $x^2 + y^2 = 1$. \[ \frac{d}{dx} (x y) = y \]", r"y \text{ is held fixed}"),
        (
            r"Let $\mu$ be the mean under $P_s$. \[ \frac{d}{ds} (s \mu) = \mu \]",
            r"\mu \text{ is held fixed}",
        ),
        (r"\[ E_q[f(z) g(z)] = g(z) E_q[f(z)] \]", r"z \text{ is constant}"),
        (
            r"Let $X$ be random and $t > 0$. Suppose that $X \ge t$. \[ P(X \ge t) \ge P(X^2 \ge t^2) \]",
            r"X \ge 0",
        ),
        (r"\[ t + t^2 = O(t^2) \]", r"t \to \infty"),
        (r"\[ E[\kappa] = \kappa \]", r"\kappa \text{ is constant}"),
    ],
)
def test_what_the_proof_takes_for_granted_is_listed(tmp_path, text, proviso):
    (path := tmp_path / "notes.tex").write_text(text)
    assert proviso in results(path)[-1].outcome.provided


@pytest.mark.parametrize("sign", ["=", r"\le"])
@pytest.mark.parametrize(("power", "expected"), [("-t", True), ("-t-1", False)])
def test_a_recursion_does_not_reach_back_before_its_start(tmp_path, sign, power, expected):
    law = rf"Let $t \ge 1$ and $0 \le a_s \le 1$ for all $s$. Suppose that $a_{{s+1}} {sign} a_s/2$."
    assert is_established(tmp_path, rf"{law} Then \[ a_t \le 2^{{{power}}} \]") == expected


def test_an_integral_of_a_random_function_is_not_taken_to_converge(tmp_path):
    (path := tmp_path / "notes.tex").write_text(r"Let $X$ be random. \[ \int_0^1 g(X, u) du \le c \]")
    assert not list(finite_parts([results(path)[-1].step.claim]))
