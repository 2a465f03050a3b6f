"""Every way in which a short game with two arms can go, as an example for the bandit scripts.

Nothing here is trusted: the checker confirms that the example meets the hypotheses.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from bandits import F, K, T, Y, arm, k, mu, t
from sympy import Lambda, Rational, Symbol

from chalkcheck import history


class Round(NamedTuple):
    arm: int
    reward: Rational


Past = Sequence[Round]
Law = Mapping[Rational, Rational]  # the probability of each reward


def rewards_of(which: int, past: Past) -> list[Rational]:
    return [each.reward for each in past if each.arm == which]


def game(
    laws: Mapping[int, Law], policy: Callable[[Past], int], rounds: int
) -> tuple[dict[Symbol, object], list[Rational]]:
    """The values and the weights of an example. Each arm is pulled once, and then the policy chooses."""
    chances: dict[tuple[Round, ...], Rational] = {(): Rational(1)}
    for _ in range(rounds):
        chances = {
            (*past, Round(choice, reward)): chance * more
            for past, chance in chances.items()
            for choice in [len(past) + 1 if len(past) < len(laws) else policy(past)]
            for reward, more in laws[choice].items()
        }
    plays, times = list(chances), range(1, rounds + 1)
    values = {
        K: len(laws),
        T: rounds,
        mu: {which: sum(reward * chance for reward, chance in law.items()) for which, law in laws.items()},
        arm: {time: [play[time - 1].arm for play in plays] for time in times},
        Y: {time: [play[time - 1].reward for play in plays] for time in times},
        F: Lambda(t, history(Y[k], (k, 1, t))),
    }
    return values, list(chances.values())
