"""The Hoeffding–Azuma inequality against the worst martingales, and against long simulated ones."""

from collections.abc import Iterator

import numpy as np
from worst_cases import MESH, worst_martingale

from chalkcheck.experiments import Curve, Figure, Finding, binomial_law, compare, experiment, frequency

LEVELS = np.arange(2, 25) / 4
EXACT = f"dynamic programming over all martingales on a grid of mesh 1/{MESH}"


def tail(
    statement: str, chances: dict[int, np.ndarray], width: float = 1, sides: int = 1
) -> Iterator[Finding]:
    """`chances[T]` against the bound, where `width` is the root mean square of the ranges."""
    for rate in (2, 3):
        trials = (
            (
                rf"$T = {T}$, $\varepsilon = {level:g}$",
                chance,
                sides * np.exp(-rate * level**2 / (T * width**2)),
            )
            for T in chances
            for level, chance in zip(LEVELS, chances[T], strict=True)
        )
        bound = rf"{'2 ' * (sides - 1)}e^{{-{rate} \varepsilon^2 / V_T}}"
        yield compare(rf"{statement} \le {bound}$", EXACT, trials, tightened=rate > 2)


@experiment
def azuma_exact() -> Iterator[Finding | Figure]:
    """Hoeffding–Azuma against the worst martingales"""
    horizons = (1, 2, 3, 6, 12)
    above = {T: worst_martingale([1] * T, lambda S: S >= LEVELS) for T in horizons}
    outside = {T: worst_martingale([1] * T, lambda S: abs(S) >= LEVELS) for T in horizons}
    ever = {T: worst_martingale([1] * T, lambda S: S >= LEVELS, ever=True) for T in horizons}
    # A predictable shift drops out of the centred steps, so what is new to try is ranges that differ.
    uneven = {T: worst_martingale([1, 0.5] * (T // 2), lambda S: S >= LEVELS) for T in (2, 6, 12)}
    yield from tail(r"One-sided: $\mathbb{P}(S_T \ge \varepsilon)", above)
    yield from tail(r"Two-sided: $\mathbb{P}(|S_T| \ge \varepsilon)", outside, sides=2)
    yield from tail(r"Maximal: $\mathbb{P}(\max_{t \le T} S_t \ge \varepsilon)", ever)
    yield from tail(
        r"Shifted, with unequal ranges: $\mathbb{P}(S_T \ge \varepsilon)", uneven, width=0.625**0.5
    )
    yield compare(
        r"Two-sided without the factor 2: $\mathbb{P}(|S_T| \ge \varepsilon) \le e^{-2 \varepsilon^2 / V_T}$",
        EXACT,
        (
            (rf"$T = {T}$, $\varepsilon = {level:g}$", chance, np.exp(-2 * level**2 / T))
            for T in horizons
            for level, chance in zip(LEVELS, outside[T], strict=True)
        ),
        tightened=True,
    )
    coins = [binomial_law(12, 0.5)[np.arange(13) - 6 >= level].sum() for level in LEVELS]
    yield Figure(
        "True tails against Azuma's bound",
        r"$\varepsilon$",
        r"$\mathbb{P}(S_{12} \ge \varepsilon)$",
        "Twelve steps, each with a range of length 1. The worst martingale chooses the law of each step "
        f"from the past, on a grid of mesh 1/{MESH}, and is another one at each level.",
        (
            Curve(r"$e^{-2 \varepsilon^2 / 12}$", LEVELS, np.exp(-2 * LEVELS**2 / 12), bound=True),
            Curve("worst martingale", LEVELS, above[12]),
            Curve("fair coins", LEVELS, coins),
        ),
        log_y=True,
    )


@experiment
def hoeffding_inequality() -> Iterator[Finding]:
    """Hoeffding's inequality against binomial tails"""
    tails = [
        (n, p, k - n * p, chance)
        for n in (1, 10, 100, 1000)
        for p in (0.01, 0.1, 0.3, 0.5, 0.9)
        for k, chance in enumerate(binomial_law(n, p)[::-1].cumsum()[::-1])
        if 0.5 <= (k - n * p) / n**0.5 <= 8
    ]
    for rate in (2, 3):
        yield compare(
            rf"$\mathbb{{P}}(S_n \ge \varepsilon) \le e^{{-{rate} \varepsilon^2 / n}}$ for independent steps",
            "exact binomial tails",
            (
                (rf"$n = {n}$, $p = {p}$, $\varepsilon = {level:.4g}$", chance, np.exp(-rate * level**2 / n))
                for n, p, level, chance in tails
            ),
            tightened=rate > 2,
        )


@experiment
def azuma_simulated() -> Iterator[Finding]:
    """Hoeffding–Azuma in confidence form, at a long horizon"""
    runs, horizon, delta = 5000, 1000, 0.1
    random = np.random.default_rng(1)
    coins = (random.integers(2, size=(runs, horizon), dtype=np.int8) - np.float32(0.5)).cumsum(axis=1)
    # Each value is the last one plus a coin whose bias follows the past: it is bounded only once shifted.
    value, shifted = np.zeros((2, runs))
    for _ in range(horizon):
        shift, bias = value, np.where(shifted < 0, 0.4, 0.5)
        value = shift + (random.random(runs) < bias)
        shifted += value - (shift + bias)
    versions = (
        ("One-sided", "S_T", coins[:, -1], 1),
        ("Two-sided", "|S_T|", abs(coins[:, -1]), 2),
        ("Maximal", r"\max_{t \le T} S_t", coins.max(axis=1), 1),
        ("Shifted", "S_T", shifted, 1),
    )
    for name, quantity, samples, sides in versions:
        for divisor in (2, 12):
            radius = np.sqrt(horizon * np.log(sides / delta) / divisor)
            event = rf"{quantity} > \sqrt{{T \ln({sides}/\delta) / {divisor}}}"
            yield compare(
                rf"{name}: $\mathbb{{P}}({event}) \le \delta$",
                f"{runs} simulated runs",
                [(rf"$T = {horizon}$, $\delta = {delta}$", frequency(samples > radius), delta)],
                tightened=divisor > 2,
            )
