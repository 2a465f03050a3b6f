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
