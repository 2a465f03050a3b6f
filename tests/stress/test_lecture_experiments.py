"""The lectures' algorithms and dynamic programmes, against known values, and their experiments."""

import sys
from importlib import import_module
from pathlib import Path

import numpy as np
import pytest

FOLDER = Path(__file__).parents[2] / "proofs" / "experiments"


@pytest.fixture
def course(monkeypatch):
    monkeypatch.syspath_prepend(FOLDER)
    yield import_module("algorithms"), import_module("worst_cases")
    del sys.modules["algorithms"], sys.modules["worst_cases"]


@pytest.fixture
def by_name(experiments):
    return {each.name: each for each in experiments}


def test_every_bound_holds_and_every_tightened_one_breaks(by_name):
    for experiment in by_name.values():
        assert [finding for finding in experiment.findings if not finding.passed] == []
        tightened = [finding.tightened for finding in experiment.findings]
        assert any(tightened) and not all(tightened)


def test_an_eighth_is_approached(by_name):
    for name in ("hoeffding_two_point", "hoeffding_more_atoms"):
        assert 0 < by_name[name].findings[0].slack < 1e-20


def test_the_search_finds_the_constant_of_kearns_and_saul(by_name):
    slacks = [finding.slack for finding in by_name["kearns_saul"].findings if not finding.tightened]
    assert len(slacks) == 5
    assert all(0 < slack < 1e-8 for slack in slacks)


def test_no_curve_passes_its_bound(by_name):
    figures = [figure for each in by_name.values() for figure in each.figures]
    assert len(figures) == 4
    for bound, *curves in (figure.curves for figure in figures):
        assert bound.bound and curves
        assert all(np.all(np.array(curve.y) <= np.array(bound.y) + 1e-15) for curve in curves)


def test_adahedge_follows_the_leader_and_then_learns_its_rate(course):
    learner = course[0].AdaHedge.start(1, 2).after(np.array([[1.0, 0.0]]))
    assert learner.gap == pytest.approx([0.5])
    assert learner.weights[0] == pytest.approx([0.2, 0.8])  # the rate is 2 ln 2


def test_randomised_play_has_the_expected_regret_on_average(course):
    def opponent(weights, drawn):
        return np.eye(3)[drawn]

    regret, expected = course[0].predict(opponent, 20_000, 3, 5, np.random.default_rng(0))
    assert regret.mean(axis=0) == pytest.approx(expected.mean(axis=0), abs=0.03)
    assert regret.std() > expected.std() / 2


def test_the_worst_martingale(course):
    worst = course[1].worst_martingale
    assert worst([1], lambda S: S >= 0.75) == pytest.approx([0.25])
    assert worst([1, 1], lambda S: abs(S) >= 1) == pytest.approx([0.5])
    assert worst([1, 1], lambda S: S >= 1.9) == pytest.approx([0.05**2])


def test_the_worst_opponent_in_two_rounds(course):
    # After one round the weights are 1/5 and 4/5, and the opponent gives the loss to the favourite.
    opponents = course[1].Opponents(2)
    assert opponents.expected_regrets() == pytest.approx([0.5, 0.7])
    assert opponents.worst_chance(lambda t, regret, expected: (t == 2) * regret, 0.5) == pytest.approx(0.6)


def test_optional_stopping_passes_delta_at_fifty_two_pulls(course):
    def deviates(pulls, centred):
        return centred >= np.sqrt(pulls * np.log(20) / 2)

    assert course[1].worst_sampling(0.5, 52, deviates) == pytest.approx(228568070992043 / 2**52)
    assert course[1].worst_sampling(0.5, 51, deviates) < 0.05


def test_the_exact_law_of_ucb_agrees_with_its_simulation(course):
    means = np.array([0.3, 0.6, 0.8])
    *_, exact = course[1].expected_pulls(means, 15)
    *_, simulated = course[0].ucb(means, 20_000, 15, np.random.default_rng(0))
    assert exact.sum() == pytest.approx(15)
    assert exact[0] < exact[1] < exact[2]
    assert simulated.mean(axis=0) == pytest.approx(exact, abs=0.05)


def test_selection(course):
    assert course[0].explore_uniformly(lambda n: np.array([[1, n, 2]]), 3, 11) == [1]
    classifiers, counts = np.array([[0, 0], [0, 1], [1, 1]]), np.array([[[3, 1], [1, 2]]])
    assert course[0].minimise_empirical_risk(classifiers, counts) == [1]
