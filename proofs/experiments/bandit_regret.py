"""The deviation lemma against the worst sampling rules, and the bounds on UCB against UCB."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import product

import numpy as np
from algorithms import Array, ucb
from worst_cases import expected_pulls, worst_sampling

from chalkcheck.experiments import Curve, Estimate, Figure, Finding, average, compare, experiment, frequency


def supermartingale(x: float, divisor: int, pulls: Array, centred: Array) -> Array:
    return np.exp(x * centred - x**2 * pulls / divisor)


def deviates(delta: float, divisor: int, pulls: Array, centred: Array) -> Array:
    return centred >= np.sqrt(pulls * np.log(1 / delta) / divisor)


def deviation(divisor: int, bound: str) -> str:
    return rf"$\mathbb{{P}}(\hat{{\mu}}_t - \mu \ge \sqrt{{\ln(1/\delta) / ({divisor} N(t))}}) \le {bound}$"


@experiment
def deviation_exact() -> Iterator[Finding]:
    """The supermartingale and the deviation lemma against the worst sampling rules"""
    method = "dynamic programming over all rules for pulling a Bernoulli arm"
    means = (0.1, 0.4, 0.5, 0.9)  # the lower deviation at a mean is the upper one at its complement
    for divisor in (8, 9):
        trials = (
            (
                rf"$\mu = {mean}$, $x = {x}$, $t = 50$",
                worst_sampling(mean, 50, partial(supermartingale, x, divisor)),
                1,
            )
            for mean, x in product(means, (-3, -1, -0.1, 0.1, 1, 3))
        )
        statement = rf"$\mathbb{{E}}[e^{{x Z_t - x^2 N(t) / {divisor}}}] \le 1$"
        yield compare(statement, method, trials, tightened=divisor > 8)
    chances = [
        (
            rf"$\mu = {mean}$, $\delta = {delta}$, $t = {t}$",
            worst_sampling(mean, t, partial(deviates, delta, 2)),
            t,
            delta,
        )
        for mean, delta, t in product((*means, 0.6), (0.3, 0.05, 0.001), (1, 2, 10, 52, 200))
    ]
    yield compare(deviation(2, r"t \delta"), method, ((case, p, t * delta) for case, p, t, delta in chances))
    yield compare(
        deviation(2, r"\delta"), method, ((case, p, delta) for case, p, _, delta in chances), tightened=True
    )


@experiment
def deviation_simulated() -> Iterator[Finding]:
    """The supermartingale and the deviation lemma at a long horizon"""
    runs, horizon, x, delta = 4000, 1000, 0.5, 1e-4
    pulls = np.arange(1, horizon + 1)
    centred = (np.random.default_rng(3).integers(2, size=(runs, horizon)) - 0.5).cumsum(axis=1)
    method = f"{runs} simulated runs of the rule that leaves a fair coin as soon as the event happens"
    for divisor in (8, 16):
        large = supermartingale(x, divisor, pulls, centred).max(axis=1) >= 5
        yield compare(
            rf"$\mathbb{{P}}(e^{{x Z_t - x^2 N(t) / {divisor}}} \ge 5) \le 1/5$",
            method,
            [(f"$x = {x}$, $t = {horizon}$", frequency(large), 1 / 5)],
            tightened=divisor > 8,
        )
    for divisor in (2, 12):
        deviated = deviates(delta, divisor, pulls, centred).any(axis=1)
        trial = rf"$\delta = {delta}$, $t = {horizon}$", frequency(deviated), horizon * delta
        yield compare(deviation(divisor, r"t \delta"), method, [trial], tightened=divisor > 2)


def regret_bound(gaps: Array, T: int) -> float:
    return (8 * np.log(T) / gaps[gaps > 0] + 2).sum()


def ucb_bounds(
    method: str, games: list[tuple[Array, int, Callable[[Array], Estimate | float]]]
) -> Iterator[Finding]:
    """A game is the arms' means, a horizon, and the expectation of a weighted sum of the pull counts."""
    pulls, regret, free = [], [], []
    for means, T, mean_of in games:
        gaps, arms = means.max() - means, len(means)
        case, lost = f"means {', '.join(map(str, means))}, $T = {T}$", mean_of(gaps)
        for i in np.flatnonzero(gaps):
            pulls.append((f"{case}, arm {i + 1}", mean_of(np.eye(arms)[i]), 8 * np.log(T) / gaps[i] ** 2 + 2))
        regret.append((case, lost, regret_bound(gaps, T)))
        free.append((case, lost, np.sqrt(8 * (arms - 1) * T * np.log(T)) + 2 * (arms - 1)))
    statements = {
        r"$\mathbb{E}[N_i(T)] \le 8 \ln T / \Delta_i^2 + 2$": pulls,
        r"$\bar{R}_T \le \sum_{\Delta_i > 0} (8 \ln T / \Delta_i + 2)$": regret,
        r"$\bar{R}_T \le \sqrt{8 (K-1) T \ln T} + 2 (K-1)$": free,
    }
    for statement, trials in statements.items():
        yield compare(statement, method, trials)
        stricter = ((case, value, bound / 20) for case, value, bound in trials)
        yield compare(f"{statement}, with a twentieth of the bound", method, stricter, tightened=True)


@experiment
def ucb_exact() -> Iterator[Finding]:
    """UCB at short horizons"""
    instances = [(pair, 40) for pair in product((0, 0.2, 0.5, 0.8, 1), repeat=2) if pair[0] != pair[1]]
    games = [
        (np.array(means), T, pulls.dot)
        for means, horizon in [*instances, ((0.1, 0.5, 0.9), 24)]
        for T, pulls in enumerate(expected_pulls(np.array(means), horizon), 1)
        if len(means) < T
    ]
    yield from ucb_bounds("the exact law of UCB on Bernoulli arms", games)


@experiment
def ucb_simulated() -> Iterator[Finding | Figure]:
    """UCB at a long horizon"""
    runs, horizon = 1000, 2000
    random, times = np.random.default_rng(4), np.unique(np.geomspace(3, horizon, 40).round().astype(int))
    games, shown = [], set(times)
    for means in map(np.array, ((0.55, 0.45), (0.2, 0.7), (0.3, 0.5, 0.7))):
        history = [pulls for T, pulls in enumerate(ucb(means, runs, horizon, random), 1) if T in shown]
        games.append(
            (means, horizon, lambda costs, last=history[-1]: average(last @ costs, horizon * costs.max()))
        )
    yield from ucb_bounds(f"{runs} simulated runs on each of {len(games)} sets of Bernoulli arms", games)
    gaps = means.max() - means
    yield Figure(
        "The regret of UCB against its bound",
        "$T$",
        r"$\bar{R}_T$",
        f"Bernoulli arms with means {', '.join(map(str, means))}; the regret is the mean of {runs} runs.",
        (
            Curve(
                r"$\sum_i (8 \ln T / \Delta_i + 2)$",
                times,
                [regret_bound(gaps, T) for T in times],
                bound=True,
            ),
            Curve("UCB", times, [pulls.mean(axis=0) @ gaps for pulls in history]),
        ),
        log_x=True,
    )
