"""Each spelling means what the plainest spelling means, and the plainest means the right term."""

from fractions import Fraction

import pytest

from chalkcheck.read.formula import Kind, Scope, Usage, read_assumption, read_formula
from chalkcheck.read.query import query_step
from chalkcheck.terms import (
    INFINITY,
    INTEGER,
    REAL,
    SIGMA_ALGEBRA,
    Function,
    Op,
    build,
    equal,
    exp,
    expectation,
    integral,
    ln,
    number,
    probability,
    sin,
    sqrt,
    summation,
    variable,
)
from chalkcheck.terms.opaque import opaque

a, b, x, y = map(variable, "abxy")
i, n = (variable(name, INTEGER) for name in "in")
X, F = variable("X", random=True), variable(r"\mathcal{F}", SIGMA_ALGEBRA)
w = variable("w", Function(INTEGER, REAL))


def formula(text, *elsewhere):
    usage = Usage()
    for each in (text, *elsewhere):
        usage.observe(each)
    return read_formula(text, Scope(usage, notes=True))


def links(text, *elsewhere):
    return [link for chain in formula(text, *elsewhere).chains for link in chain.links]


def claim(text, *elsewhere):
    (link,) = links(text, *elsewhere)
    assert link.claim is not None, link.unread
    return link.claim


def side(text, *elsewhere):
    return claim(f"{text} = q", *elsewhere).args[0]


def rows(table):
    return [[cell.strip() for cell in row.split(" @ ")] for row in table.strip().splitlines()]


