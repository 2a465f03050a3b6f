"""Choosing the best of finitely many: an arm by uniform exploration, a classifier by its empirical risk."""

from collections.abc import Callable, Iterable, Iterator
from functools import reduce
from itertools import product
from math import factorial

import numpy as np
from algorithms import Array, explore_uniformly, minimise_empirical_risk

from chalkcheck.experiments import Estimate, Finding, binomial_law, compare, experiment, frequency

DELTA = 0.1
BEST_ARM = r"$\mu^* - \mu_{\hat{\imath}} \le \sqrt{2 \ln(2K/\delta) / \lfloor T/K \rfloor}$"
RISK = r"$L(\hat{f}) - L(f^*) \le \sqrt{2 \ln(2|\mathcal{F}|/\delta) / n}$"

Trials = Iterable[tuple[str, Estimate | float, float]]


def radius(candidates: int, samples: int) -> float:
    return np.sqrt(2 * np.log(2 * candidates / DELTA) / samples)


def with_control(statement: str, method: str, trials: Callable[[float], Trials]) -> Iterator[Finding]:
    statement += rf" with probability $1 - \delta = {1 - DELTA}$"
    yield compare(statement, method, trials(1))
    yield compare(f"{statement}, with an eighth of the bound", method, trials(1 / 8), tightened=True)


def hardest_arms(arms: int, allowed: float, centre: float) -> Array:
    """The other arms are just too poor to be a right answer. The best is last, so ties go against it."""
    gap = allowed * 1.0001
    return centre * (1 - gap) + gap * (np.arange(arms) == arms - 1)


def exact_arm_errors(share: float) -> Trials:
    for arms, n, centre in product((2, 3), (10, 20, 40), (0, 0.25, 0.5, 0.75, 1)):
        allowed = share * radius(arms, n)
        means = hardest_arms(arms, allowed, centre)
        chances = reduce(np.multiply.outer, (binomial_law(n, mean) for mean in means)).ravel()
        chosen = explore_uniformly(lambda n, K=arms: np.indices([n + 1] * K).reshape(K, -1).T, arms, arms * n)
        case = f"$K = {arms}$, $T = {arms * n}$, means {means[0]:.3f} and {means[-1]:.3f}"
        yield case, chances @ (means.max() - means[chosen] > allowed), DELTA


def simulated_arm_errors(share: float, runs: int = 5000) -> Trials:
    random = np.random.default_rng(5)
    for arms, budget in ((2, 2001), (50, 100_000)):
        allowed = share * radius(arms, budget // arms)
        means = hardest_arms(arms, allowed, 0.5)
        chosen = explore_uniformly(lambda n, p=means: random.binomial(n, p, (runs, len(p))), arms, budget)
        yield f"$K = {arms}$, $T = {budget}$", frequency(means.max() - means[chosen] > allowed), DELTA


@experiment
def best_arm() -> Iterator[Finding]:
    """Uniform exploration, on arms that are only just too far apart"""
    yield from with_control(BEST_ARM, "the exact law of the rewards of Bernoulli arms", exact_arm_errors)
    yield from with_control(BEST_ARM, "5000 simulated runs", simulated_arm_errors)


def noisy_labels(points: int, edge: float) -> Array:
    """The law of (x, y) when x is uniform, and y is 1 with probability 1/2 + edge."""
    return np.tile([0.5 - edge, 0.5 + edge], (points, 1)) / points


def too_risky(law: Array, counts: Array, share: float) -> Array:
    """For each sample, whether the minimiser among all the classifiers on these points breaks the bound."""
    classifiers = np.array(list(product((0, 1), repeat=len(law))))
    risks = classifiers @ law[:, 0] + (1 - classifiers) @ law[:, 1]
    excess = risks[minimise_empirical_risk(classifiers, counts)] - risks.min()
    return excess > share * radius(len(classifiers), counts[0].sum())


def exact_risk_errors(share: float) -> Trials:
    for n in (12, 20, 30):
        counts = np.array([(*c, n - sum(c)) for c in product(range(n + 1), repeat=3) if sum(c) <= n])
        ways = float(factorial(n)) / np.array([float(factorial(k)) for k in range(n + 1)])[counts].prod(
            axis=1
        )
        for edge in np.arange(1, 50) / 100:
            law = noisy_labels(2, edge)
            chance = (ways * (law.ravel() ** counts).prod(axis=1)) @ too_risky(
                law, counts.reshape(-1, 2, 2), share
            )
            yield (
                rf"$|\mathcal{{F}}| = 4$, $n = {n}$, labels 1 with probability {0.5 + edge:.2f}",
                chance,
                DELTA,
            )


def simulated_risk_errors(share: float, runs: int = 2000, n: int = 1000) -> Trials:
    random = np.random.default_rng(6)
    for edge in (0.01, 0.025, 0.05, 0.1):
        law = noisy_labels(6, edge)
        counts = random.multinomial(n, law.ravel(), runs).reshape(runs, -1, 2)
        case = rf"$|\mathcal{{F}}| = 64$, $n = {n}$, labels 1 with probability {0.5 + edge:.3g}"
        yield case, frequency(too_risky(law, counts, share)), DELTA


@experiment
def empirical_risk() -> Iterator[Finding]:
    """Empirical risk minimisation over all the classifiers on a few points"""
    yield from with_control(RISK, "the exact law of the sample", exact_risk_errors)
    yield from with_control(RISK, "2000 simulated runs", simulated_risk_errors)
