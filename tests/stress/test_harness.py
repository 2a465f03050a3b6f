"""The search: does it reach admissible points, break what is false, and leave alone what is true?"""

from fractions import Fraction

import pytest
from sympy import Rational, Sum, exp, log

from chalkcheck import (
    Between,
    E,
    Eq,
    ForAll,
    Independent,
    Le,
    Measurable,
    P,
    Proof,
    UsageError,
    Var,
    filtrations,
    functions,
    integers,
    notion,
    random_variables,
    sequences,
    sigma_algebras,
    sqrt,
    stress,
    symbols,
    tilted,
)
from chalkcheck.experiments import Status, value
from chalkcheck.refute.stress.describe import exactly
from chalkcheck.refute.stress.harness import stress_sequent

a, b, s, x, y, mu = symbols("a b s x y mu")
t, T = integers("t T")
X, Y = random_variables("X Y")
G, F, f = sigma_algebras("G"), filtrations("F"), functions("f")
Z, c = sequences("Z", random=True), sequences("c")
S = Sum(Z[t], (t, 1, T))

MARTINGALE = [
    ForAll(t, Measurable(Z[t], F[t])),
    ForAll(t, Between(-1, Z[t], 1)),
    ForAll(t, Eq(E(Z[t], given=F[t - 1]), 0)),
    T >= 1,
]

# The assumptions, a claim that follows from them, and a near one that does not.
PAIRS = {
    "strict": ([], Le(1 + x, exp(x)), 1 + x < exp(x)),
    "narrow": (
        [x > 10**9, x < 10**9 + Rational(1, 10**9)],
        Le(x, 10**9 + 1),
        Le(x, 10**9 + Rational(1, 10**10)),
    ),
    "equation": ([x > 0, Eq(y, sqrt(log(1 + x)))], Le(y**2, x), Le(y, x)),
    "interior": ([x > 0], Le(-1 / exp(1), x * log(x)), Le(Rational(-3678794, 10**7), x * log(x))),
    "sequence": (
        [ForAll(t, Between(0, c[t], 1)), T >= 1],
        Le(Sum(c[t] ** 2, (t, 1, T)), T),
        Le(Sum(c[t], (t, 1, T)), 3),
    ),
    "function": ([], Eq((f(x) ** 2).diff(x), 2 * f(x) * f.prime(x)), Eq(f(x + y), f(x) + f(y))),
    "mean": (
        [Between(0, X, 1), Eq(E(X), Rational(1, 3))],
        Le(Var(X), Rational(2, 9)),
        Le(Var(X), Rational(1, 5)),
    ),
    "Markov": ([X >= 0, s > 0], Le(P(s <= X), E(X) / s), Le(P(s <= X), E(X) ** 2 / s**2)),
    "tilt": (
        [Between(a, X, b)],
        Le(Var(X, law=tilted(exp(s * X))), (b - a) ** 2 / 4),
        Le(Var(X, law=tilted(exp(s * X))), Var(X)),
    ),
    "independent": ([Independent(X, Y)], Eq(E(X * Y), E(X) * E(Y)), Eq(Var(X - Y), Var(X) - Var(Y))),
    "measurable": (
        [Measurable(Y, G)],
        Eq(E(X * Y, given=G), Y * E(X, given=G)),
        Eq(E(X * Y, given=G), Y * E(X)),
    ),
    "supermartingale": (
        [
            ForAll(t, Measurable(Z[t], F[t])),
            ForAll(t, Z[t] >= 0),
            ForAll(t, Le(E(Z[t], given=F[t - 1]), Z[t - 1])),
            T >= 1,
        ],
        Le(E(Z[T]), E(Z[0])),
        Le(Z[T], Z[0]),
    ),
    "martingale": (MARTINGALE, Le(E(S**2), T), Le(E(S**2), E(S) ** 2)),
}


@pytest.mark.parametrize("name", PAIRS)
def test_the_true_claim_holds_and_the_false_one_breaks(name, monkeypatch):
    monkeypatch.setattr(
        "chalkcheck.experiments.stress_sequent",
        lambda *args, **named: stress_sequent(*args, **named, shrink=False),
    )
    assumptions, true, false = PAIRS[name]
    held = stress(true, assumptions, examples=20)
    assert (held.status, held.admissible >= 10) == (Status.HELD, True)
    assert stress(false, assumptions, examples=200).status is Status.BROKEN


