"""The algorithms of the lectures. Each plays many runs at once: the first axis of an array is the run."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

Array = np.ndarray


@dataclass(frozen=True)
class AdaHedge:
    """Exponential weights at the rate ln N / gap, where the gap is how far play has trailed the mix loss."""

    totals: Array  # each expert's loss so far
    gap: Array

    @staticmethod
    def start(runs: int, experts: int) -> "AdaHedge":
        return AdaHedge(np.zeros((runs, experts)), np.zeros(runs))

    def _mix(self, totals: Array) -> tuple[Array, Array]:
        """The weights and the mix loss. While the gap is 0 the rate is as good as infinite."""
        rate = np.log(totals.shape[1]) / np.maximum(self.gap, 1e-200)
        best = totals.min(axis=1)
        weights = np.exp(-rate[:, None] * (totals - best[:, None]))
        mass = weights.sum(axis=1)
        return weights / mass[:, None], best - np.log(mass / totals.shape[1]) / rate

    @property
    def weights(self) -> Array:
        return self._mix(self.totals)[0]

    def after(self, losses: Array) -> "AdaHedge":
        (weights, before), (_, after) = self._mix(self.totals), self._mix(self.totals + losses)
        shortfall = (weights * losses).sum(axis=1) - (after - before)
        return AdaHedge(self.totals + losses, self.gap + np.maximum(shortfall, 0))


def predict(
    opponent: Callable[[Array, Array], Array],
    runs: int,
    experts: int,
    horizon: int,
    random: np.random.Generator,
) -> tuple[Array, Array]:
    """Draw an expert from AdaHedge's weights in each round. Returns the regret, and the expected regret.

    The opponent sees the weights and the previous draw, and chooses the losses. Rounds are the second axis.
    """
    learner, drawn = AdaHedge.start(runs, experts), np.zeros(runs, dtype=int)
    suffered, expected, best = np.zeros((3, horizon, runs))
    for t in range(horizon):
        weights = learner.weights
        losses = opponent(weights, drawn)
        drawn = (weights.cumsum(axis=1)[:, :-1] <= random.random((runs, 1))).sum(axis=1)
        learner = learner.after(losses)
        suffered[t], expected[t] = losses[np.arange(runs), drawn], (weights * losses).sum(axis=1)
        best[t] = learner.totals.min(axis=1)
    return (suffered.cumsum(axis=0) - best).T, (expected.cumsum(axis=0) - best).T


def ucb_arm(pulls: Array, rewards: Array, t: int) -> Array:
    """Each arm once; then the highest upper confidence bound, and among equals the first."""
    if t <= pulls.shape[1]:
        return np.full(len(pulls), t - 1)
    return (rewards / pulls + np.sqrt(2 * np.log(t) / pulls)).argmax(axis=1)


def ucb(means: Array, runs: int, horizon: int, random: np.random.Generator) -> Iterator[Array]:
    """UCB on Bernoulli arms. Yields, after each round, how often each arm has been pulled."""
    pulls, rewards = np.zeros((2, runs, len(means)))
    for t in range(1, horizon + 1):
        arm = ucb_arm(pulls, rewards, t)
        pulls[np.arange(runs), arm] += 1
        rewards[np.arange(runs), arm] += random.random(runs) < means[arm]
        yield pulls.copy()


def explore_uniformly(pull: Callable[[int], Array], arms: int, budget: int) -> Array:
    """The arm that paid most in an equal share of the budget. `pull(n)` totals n pulls of each."""
    return pull(budget // arms).argmax(axis=1)


def minimise_empirical_risk(classifiers: Array, counts: Array) -> Array:
    """The classifier with the fewest mistakes on the sample.

    `classifiers[f, x]` is the label, 0 or 1, that f gives x. `counts[run, x, y]` counts the pairs (x, y).
    """
    return (counts[..., 0] @ classifiers.T + counts[..., 1] @ (1 - classifiers.T)).argmin(axis=1)
