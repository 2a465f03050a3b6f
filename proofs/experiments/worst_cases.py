"""What the worst martingale, opponent or sampling rule can do, and the law of UCB, by dynamic programming."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
from algorithms import AdaHedge, Array, ucb_arm

MESH = 20  # a martingale moves by multiples of 1/MESH


def worst_martingale(
    widths: Sequence[float], event: Callable[[Array], Array], *, ever: bool = False
) -> Array:
    """The greatest chance that a martingale from 0 ends in an event, or `ever` meets it.

    Step t lies in an interval of length `widths[t]` that may depend on the past. The chance is linear in the
    law of a step, and the extreme laws of mean 0 have two atoms, so only those are tried. `event` takes a
    column of positions, and may return a column for each of several events.
    """
    spans = [round(width * MESH) for width in widths]
    reach = sum(spans)
    chance = inside = event(np.arange(-reach, reach + 1)[:, None] / MESH).astype(float)
    for span in reversed(spans):
        size = len(chance) - 2 * span
        best = chance[span:-span]
        for down in range(1, span):
            for up in range(1, span - down + 1):
                moved = up * chance[span - down :][:size] + down * chance[span + up :][:size]
                best = np.maximum(best, moved / (up + down))
        inside = inside[span:-span]
        chance = np.maximum(best, inside) if ever else best
    return chance[0]


class Opponents:
    """Every way to play AdaHedge with two experts, one of whom loses 1 in each round and the other 0.

    The weights depend on the losses alone, so a position is a path of losses and the learner's own loss.
    """

    def __init__(self, horizon: int) -> None:
        learner, expected = AdaHedge.start(1, 2), np.zeros(1)
        self._rounds = []
        for _ in range(horizon):
            losses = np.tile(np.eye(2), (len(expected), 1))
            learner = AdaHedge(learner.totals.repeat(2, axis=0), learner.gap.repeat(2))
            risk = (learner.weights * losses).sum(axis=1)
            learner, expected = learner.after(losses), expected.repeat(2) + risk
            self._rounds.append((risk[:, None], expected[:, None], learner.totals.min(axis=1)[:, None]))

    def expected_regrets(self) -> Array:
        """The greatest expected regret at each horizon."""
        return np.array([(expected - best).max() for _, expected, best in self._rounds])

    def worst_chance(self, quantity: Callable[[int, Array, Array], Array], level: float) -> float:
        """The greatest chance that `quantity(t, regret, expected regret)` passes `level` in some round t."""
        chance = np.zeros(1)
        for t, (risk, expected, best) in reversed(list(enumerate(self._rounds, 1))):
            chance = np.maximum(chance, quantity(t, np.arange(t + 1) - best, expected - best) > level)
            chance = risk * chance[:, 1:] + (1 - risk) * chance[:, :-1]
            chance = np.maximum(chance[0::2], chance[1::2])
        return float(chance[0, 0])


def worst_sampling(mean: float, horizon: int, payoff: Callable[[int, Array], Array]) -> float:
    """The greatest expectation of `payoff(pulls, centred sum)` over the rules that pull an arm at least once.

    The arm is Bernoulli. The other arms tell nothing about it, so a rule only chooses when to leave it.
    """
    value = payoff(horizon, np.arange(horizon + 1) - horizon * mean)
    for pulls in reversed(range(horizon)):
        value = mean * value[1:] + (1 - mean) * value[:-1]
        if pulls:
            value = np.maximum(value, payoff(pulls, np.arange(pulls + 1) - pulls * mean))
    return float(value[0])


def expected_pulls(means: Array, horizon: int) -> Iterator[Array]:
    """How often UCB pulls each Bernoulli arm on average, after each round, from the law of its state."""
    arms = len(means)
    states, chances = np.zeros((1, 2, arms), dtype=int), np.ones(1)
    for t in range(1, horizon + 1):
        arm = ucb_arm(states[:, 0], states[:, 1], t)
        pulled = np.eye(arms, dtype=int)[arm][:, None, :]
        states = np.concatenate([states + pulled * [[1], [paid]] for paid in (0, 1)])
        chances = np.concatenate([chances * (1 - means[arm]), chances * means[arm]])
        keys = states.reshape(len(states), -1) @ (horizon + 1) ** np.arange(2 * arms)
        _, first, merged = np.unique(keys, return_index=True, return_inverse=True)
        states, chances = states[first], np.bincount(merged, chances)
        yield chances @ states[:, 0]
