"""Is the counterexample found, and is it the simplest?"""

from fractions import Fraction

import pytest

from chalkcheck.kernel.evaluation import OUTCOME, Random, World, holds
from chalkcheck.kernel.sequent import Sequent
from chalkcheck.read.query import query_step
from chalkcheck.refute.describe import describe
from chalkcheck.refute.numerals import exactly, numeral
from chalkcheck.refute.points import admissible_points
from chalkcheck.refute.rescue import rescuing_assumptions
from chalkcheck.refute.search import find_counterexample, find_witness
from chalkcheck.refute.simplify import merged
from chalkcheck.terms import BASE_LAW, INTEGER, bind, free_variables, number, probability, variable
from chalkcheck.terms.printing import latex

NATURAL, RANDOM = r"n \in \mathbb{N}", r"X \text{ is a random variable}"
HALF = r"\frac{1}{2}"


def sequent(claim, *assumptions):
    return query_step(claim, assumptions).sequent


def example(*statement):
    found = find_counterexample(sequent(*statement)).counterexample
    assert found is not None
    return describe(found)


@pytest.mark.parametrize(
    ("statement", "simplest"),
    [
        ((r"\sqrt{x^2} = x",), {"x": "-1"}),
        ((r"(x + y)^2 = x^2 + y^2",), {"x": "1", "y": "1"}),
        ((r"p (1 - p) < 1/4", "0 < p < 1"), {"p": HALF}),
        ((r"2^n \ge n^2", NATURAL), {"n": "3"}),
        ((r"\sum_{k=1}^n 1/k \le 3", NATURAL), {"n": "11"}),
        ((r"n^2 + n + 41 \ne 41^2", NATURAL), {"n": "40"}),
        ((r"(x - 2/7)^2 \ge 10^{-40}",), {"x": r"\frac{2}{7}"}),
        ((r"\frac{\ln x}{x} < 1/e", "x > 0"), {"x": r"e = 2.718\ldots"}),
        ((r"x > 0", "x^2 = 2"), {"x": r"-\sqrt{2} = -1.414\ldots"}),
        ((r"x > 0.6", "x e^x = 1"), {"x": r"0.5671\ldots"}),
        ((r"b = 0", "a b = 0"), {"a": "0", "b": "1"}),
        ((r"\lim_{x \to \infty} \frac{a x}{1 + a x} = 1", r"a \ge 0"), {"a": "0"}),
        ((r"\ln(-1 - x^2) = 0",), {r"\ln(-1 - x^2)": r"\text{undefined}"}),
    ],
)
def test_the_simplest_is_found(statement, simplest):
    assert dict(example(*statement).values) == simplest


@pytest.mark.parametrize(
    "statement",
    [
        (r"x^x \ge 0.69220063", "x > 0"),
        (r"\sin x \ge x - x^3/6.001", r"x \ge 0"),
        (r"\sin x + \cos x < \sqrt{2}",),
        (r"\ln \ln x < 6", r"x \ge 3"),
        (r"\tanh x = 1", r"x \ge 100"),
        (r"\cos x \ne x",),
        (r"\sum_{k=1}^n 1/k \le 25", NATURAL),
        (r"x y z \le 0.037", "x + y + z = 1", "x > 0", "y > 0", "z > 0"),
        (r"x + y < 17", "(x - 13)^2 + (y - 4)^2 < 10^{-6}"),
        (r"\sum_{i=1}^n p_i^2 \ge 1.01/n", NATURAL, r"n \ge 2", r"\sum_{i=1}^n p_i = 1"),
        (r"\binom{n}{k} \le (2.2 n/k)^k", NATURAL, r"k \in \mathbb{N}", r"1 \le k \le n"),
        (r"\|x\|_1 \le 2 \|x\|_2", r"x \in \mathbb{R}^n"),
        (r"\ln \mathbb{E}[e^{s X}] \le s \mathbb{E}[X] + s^2 (b - a)^2/8.001", RANDOM, r"a \le X \le b"),
        (
            r"\mathbb{E}[\mathbb{E}[X \mid \mathcal{G}] \mid \mathcal{H}]"
            r" = \mathbb{E}[\mathbb{E}[X \mid \mathcal{H}] \mid \mathcal{G}]",
            RANDOM,
        ),
        (
            r"\mathbb{P}(A \cap B \cap C) = \mathbb{P}(A) \mathbb{P}(B) \mathbb{P}(C)",
            *(
                rf"\mathbb{{P}}({x} \cap {y}) = \mathbb{{P}}({x}) \mathbb{{P}}({y})"
                for x, y in ("AB", "AC", "CB")
            ),
        ),
        (r"\mathbb{E}[X^2] < 1", RANDOM, r"\mathbb{E}[X] = 0", r"|X| \le 1"),
    ],
)
def test_those_that_hide_are_found(statement):
    assert find_counterexample(sequent(*statement), simple=False).counterexample


