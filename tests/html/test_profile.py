"""The samples behind a plot are the two sides, at points that meet the assumptions."""

import pytest

from chalkcheck.read.query import query_step
from chalkcheck.refute.describe import describe
from chalkcheck.refute.search import find_counterexample


def example(claim, *assumptions):
    return describe(find_counterexample(query_step(claim, assumptions).sequent).counterexample)


def test_a_real_variable_moves_within_the_assumptions():
    found = example(r"x^2 \ge x", r"0 < x \le \frac{3}{4}")
    (x, left, right), *samples = found.profile
    assert found.along == "x"
    assert left < right
    assert (x, left, right) in samples
    assert len(samples) > 10
    assert all(0 < x <= 0.75 and (left, right) == pytest.approx((x**2, x)) for x, left, right in samples)


def test_an_integer_takes_whole_steps():
    found = example(r"\sum_{k=1}^n k = \frac{n (n - 1)}{2}", r"n \in \mathbb{N}")
    assert len(found.profile) > 5
    assert all((left, right) == (n * (n + 1) / 2, n * (n - 1) / 2) for n, left, right in found.profile)


@pytest.mark.parametrize(
    ("claim", "assumption", "along"),
    [
        (r"\mathbb{E}[X^2] \le \mathbb{E}[X]^2", r"X \text{ is a random variable}", r"X(\omega = 1)"),
        (r"\|v\| \ge \|v\|_1", r"v \in \mathbb{R}^2", "v_1"),
        (r"\sum_{k=1}^2 a_k^2 \le a_1 a_2", r"a_1 \ge 0", "a_1"),
    ],
)
def test_with_no_number_to_move_an_entry_moves(claim, assumption, along):
    assert example(claim, assumption).along == along


def test_a_claim_with_no_variable_has_its_two_values_alone():
    found = example(r"\frac{1}{2} = 1")
    assert (found.along, found.profile) == ("", ((0, 0.5, 1),))
