"""What a SymPy expression becomes, since that is what gets checked."""

from fractions import Fraction

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st
from sympy import Abs, Derivative, Integral, Lambda, Limit, Piecewise, Rational, Sum, Symbol, exp, log, oo

import chalkcheck as cc
from chalkcheck import E, Eq, Exists, ForAll, Le, Maximum, P, UsageError, sqrt
from chalkcheck.refute.stress.oracle import evaluate
from chalkcheck.refute.stress.point import Point
from chalkcheck.script.convert import formula
from chalkcheck.script.names import shown
from chalkcheck.terms import INTEGER, Op, all_of, exists, forall, implies, summation, variable
from chalkcheck.terms.printing import latex

a, b, s, x, y = cc.symbols("a b s x y")
lam = cc.symbols("lambda", positive=True)
k, t, T = cc.integers("k t T")
X, Y = cc.random_variables("X Y")
c = cc.sequences("c")
f = cc.functions("f")


def term(expression):
    return formula(expression).term


def printed(expression):
    return latex(term(expression)).replace(r"\,", " ").replace(r"\left", "").replace(r"\right", "")


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ((b - a) ** 2, "(b - a)^2"),
        (s**2 * (b - a) ** 2 / 8, r"\frac{s^2 (b - a)^2}{8}"),
        (x - (a + b) / 2, r"x - \frac{a + b}{2}"),
        (1 - x, "1 - x"),
        (t + 1, "t + 1"),
        (x**-3, r"\frac{1}{x^3}"),
        (-2 * x**2 / y, r"-\frac{2 x^2}{y}"),
        (X * s, "s X"),
        (sqrt(T / 2), r"\sqrt{\frac{T}{2}}"),
        (Abs(a - X), "|X - a|"),
        (f(0) + x**2 * f.prime.prime(0) + x * f.prime(0), "f(0) + x f'(0) + x^2 f''(0)"),
        (cc.group(x - y) + cc.group(y - lam**2), r"(x - y) + (y - \lambda^2)"),
    ],
)
def test_terms_come_in_the_order_of_the_blackboard(expression, expected):
    assert printed(expression) == expected


leaves = st.sampled_from([a, b, x]) | st.fractions(-3, 3, max_denominator=4).map(Rational)
expressions = st.recursive(
    leaves,
    lambda inner: st.one_of(
        st.builds(sympy.Add, inner, inner, inner),
        st.builds(sympy.Mul, inner, inner),
        st.builds(lambda p, q: p - q, inner, inner),
        st.builds(lambda p, q: p / (1 + q**2), inner, inner),
        st.builds(lambda p, n: (1 + Abs(p)) ** n, inner, st.integers(-2, 2)),
        st.builds(sympy.Max, inner, inner),
    ),
    max_leaves=7,
)


@settings(max_examples=80, derandomize=True, deadline=None, database=None)
@given(expressions)
def test_rearranging_keeps_the_value(expression):
    values = {a: Fraction(2, 3), b: Fraction(-7, 5), x: Fraction(11, 2)}
    point = Point({term(symbol): value for symbol, value in values.items()})
    assert evaluate(term(expression), point) == expression.subs(values)


def test_a_sign_guards_a_quantified_symbol():
    v = variable(r"\lambda")
    assert term(ForAll(lam, Le(0, lam))) == forall(v, implies(v > 0, term(Le(0, lam))))
    assert term(Exists(lam, Le(lam, 1))) == exists(v, all_of([v > 0, v <= 1]))


def test_a_range_guards_a_quantified_symbol():
    i, n = variable("t", INTEGER), variable("T", INTEGER)
    assert term(ForAll((t, 1, T), t <= 5)) == forall(i, implies(term(Le(1, t)) & (i <= n), i <= 5))
    assert term(ForAll((t, 1, oo), t <= 5)) == forall(i, implies(i >= 1, i <= 5))


def test_nested_sums_keep_their_order():
    i, j, n = (variable(name, INTEGER) for name in "ktT")
    assert term(Sum(k, (k, 1, t), (t, 1, T))) == summation(j, 1, n, summation(i, 1, j, i))