def test_a_violation_of_hoeffdings_lemma_is_shrunk_to_a_fair_coin():
    found = stress(
        Le(log(E(exp(s * X))), s * E(X) + s**2 * (b - a) ** 2 / Rational(8001, 1000)), Between(a, X, b)
    )
    numbers = found.violation.numbers
    assert "probability $(0.5, 0.5)$" in str(found.violation)
    assert numbers["a"] == 0
    assert all(max(n.numerator, n.denominator) <= 100 for n in numbers.values())


def test_the_tightest_link_of_a_chain_is_reported():
    found = stress(Between(x / 4, x, x + 1), Between(1, x, 9), examples=30)
    assert found.finding().ratio == "0.9"


def test_a_notion_is_written_out():
    assert stress(Le(notion("sech", x), 1), examples=20).status is Status.HELD
    assert stress(Le(notion("SD", X), Var(X)), examples=50).status is Status.BROKEN


def test_a_notion_that_stays_folded_gets_no_arbitrary_value():
    finding = stress(Le(notion("H", 2 * X), notion("H", X)), examples=20).finding()
    assert finding.status is Status.INCONCLUSIVE
    assert "it has no value for the notation $H(" in str(finding)


def test_no_admissible_point_is_no_pass():
    finding = stress(Le(x, x + 1), [x > 1, x**2 < 1], examples=20).finding()
    assert (finding.status, finding.passed, finding.case) == (
        Status.INCONCLUSIVE,
        False,
        "none met the assumptions",
    )


def test_a_sampled_assumption_does_not_license_a_violation():
    assert stress(Le(x, 0), ForAll(t, Le(x, 1 / (1 + t**2))), examples=30).status is not Status.BROKEN


def test_a_point_with_no_value_is_reported():
    assert "no value at $x = 0$" in stress(Le(log(x), x), examples=20).finding().case


def test_a_run_repeats_and_leaves_no_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    first, second, other = (
        stress(Le(2 * x * y, x**2 + y**2 + 1), examples=30, seed=n).finding() for n in (1, 1, 2)
    )
    assert first == second != other
    assert not list(tmp_path.iterdir())


def test_a_fact_brings_its_hypotheses_and_a_symbol_its_sign():
    proof = Proof("Squares")
    with proof.assuming(Between(0, x, 1)):
        fact = proof.claim(Le(x**2, x))
    assert stress(fact, examples=20).status is Status.HELD
    assert stress(fact.at(x=2 * y), examples=20).tightest.numbers["y"] <= Fraction(1, 2)
    z = symbols("z", positive=True)
    assert stress(Le(1, 1 + z), examples=20).status is Status.HELD


def test_the_authors_example_serves_when_no_point_can_be_built():
    proof = Proof("A rare law")
    with proof.lemma("rare"):
        proof.assume(Eq(E(X**2), 13), Eq(E(X**3), 63))
        proof.example({X: [1, 5]})
        proof.state(Le(2 * s * E(X), s**2 + 13))
    step = proof.steps[-1]
    assert stress_sequent(step.sequent, examples=20).status is Status.INCONCLUSIVE
    assert stress_sequent(step.sequent, examples=20, witness=step.example).admissible > 10


@pytest.mark.parametrize(
    "misuse",
    [
        lambda: stress(Le(x, 1), ["x < 0"]),
        lambda: stress(Le(x, 1), at=[{y: 1}]),
        lambda: stress(Le(x, 1), at=[{x: 0.5}]),
        lambda: stress(Le(x, 1), examples=0),
        lambda: value(x + y, {x: 1}),
    ],
)
def test_misuse_is_refused(misuse):
    with pytest.raises(UsageError):
        misuse()


@pytest.mark.parametrize(
    ("number", "text"),
    [
        (Fraction(1, 8), "0.125"),
        (Fraction(-1, 3), "-1/3"),
        (1 - Fraction(1, 10**30), "1 - 10^{-30}"),
        (Fraction(10**30 + 25), "10^{30} + 25"),
        (Fraction(10**7, 3 * 10**7 + 1), r"0.333333\ldots"),
    ],
)
def test_numbers_are_shown_exactly_or_marked_as_cut(number, text):
    assert exactly(number) == text