@pytest.mark.parametrize(
    ("text", "term"),
    [
        ("a - b x^2", a - b * x**2),
        ("-x^2", -(x**2)),
        ("a / b x", a / (b * x)),
        (r"\frac12 x", number(1) / 2 * x),
        ("0.25", number(Fraction(1, 4))),
        (r"\sqrt{x} y", sqrt(x) * y),
        ("e^{-x}", exp(-x)),
        (r"\sin^2 x", sin(x) ** 2),
        (r"\sin 2x", sin(2 * x)),
        (r"\ln x + y", ln(x) + y),
        ("x(x - 1)", x * (x - 1)),
        ("|a| b |x|", build(Op.MUL, abs(a), b, abs(x))),
        (r"\sum_{i=1}^n w_i + b", summation(i, 1, n, w(i)) + b),
        (r"\int_0^\infty a x \, dx", integral(x, 0, INFINITY, a * x)),
        (r"\mathbb{E}[|X| \mid \mathcal{F}]", expectation(abs(X), F)),
        (r"\mathbb{P}(X > a)", probability(build(Op.GT, X, a))),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_plain_spellings(text, term):
    assert side(text) == term


SPELLINGS = r"""
\mathbb{E}[X] @ E[X] @ E(X) @ \mathbb E X @ \mathrm{E}\{X\} @ \mathbf{E}\left[X\right] @ 𝔼[X]
\mathbb{E}[(X - a)^2] @ \mathbb{E}(X - a)^2 @ \mathop{{}\mathbb{E}}\bigl[(X - a)^2\bigr]
(\mathbb{E}[X])^2 @ \mathbb{E}[X]^2 @ E^2[X]
\mathbb{E}[|X| \mid Y] @ E[|X| | Y] @ E\left[\left|X\right| \middle| Y\right] @ E\big[|X| \,\big|\, Y\big]
\mathbb{P}(|X| > a) @ \Pr[|X| > a] @ P\{|X| > a\} @ \mathsf{P}(\lvert X \rvert > a)
\mathbb{P}(X > a) @ \mathbb{P}\text{r}(X > a) @ \mathbb{E}[\mathbf{1}_{X > a}]
\operatorname{Var}(X) @ Var(X) @ \text{var}[X] @ \mathbb{V}[X] @ \mathbb{V}\text{ar}(X) @ \mathrm{Var} X
\operatorname{Cov}(X, Y) @ \mathbb{C}\mathrm{ov}[X, Y]
\mathbf{1}\{x > 0\} @ \mathbb{1}_{\{x > 0\}} @ \mathds{1}[x > 0] @ \mathbb{I}(x > 0) @ 1_{x > 0}
\|x\|^2 @ \lVert x \rVert_2^2 @ ||x||^2 @ ‖x‖²
x^\top y @ x^T y @ x^{\mathsf{T}} y @ x\ensuremath{^\intercal} y @ x^{^{\mkern-2mu\mathrm{T}}} y @ x{}^\top y
\alpha x^2 - \sqrt{y} @ αx² − √y @ \alpha\,x^{2} - \sqrt y
a - b @ a {\color{red} - b} @ \underbrace{a}_{\text{a b}} - \boxed{b} @ a \uncover<2->{- b} @ \alert{a} - b
\sum_{i=1}^n w_i @ w_1 + w_2 + \cdots + w_n @ \sum_{1 \le i \le n} w_i @ \sum\limits_{j \in [n]} w_j
\binom{n}{k} @ {n \choose k}
\frac{a}{b} @ {a \over b} @ \dfrac ab @ a \div b
\max(x, 0) @ (x)_+ @ [x]^+ @ x \vee 0 @ \max\{x, 0\}
\lim_{n \to \infty} w_n @ \lim_n w_n
1000.5 @ 1{,}000.5 @ 1\,000{,}5
\sin\frac{30 \pi}{180} @ \sin 30^\circ @ \sin 30°
\frac{d}{dx} (x \sin x) @ (x \sin x)'
"""


@pytest.mark.parametrize("row", rows(SPELLINGS), ids=lambda row: row[0])
def test_spellings_of_one_thing(row):
    plain, *others = row
    assert not opaque(side(plain))
    for other in others:
        assert side(other) == side(plain), other


def test_marks_are_parts_of_names():
    names = ["x", "X", r"\hat x", r"\bar{x}", r"\tilde x", "x^*", "x'", r"\mathbf{x}", r"x_{\max}", "x_0"]
    assert len({side(name) for name in names}) == len(names)
    assert all(side(name).op is Op.VARIABLE for name in names)
    assert side("x^{(i)}").op is Op.APPLY


def test_cases():
    term = side(r"\begin{cases} x & \text{if } x \ge 0, \\ -x & \text{otherwise.} \end{cases}")
    assert term == build(Op.IF, x >= 0, x, -x)


def test_the_document_settles_products_against_applications():
    assert side("u(x + y)", "u(0) = 1").op is Op.APPLY
    assert side("u(x + y)", "u^2 = 1").op is Op.MUL
    assert side("A(B C)", r"A^\top A = I").op is not Op.APPLY


def test_both_readings_are_kept_where_nothing_settles_it():
    (link,) = links("u(x + y) = q")
    assert {each.args[0].op for each in (link.claim, *link.alternatives)} == {Op.APPLY, Op.MUL}


def test_a_prime_is_a_transpose_where_the_document_uses_it_so():
    assert claim(r"(y - X b)' y = y' y - b' X' y", "X' X = S") == claim(
        r"(y - X b)^\top y = y^\top y - b^\top X^\top y", r"X^\top X = S"
    )


def test_pi_may_be_a_probability():
    assert side(r"\pi").op is Op.PI
    assert side(r"\pi", r"v = \pi (1 - \pi)").op is Op.VARIABLE


def test_an_estimator_is_random_though_a_function_takes_it():
    (estimator,) = claim(r"\mathrm{MSE}(\hat\theta) = \mathbb{E}[\hat\theta^2]").args[1].free
    assert estimator.random


def test_plus_or_minus():
    assert claim(r"x = \pm a") == equal(x, a) | equal(x, -a)
    assert claim(r"-(a \pm b) = -a \mp b").op is Op.AND


@pytest.mark.parametrize(
    "text",
    [
        *("[3.7]", r"|\{5\}|", "[7/2]", "(123)", "(f + g)(x)", r"\vec u \times \vec v", r"\int_0^1 u \, dv"),
        r"\left(\begin{array}{cc} a & b \\ c & d \end{array}\right)",
        r"\sum_{d \mid n, d > 1} d",
        r"\mathrm{KL}(p \| q)",
        r"\nabla f(x)",
    ],
)
def test_unknown_notation_is_not_taken_for_arithmetic(text):
    assert opaque(side(text))


@pytest.mark.parametrize(
    ("text", "token"),
    [
        (r"a \frob b = c", r"\frob"),
        ("(a + b = c", "("),
        ("2 3 = 6", "2"),
        (r"\sqrt[3]{} = 1", "missing"),
        ("x^10 = 1", "^"),
        (r"1/3 = 0.\overline{3}", "recurring"),
        (r"x = \only<1>{1} \only<2>{2}", r"\only"),
        ("sqrt(x) = y", "sqrt"),
        (r"a {b + c} = d", "braces"),
    ],
)
def test_what_is_not_understood_is_named(text, token):
    (link,) = links(text)
    assert link.claim is None
    assert token in link.unread


@pytest.mark.parametrize("text", [r"x \approx y", "x = y + O(y^2)", r"\pi = 3.14\ldots", r"x \propto y"])
def test_approximations(text):
    assert [link.kind for link in links(text)] == [Kind.APPROXIMATE]


def test_a_chain_runs_across_rows_and_ignores_what_stands_beside_it():
    found = links(
        r"a &\overset{(i)}{=} b \tag{1} \\ &\quad + x && \text{(by \eqref{e})} \\"
        r"&\le y, \label{last} \quad \text{as claimed.}"
    )
    assert [link.claim for link in found] == [equal(a, b + x), b + x <= y]
    assert found[1].labels == ("last",)


def test_an_unread_side_costs_only_its_links():
    assert [link.claim is None for link in links(r"a = b = \frob = x = y")] == [False, True, True, False]


def test_conditions_beside_a_chain():
    (chain,) = formula(r"\ln x \le x \quad \text{for all } x > 0").chains
    assert (chain.conditions, chain.general) == ((x > 0,), (x,))


def test_a_display_may_go_on_from_the_last():
    scope = Scope(notes=True)
    (chain,) = read_formula(r"\le x", scope, read_formula("a = b", scope)).chains
    assert chain.links[0].claim == (b <= x)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("10^{10^{10}} > 1", "digits"),
        ("(10^{9})! > 1", "digits"),
        ("1" * 2000 + " > 1", "digits"),
        ("(" * 100 + "x" + ")" * 100 + " = x", "nested"),
        (r"\sqrt{" * 100 + "x" + "}" * 100 + " = x", "nested"),
        ("x + " * 20_000 + "x = 1", "longer"),
    ],
    ids=["tower", "factorial", "numeral", "brackets", "braces", "length"],
)
def test_limits(text, cause):
    assert all(link.claim is None and cause in link.unread for link in links(text))
    assert links(text)


