"""Slips about stochastic bandits, whatever the algorithm, each with a counterexample and its correction."""

from collections.abc import Callable
from math import isqrt

from bandits import F, K, N, T, Y, a, arm, gap, k, mu, optimal, protocol, regret, star, t, two_arms
from errata_games import Past, game, rewards_of
from random_count import delta, mean, overestimate, radius, too_high, too_low, underestimate
from sympy import Rational, Sum

from chalkcheck import (
    Between,
    E,
    Eq,
    ForAll,
    Gt,
    Indicator,
    Lt,
    Maximum,
    P,
    Proof,
    random_variables,
    sequences,
    sigma,
)

X = sequences("X", random=True, indices=2)
U, V = random_variables("U V")

proof = Proof("Errata: stochastic bandits")
proof.example(two_arms)
arms, rounds = (a, 1, K), (t, 1, T)

with proof.erratum("Gaps in the place of means") as means_not_gaps:
    proof.text(r"Lecture A, lines 485 and 489, weights the pulls by $\Delta_a$ where it needs $\mu_a$.")
    proof.assume(*protocol, *optimal)
    chosen = E(Indicator(Eq(arm[t], a)))
    earnings = E(Sum(Y[t], rounds))
    with proof.fix(t, 1, T):
        proof.disprove(Eq(E(Y[t]), Sum(gap[a] * chosen, arms)), {**two_arms, t: 1})
    proof.disprove(Eq(earnings, Sum(gap[a] * E(N[a](T)), arms)), two_arms, because="that sum is the regret")
    one_round = Eq(E(Y[t]), Sum(mu[a] * chosen, arms))
    proof.state(ForAll(rounds, one_round), Eq(earnings, Sum(mu[a] * E(N[a](T)), arms)))

    with proof.fix(t, 1, T):
        given = proof.routine(Eq(E(Y[t], given=F[t - 1]), mu[arm[t]]), using=[])
        each = (
            proof.chain(E(Y[t]))
            .eq(E(given.lhs), "the tower rule", using=[])
            .eq(E(given.rhs), using=given)
            .eq(one_round.rhs, using=[])
        )
    total = (
        proof.chain(earnings)
        .eq(Sum(E(Y[t]), rounds), using=[])
        .eq(Sum(one_round.rhs, rounds), using=each)
        .eq(Sum(mu[a] * E(N[a](T)), arms), "exchanging the sums", using=[])
    )
    proof.qed(using=[each, total])

with proof.erratum("The pseudo-regret and the regret") as pseudo_regret:
    proof.text(
        "Lecture A, line 422, compares the pseudo-regret, which is a sum over the rounds, with an average. "
        "Let $X_{a,t}$ be what arm $a$ would pay in round $t$."
    )
    proof.assume(*protocol, *optimal)
    proof.assume(ForAll(arms, ForAll(rounds, Between(0, X[a, t], 1) & Eq(E(X[a, t]), mu[a]))))
    proof.assume(ForAll(rounds, Eq(Y[t], X[arm[t], t])))
    stubborn = {K: 2, T: 2, star: 1, mu: {1: 1, 2: 0}, X: {1: 1, 2: 0}, arm: 2, Y: 0, F: sigma()}
    proof.example(stubborn)
    hindsight = Maximum(Sum(X[a, t], rounds), arms)
    proof.disprove(
        regret[T] <= E(hindsight / T - Sum(Y[t], rounds) / T),
        stubborn,
        because="let the player pull the worse arm twice",
    )
    proof.state(regret[T] <= E(hindsight - Sum(Y[t], rounds)))

    with proof.fix(a, 1, K):
        limited = proof.routine(Between(0, Sum(X[a, t], rounds), T), using=[])
    bounded = proof.routine(Between(0, hindsight, T), using=limited)
    below = proof.routine(Sum(X[star, t], rounds) <= hindsight, using=[])
    best = (
        proof.chain(T * mu[star])
        .eq(Sum(E(X[star, t]), rounds), using=[])
        .eq(E(below.lhs), using=[])
        .le(E(hindsight), "$a^*$ is one of the arms", using=[below, bounded])
    )
    earned = proof.routine(Between(0, Sum(Y[t], rounds), T), using=[])
    with proof.assuming(Between(0, U, T), Between(0, V, T)):
        linear = proof.routine(Eq(E(U - V), E(U) - E(V)), using=[])
    proof.qed(using=[best, bounded, earned, linear.at(U=hindsight, V=Sum(Y[t], rounds))])

proof.section("Sampling until the estimate looks good")
proof.text(
    "Hoeffding's inequality is about a number of samples that is fixed beforehand. A player who watches "
    "the estimate can stop when it happens to be off. Let arm 1 be a fair coin, and let arm 2 never pay. "
    "After one pull of each, the player tosses the coin until, after $n$ tosses, heads lead tails by "
    r"$\sqrt{n}$ or more, and then leaves it for good. She gives up once this cannot happen by $n = 9$. "
    r"The lead comes at $n = 1$, 4, 7 or 9, with probability $1/2 + 1/16 + 3/128 + 3/128 > 0.609$. The "
    r"estimate is then too high by $1/(2\sqrt{n})$ or more, which exceeds the radius for $\delta = 0.608$."
)
TOSSES = 9


def until_ahead(face: int) -> Callable[[Past], int]:
    def policy(past: Past) -> int:
        tosses = rewards_of(1, past)
        n, lead = len(tosses), 2 * tosses.count(face) - len(tosses)
        ahead = lead > 0 and lead**2 >= n
        hopeless = lead + TOSSES - n < isqrt(TOSSES)
        return 2 if ahead or hopeless else 1

    return policy


half = Rational(1, 2)
coin_and_blank = {1: {0: half, 1: half}, 2: {0: 1}}
at_the_end = {a: 1, t: TOSSES + 1, delta: Rational(608, 1000)}
coins = ForAll((k, 1, T), Eq(Y[k], 0) | Eq(Y[k], 1))
opening = ForAll((k, 1, K), Eq(arm[k], k))

with proof.erratum("The upper deviation of an arm") as upper_deviation:
    proof.text(
        r"Lecture A, line 529, claims the probability $1 - \delta$. "
        r"A union bound over the values of $N_a(t)$ gives $1 - t\delta$, which is all that line 566 uses."
    )
    proof.assume(*protocol, Between(0, t, T), delta < 1)
    values, weights = game(coin_and_blank, until_ahead(1), TOSSES + 1)
    with proof.assuming(coins, opening, Between(1, a, K), a <= t):
        proof.disprove(P(Gt(mu[a], mean[a](t) - radius)) >= 1 - delta, values | at_the_end, weights)
    proof.text("What holds, for any rewards in $[0, 1]$ and any player, is that")
    proof.state(P(too_high) <= t * delta)
    proof.qed(using=overestimate)

with proof.erratum("The lower deviation of an arm") as lower_deviation:
    proof.text("Lecture A, line 535, is the mirror image. Now the player waits for tails to lead.")
    proof.assume(*protocol, Between(0, t, T), delta < 1)
    values, weights = game(coin_and_blank, until_ahead(0), TOSSES + 1)
    with proof.assuming(coins, opening, Between(1, a, K), a <= t):
        proof.disprove(P(Lt(mu[a], mean[a](t) + radius)) >= 1 - delta, values | at_the_end, weights)
    proof.text("What holds is that")
    proof.state(P(too_low) <= t * delta)
    proof.qed(using=underestimate)
