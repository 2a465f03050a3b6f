import numpy as np
import pytest
from mpmath import mp

from chalkcheck.experiments import Estimate, Status, average, compare, frequency


@pytest.mark.parametrize(("count", "runs"), [(0, 100), (3, 10), (37, 500), (50, 50)])
def test_the_limits_are_quantiles_of_beta_laws(count, runs):
    estimate = frequency(np.arange(runs) < count, risk=0.025)
    below = mp.betainc(count, runs - count + 1, 0, estimate.low, regularized=True) if count else 0.025
    above = mp.betainc(count + 1, runs - count, estimate.high, 1, regularized=True) if count < runs else 0.025
    assert (float(below), float(above)) == pytest.approx((0.025, 0.025), rel=1e-5)
    assert (estimate.low == 0, estimate.high == 1) == (count == 0, count == runs)


def test_the_limits_of_a_mean_allow_for_what_was_not_seen():
    uniform = average(np.random.default_rng(0).random(1000), 1)
    assert 0.35 < uniform.low < 0.5 < uniform.high < 0.65
    assert average(np.zeros(100), 1000).high > 10  # a chance of 1% at the ceiling is often missed
    with pytest.raises(ValueError, match="ceiling"):
        average([2], 1)


@pytest.mark.parametrize(
    ("quantity", "status"),
    [
        (1.0, Status.HELD),
        (1.001, Status.BROKEN),
        (Estimate(0.8, 0.7, 0.9), Status.HELD),
        (Estimate(0.9, 0.7, 1.1), Status.INCONCLUSIVE),
        (Estimate(1.1, 0.9, 1.3), Status.INCONCLUSIVE),
        (Estimate(1.2, 1.1, 1.3), Status.BROKEN),
    ],
)
def test_the_worst_trial_decides(quantity, status):
    trials = [("loose", 0.1, 1), ("worst", quantity, 1)]
    finding = compare("", "", trials)
    assert (finding.status, finding.passed) == (status, status is Status.HELD)
    assert finding.case.startswith("worst")
    assert compare("", "", trials, tightened=True).passed == (status is Status.BROKEN)


def test_nothing_passes_by_default():
    assert not compare("", "", []).passed
    with pytest.raises(ValueError, match="not a number"):
        compare("", "", [("case", float("nan"), 1)])