def test_a_law_is_a_table():
    found = example(r"\mathbb{E}[X^2] = (\mathbb{E}[X])^2", RANDOM, r"0 \le X \le 1")
    assert found.table[0] == (r"\omega", r"\mathbb{P}", "X")
    assert sorted(row[1:] for row in found.table[1:]) == [(HALF, "0"), (HALF, "1")]
    assert found.sides == (HALF, r"\frac{1}{4}")


def test_outcomes_that_look_alike_are_merged():
    x, y = variable("X", random=True), variable("Y", random=True)
    quarters = (Fraction(1, 4),) * 4
    world = merged(World({x: Random((0, 0, 1, 0)), y: Random((5, 5, 5, 6))}, quarters))
    assert world.weights == (Fraction(1, 2), Fraction(1, 4), Fraction(1, 4))
    assert world.values == {x: Random((0, 1, 0)), y: Random((5, 5, 6))}


def test_the_dimension_is_the_least():
    assert dict(example("A B = B A", r"A, B \in \mathbb{R}^{n \times n}").values)["n"] == "2"


def test_a_function_keeps_its_argument_apart_from_the_variables():
    found = example(r"f((x + y)/2) \ge (f(x) + f(y))/2", r"f \text{ is convex}")
    assert dict(found.values)["f(t)"] == "t^2"


@pytest.mark.parametrize(
    "statement",
    [(r"e^x \ge 1 + x",), (r"\cosh^2 x - \sinh^2 x = 1",), (r"\ln(x^2) = 2 \ln x", r"x \ne 0")],
)
def test_a_claim_that_holds_where_it_is_defined_is_only_tested(statement):
    search = find_counterexample(sequent(*statement), effort=0.3)
    assert search.counterexample is None
    assert search.tested > 10
    assert search == find_counterexample(sequent(*statement), effort=0.3)


def test_nothing_is_tested_under_a_contradiction():
    search = find_counterexample(sequent("x > 5", "x^2 < -1"), effort=0.3)
    assert (search.counterexample, search.tested) == (None, 0)


def test_a_point_that_cannot_be_evaluated_is_a_suspicion():
    search = find_counterexample(sequent(r"\lim_{x \to \infty} \sin(a x) = 0", "a > 0"), effort=0.3)
    assert search.counterexample is None
    assert search.suspicions[0] == {variable("a"): number(1)}


def test_an_author_gives_a_world_of_a_thousand_outcomes():
    count, k = variable("N", INTEGER, random=True), variable("k", INTEGER)
    claim = Sequent((count >= 1,), probability(count > 999) < Fraction(1, 501))
    hint = ((OUTCOME, number(1000)), (BASE_LAW, bind(k, k)), (count, OUTCOME))
    found = find_counterexample(claim, hint=hint).counterexample
    assert describe(found).sides[0].startswith(r"\frac{2}{1001}")


