"""The bounds on randomised prediction, against AdaHedge. Losses lie in [0, 1]."""

from collections.abc import Iterator
from functools import partial
from itertools import product

import numpy as np
from algorithms import Array, predict
from worst_cases import Opponents

from chalkcheck.experiments import Finding, compare, experiment, frequency

SHARES = {1: "", 1 / 4: ", with a quarter of the bound"}
EXPECTED = r"$\bar{R}_T \le B_T = \sqrt{T \ln N} + 2 + \frac{4}{3} \ln N$"


def hedge_bound(T: Array, experts: int) -> Array:
    return np.sqrt(T * np.log(experts)) + 2 + 4 / 3 * np.log(experts)


def radius(T: Array, delta: Array) -> Array:
    return np.sqrt(T * np.log(1 / delta) / 2)


def doubling_radius(T: Array, delta: float) -> Array:
    return np.sqrt(T * np.log((np.log2(T) + 2) * (np.log2(T) + 3) / delta))


# What is said to hold with probability 1 − δ: whether for all T, whether of R − R̄ or of R, and the bound.
BOUNDS = {
    r"$R_T - \bar{R}_T \le \sqrt{T \ln(1/\delta) / 2}$": (False, True, lambda T, N, delta: radius(T, delta)),
    r"$R_T \le B_T + \sqrt{T \ln(1/\delta) / 2}$": (
        False,
        False,
        lambda T, N, delta: hedge_bound(T, N) + radius(T, delta),
    ),
    r"For all $T$, $R_T \le B_T + \sqrt{T \ln(T (T+1)/\delta) / 2}$": (
        True,
        False,
        lambda T, N, delta: hedge_bound(T, N) + radius(T, delta / (T * (T + 1))),
    ),
    r"For all $T$, $R_T \le B_T + \sqrt{T \ln((\log_2 T + 2)(\log_2 T + 3)/\delta)}$": (
        True,
        False,
        lambda T, N, delta: hedge_bound(T, N) + doubling_radius(T, delta),
    ),
}


def share_used(
    name: str, horizon: int, experts: int, delta: float, t: Array, regret: Array, expected: Array
) -> Array:
    """What is bounded over its bound, in round t. It is 0 in the rounds of which the bound says nothing."""
    always, centred, bound = BOUNDS[name]
    return (always | (t == horizon)) * (regret - centred * expected) / bound(t, experts, delta)


@experiment
def prediction_exact() -> Iterator[Finding]:
    """Randomised AdaHedge against the worst opponents"""
    horizon = 14
    opponents = Opponents(horizon)
    method = "dynamic programming over all opponents that give one of two experts the loss 1"
    regrets = list(enumerate(opponents.expected_regrets(), 1))
    for share, remark in SHARES.items():
        trials = ((f"$T = {T}$", regret, share * hedge_bound(T, 2)) for T, regret in regrets)
        yield compare(EXPECTED + remark, method, trials, tightened=share < 1)
    for name, (share, remark) in product(BOUNDS, SHARES.items()):
        trials = []
        for delta in (0.5, 0.1, horizon**-2):  # the last is the level of the Borel–Cantelli argument
            chance = opponents.worst_chance(partial(share_used, name, horizon, 2, delta), share)
            trials.append((rf"$T = {horizon}$, $\delta = {delta:.2g}$", chance, delta))
        yield compare(rf"{name} with probability $1 - \delta${remark}", method, trials, tightened=share < 1)


@experiment
def prediction_simulated() -> Iterator[Finding]:
    """Randomised AdaHedge at a long horizon"""
    runs, horizon, delta = 500, 1000, 0.1
    random, rounds = np.random.default_rng(2), np.arange(1, horizon + 1)
    opponents = {
        ("opposite coins", 2): lambda weights, drawn: np.eye(2)[random.integers(2, size=runs)],
        ("the favourite loses", 2): lambda weights, drawn: np.eye(2)[weights.argmax(axis=1)],
        ("the last draw loses", 5): lambda weights, drawn: np.eye(5)[drawn],
    }
    games = [
        (rf"{name}, $N = {N}$, $T = {horizon}$", N, *predict(opponent, runs, N, horizon, random))
        for (name, N), opponent in opponents.items()
    ]
    method = f"{runs} simulated runs against each of {len(games)} opponents"
    for share, remark in SHARES.items():
        trials = []
        for case, N, _, expected in games:
            t = (expected.max(axis=0) / hedge_bound(rounds, N)).argmax()
            trials.append((f"{case}, in round {t + 1}", expected[:, t].max(), share * hedge_bound(t + 1, N)))
        yield compare(EXPECTED + remark, method, trials, tightened=share < 1)
    for name in BOUNDS:
        used = {
            case: share_used(name, horizon, N, delta, rounds, *regrets).max(axis=1)
            for case, N, *regrets in games
        }
        for share, remark in SHARES.items():
            trials = [
                (
                    f"{case}, where the worst run came to {peaks.max() / share:.2f} of the bound",
                    frequency(peaks > share),
                    delta,
                )
                for case, peaks in sorted(used.items(), key=lambda item: -item[1].max())
            ]
            yield compare(
                rf"{name} with probability $1 - \delta${remark}", method, trials, tightened=share < 1
            )
