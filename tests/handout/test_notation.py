import pytest

from chalkcheck.messages import InputError
from chalkcheck.report.handout import Edition, handout


def shown(course_of, formula, written):
    course = course_of(f"proof.show({formula}, r'{written}')\nproof.claim(Le({formula}, z))")
    return handout(course, Edition())


@pytest.mark.parametrize(
    ("formula", "written"),
    [
        ("x**2 / 8 - x * y", r"-y x + \frac{x^2}{8}"),
        ("x**2 * y / 8", r"\frac{x^2}{8} y"),
        ("exp(x * y / 2)", r"e^{y x/2}"),
        ("Sum(k**-3, (k, 1, n))", r"\sum_{k=1}^n k^{-3}"),
        ("E(y * random_variables('X'))", r"\mathbb{E}[X y]"),
    ],
)
def test_a_script_may_reorder_and_regroup(course_of, formula, written):
    assert rf"{written} \le z" in shown(course_of, formula, written)


@pytest.mark.parametrize(
    ("formula", "written"),
    [
        ("x**2 / 8", r"\frac{x^2}{9}"),
        ("x - y", "y - x"),
        ("x + y", "x + y + y"),
        ("x + 1", r"\frac{x^2 - 1}{x - 1}"),
        ("x * y", r"\frac{x}{1/y}"),
        ("x + y", r"x + \phantom{y}"),
        ("x + y", r"y + x \le 3"),
        ("x + y", r"y + \mystery{x}"),
        ("Sum(k, (k, 1, n))", r"\sum_{k=0}^n k"),
    ],
)
def test_it_may_change_nothing_else(course_of, formula, written):
    with pytest.raises(InputError, match=r"script\.py:\d+: `show`"):
        shown(course_of, formula, written)


def test_a_step_may_be_turned_round_but_not_reversed(course_of):
    source = "proof.show(x <= x**2 + 1, r'{}')\nproof.claim(x <= x**2 + 1)"
    assert r"x^2 + 1 \ge x" in handout(course_of(source.format(r"x^2 + 1 \ge x")), Edition())
    with pytest.raises(InputError, match="reorder"):
        handout(course_of(source.format(r"x^2 + 1 \le x ")), Edition())


def test_a_formula_is_restyled_under_a_sum_and_in_hypotheses(course_of):
    course = course_of("""
proof.show(k * x, "x k")
proof.assume(k * x >= 0)
proof.claim(Sum(k * x, (k, 1, n)) <= z)
""")
    text = handout(course, Edition())
    assert r"\sum_{k=1}^n x k \le z" in text
    assert text.count(r"$x k \ge 0$") == 1
    assert "k x" not in text


RATES = 'T = integers("T")\neta, p = symbols("eta"), sequences("p")\n'


@pytest.mark.parametrize(
    ("typed", "printed"),
    [
        ("eta * T", r"\eta T"),
        ("T * eta", r"T \eta"),
        ("y * x**2 / 8", r"\frac{y x^2}{8}"),
        ("p[k] * x * 2", "2 p_k x"),
        ("(1 - x) * y", "(1 - x) y"),
        ("Sum(p[k], (k, 1, n)) * x", r"x \sum_{k=1}^n p_k"),
    ],
)
def test_factors_come_as_they_were_typed(course_of, typed, printed):
    assert rf"{printed} \le z" in handout(course_of(f"{RATES}proof.claim({typed} <= z)"), Edition())


def test_the_commoner_order_is_used_throughout(course_of):
    source = "proof.claim(eta * T <= z)\nproof.claim(eta**2 * T <= y)\nproof.claim(T * eta <= x)"
    assert r"\eta T \le x" in handout(course_of(RATES + source), Edition())


def test_reading_the_order_runs_none_of_the_authors_functions(course_of, capsys):
    course_of("def noisy():\n    print('called')\n    return y\nproof.claim(noisy() * x <= z)")
    assert capsys.readouterr().err.count("called") == 1


def test_a_sum_of_cases_is_a_sum_over_the_condition(course_of):
    source = "from sympy import Piecewise\nshare = Piecewise((1 / p[k], p[k] > 0), (0, True))\n"
    text = handout(course_of(f"{RATES}{source}proof.claim(Sum(share, (k, 1, n)) >= z)"), Edition())
    assert r"\sum_{1 \le k \le n : p_k > 0} \frac{1}{p_k}" in text


@pytest.mark.parametrize(
    ("hypotheses", "said"),
    [
        ("n >= 1, Between(1, k, n)", r"Suppose that $1 \le k \le n$."),
        ("n >= 1, n >= 2", r"Suppose that $n \ge 2$."),
        ("n >= 1, n > 0", "Suppose that $n > 0$."),
        ("n >= 1, Between(0, k, n)", r"Suppose that $n \ge 1$ and $0 \le k \le n$."),
        ("T >= 1, n >= 1, ForAll((k, 1, T), Between(1, p[k], n))", r"Suppose that $T \ge 1$, and that"),
        ("n >= 1, ForAll((k, 1, T), Between(1, p[k], n))", r"Suppose that $n \ge 1$, and that"),
    ],
)
def test_a_hypothesis_is_left_out_only_if_the_others_imply_it(course_of, hypotheses, said):
    source = f"with proof.lemma('L'):\n    proof.assume({hypotheses})\n    proof.state(x <= z)"
    assert said in handout(course_of(RATES + source), Edition())