@pytest.mark.parametrize("text", [r"x \pm 1 > 0", r"1/2 \, x = y", "f(x, y) = f", r"\nabla \cdot F = 0"])
def test_a_lone_claim_is_never_guessed(text):
    assert query_step(text).claim is None


def test_beside_a_statement_about_its_law_a_relation_holds_surely():
    step = query_step(r"\mathbb{E}[X^2] = 0 \iff X = 0", [r"X \text{ is a random variable}"])
    assert step.claim.args[1] == build(Op.SURELY, equal(X, 0))


def test_a_statement_in_brackets_is_no_subject_of_the_next():
    step = query_step(r"(x = 0 \text{ or } x = 1) \text{ and } y = a")
    assert step.claim == (equal(x, 0) | equal(x, 1)) & equal(y, a)


def test_moments_in_words():
    mu, sigma = variable(r"\mu"), variable(r"\sigma")
    text = r"$X$ is a random variable with finite mean $\mu$ and variance $\sigma^2$"
    mean, variance = read_assumption(text, Scope(notes=True)).facts
    assert (mean, variance.args[1]) == (equal(expectation(X), mu), sigma**2)


def operators(term):
    return {term.op}.union(*map(operators, term.args))


def test_a_word_in_italics_is_one_name():
    assert side("Regret_T") == side(r"\mathrm{Regret}_T")
    assert [side(each).op for each in ("abcd", "bcda", "mgh", "xyzw", "Cxy")] == [Op.MUL] * 5


def test_a_wide_space_parts_two_formulas():
    assert [link.claim for link in links(r"a = b ~~~~ x = y")] == [equal(a, b), equal(x, y)]


def test_a_reason_in_the_left_margin_is_no_side():
    _, second = links(r"a &= b \\ (Hoeffding) &\le x")
    assert (second.claim, "Hoeffding" in second.remarks[0]) == (b <= x, True)


def test_nabla_with_an_index_may_name_a_gradient():
    assert not opaque(side(r"\langle \nabla_t, x \rangle"))


def test_a_norm_with_an_exponent_may_be_of_a_random_number():
    assert {each.sort for each in claim(r"\mathbb{E}[U V] \le \|U\|_p").args[0].free} == {REAL}


@pytest.mark.parametrize(
    "text",
    [
        r"\mathbb{E}_{\xi_{1:n}}[@ Y]",
        r"\underset{x \sim p}{\mathbb{E}}[@ x]",
        r"\mathbb{E}_{i_t \sim p_t}[@ \ell_{i_t}]",
        r"\int @ f(x) \, d\mu(x)",
        r"\int @ f(x) \, \mu(dx)",
        r"\int @ f(x) \, dx",
        r"\sup_{\|v\| \le 1} @ \langle u, v \rangle",
        r"N(@, \|\cdot\|)",
    ],
)
def test_unfamiliar_operators_keep_their_operands(text):
    term = side(text.replace("@", r"\sqrt{2}"))
    assert Op.POW in operators(term)
    assert term == side(text.replace("@", r"\sqrt 2")) != side(text.replace("@", r"\sqrt{3}"))


def test_what_an_operator_runs_over_tells_it_from_others():
    texts = (r"\mathbb{E}_{x \sim p}[f(x)]", r"\mathbb{E}_{x \sim q}[f(x)]", r"\mathbb{E}_X[X Y]")
    texts += (r"\mathbb{E}_Y[X Y]", r"\int f(x) d\mu(x)", r"\int f(x) d\nu(x)", r"\int_A f(x) d\nu(x)")
    assert len(set(map(side, texts))) == len(texts)
    assert side(r"\int f(x) d\mu(x)") == side(r"\int f(y) \mu(dy)")


def test_what_is_unknown_is_not_taken_to_be_finite_or_constant():
    assert claim(r"\sum_n a_n < \infty").op is not Op.LT
    assert side(r"\mathbb{E}[p(y_i \mid x_i)]").args[0].random
    assert claim(r"\mathbb{E}[f_i(x)] = f_i(x)").args[0].op is not Op.EXPECTATION