def test_limits_keep_their_side():
    assert [term(Limit(1 / x, x, 0, side)).data for side in ("+", "-", "+-")] == [1, -1, 0]


def test_indices_may_be_random_and_several():
    N = cc.functions("N", indices=1, of=int, random=True)
    arm = cc.sequences("I", random=True, integer=True)
    assert printed(N[k](t) - c[arm[t]]) == "N_k(t) - c_{I_t}"
    assert term(c[arm[t]]).random
    assert not term(E(c[arm[t]])).random


def test_a_variable_that_is_given_stands_for_its_sigma_algebra():
    assert term(E(X, given=Y)) == term(E(X, given=cc.sigma(Y))) != term(E(X))


def test_sympy_differentiates_under_the_expectation_but_not_the_law():
    assert E(exp(s * X)).diff(s) == E(X * exp(s * X))
    assert isinstance(E(X, law=cc.tilted(exp(s * X))).diff(s), Derivative)
    assert f(s**2).diff(s) == 2 * s * f.prime(s**2)


def test_substitution_respects_binders():
    highest = Maximum(c[t] + k, (t, 1, T))
    assert highest.subs(t, 3) == highest
    assert term(highest.subs(k, t)) == term(Maximum(c[k] + t, (k, 1, T)))
    assert c[t + 1].subs(c, Lambda(k, k**2)) == (t + 1) ** 2


def test_relations_do_not_collapse():
    assert term(cc.Gt(lam, 0)).op is Op.GT
    assert term(Eq(x, x) & cc.Gt(exp(x), 0)).op is Op.AND


@pytest.mark.parametrize(
    ("expression", "complaint"),
    [
        (0.5 * x, "float"),
        (lam > 0, "became True"),
        (x == y, "became False"),
        ("x + 1", "not a formula"),
        (x + Symbol("x", positive=True), "two different symbols are called x"),
        (lam + cc.symbols(r"\lambda"), "two different symbols"),
        (ForAll(x, x <= Symbol("x", positive=True)), "two different symbols"),
        (Symbol("n", even=True), "cannot be recorded"),
        (Symbol("z", imaginary=True), "cannot be recorded"),
        (sympy.Dummy("x"), "Dummy"),
        (Sum(k, (k, 5, 2)), "reversed"),
        (Sum(Abs(lam), (lam, -3, 3)), "declared positive"),
        (Integral(Abs(lam), (lam, -1, 1)), "declared positive"),
        (Limit(1 / lam, lam, 0, "-"), "declared positive"),
        (Integral(t, (t, 0, 1)), "real variable"),
        (Integral(x, x), "both of its limits"),
        (Derivative(X**2, X), "not random"),
        (Piecewise((1, x > 0)), "must end with"),
        (c[x], "not an integer"),
        (cc.sequences("p", indices=2)[t], "lacks an index"),
        (E(X, given=Y > 0), "law=conditioned"),
        (P(X), "not well formed"),
        (ForAll((t, 1, t), t <= 1), "its own range"),
        (sympy.Function("g")(x), "`functions`"),
        (sympy.I * x, "no meaning"),
        (log(x) / 0, "no meaning"),
    ],
)
def test_what_has_no_single_meaning_is_refused(expression, complaint):
    with pytest.raises(UsageError, match=complaint):
        formula(expression)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("lambda", r"\lambda"),
        ("muhat", r"\hat{\mu}"),
        ("x_1", "x_{1}"),
        ("gap", r"\mathrm{gap}"),
        (r"\hat{\mu}_{\max}^*", r"\hat{\mu}_{\max}^*"),
        (r"\overline{\mathcal{R}}", r"\overline{\mathcal{R}}"),
    ],
)
def test_names_are_shown_as_latex(name, expected):
    assert shown(name) == expected


@pytest.mark.parametrize("name", ["e", "2", "x^2", "a+b", "-x", r"\input{notes}", r"x_{\input}", r"\hat{x"])
def test_a_name_cannot_pass_for_a_formula(name):
    with pytest.raises(UsageError):
        shown(name)