@pytest.mark.parametrize(
    "assumptions",
    [
        ("x^2 + y^2 = 3", "x > y", "y > 0"),
        ("e^x = 2 + x", "x > 0", r"\cos y = y"),
        (r"\epsilon = \sqrt{\frac{2 \ln t}{n}}", "t > 1", NATURAL, r"\epsilon < 1/10"),
        (r"m, n \in \mathbb{N}", "m n = 391", "1 < m < n"),
        (r"x \in \mathbb{R}^n", r"\|x\| = 1"),
        (r"f \text{ is strictly increasing}", "f(0) = 1"),
        (RANDOM, r"\mathbb{E}[X] = 0", r"\operatorname{Var}(X) = 1"),
        (NATURAL, r"n \ge 3", r"X_1, \dots, X_n \text{ are independent random variables}"),
    ],
)
def test_witnesses(assumptions):
    assert find_witness(sequent("0 < 1", *assumptions).assumptions)


@pytest.mark.parametrize(
    "assumptions",
    [("x < y", "y < x"), ("e^x = x",), (NATURAL, "n^2 = 2"), (RANDOM, r"X \ge 1", r"\mathbb{E}[X] < 1")],
)
def test_no_witness_for_a_contradiction(assumptions):
    assert not find_witness(sequent("0 < 1", *assumptions).assumptions)


def test_a_hint_does_not_part_assumptions_that_contradict_each_other():
    x, y = variable("x"), variable("y")
    assert find_witness([x > 0, y > x], hint=((x, number(1)),))
    assert not find_witness([x > 0, y < 0, x < y], hint=((x, number(1)),))
    assert not find_witness([x > 0, y < 0, x <= y], hint=((x, y),))


def test_admissible_points_are_many_and_admissible():
    assumptions = sequent("0 < 1", "0 < p < q < 1", r"r = \ln(q/p)", "r < s < r + 1/1000").assumptions
    points = admissible_points(assumptions, free_variables(*assumptions), 12)
    assert len(points) == 12
    assert all(holds(each, point, symbolic=True) for each in assumptions for point in points)


@pytest.mark.parametrize(
    ("statement", "rescue"),
    [
        ((r"\sqrt{x^2} = x",), r"x \ge 0"),
        ((r"x^2 \le x", "x > 0"), r"x \le 1"),
        ((r"e^x > 1 + x",), r"x \ne 0"),
        ((r"(a + b)^2 \ge a^2 + b^2",), r"a \ge 0 \text{ and } b \ge 0"),
        ((r"\mathbb{P}(X \ge t) \le \mathbb{E}[X]/t", RANDOM, "t > 0"), r"X \ge 0"),
        ((r"x + 1 = x",), None),
        ((r"x^2 \le 0", r"x \ge 0"), None),  # x ≤ 0 would leave a single point
    ],
)
def test_rescues(statement, rescue):
    claim = sequent(*statement)
    rescues = rescuing_assumptions(claim, find_counterexample(claim).counterexample)
    assert [latex(each) for each in rescues[:1]] == ([rescue] if rescue else [])


def test_numerals():
    assert [exactly(Fraction(each)) for each in ("-3/4", "0.001", "2e30", "1000003")] == [
        r"-\frac{3}{4}",
        "0.001",
        r"2 \cdot 10^{30}",
        "1000003",
    ]
    ends = (Fraction("2.7182818284"), Fraction("2.7182818285"))
    assert numeral(ends) == r"2.718\ldots"
    assert numeral(ends, unlike=(Fraction("2.71828"),) * 2) == r"2.7182818\ldots"
    assert numeral((Fraction("7.9984"), Fraction("8.0017"))) == r"8 \pm 0.002"


def test_a_short_search_sees_that_a_series_has_no_sum():
    claim = sequent(r"\sum_{k=0}^\infty (-1)^k = 1/2")
    assert find_counterexample(claim, effort=0.1).counterexample.meaningless == claim.claim.args[0]
