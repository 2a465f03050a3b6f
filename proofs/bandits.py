"""Stochastic bandits: the model, and the regret in terms of the number of pulls."""

from sympy import Rational, Sum

from chalkcheck import (
    Between,
    E,
    Eq,
    ForAll,
    Indicator,
    Measurable,
    Proof,
    filtrations,
    integers,
    sequences,
)

a, k, t, K, T, star = integers("a k t K T a^*")
mu = sequences("mu")
arm = sequences("I", random=True, integer=True)
Y = sequences("Y", random=True)
F = filtrations(r"\mathcal{F}")

proof = Proof("Stochastic bandits")
proof.text(
    r"There are $K$ arms. In round $t$ the player pulls one of them, $I_t$, and receives a reward $Y_t$ "
    r"drawn afresh from the law of that arm, whose mean is $\mu_{I_t}$. The σ-algebra $\mathcal{F}_{t-1}$ "
    r"holds all that precedes this draw: the earlier rewards, and any coins that the player tossed to choose "
    r"$I_t$. Of the laws we use only their means, and that they live on $[0, 1]$."
)
valid = ForAll((t, 1, T), Between(1, arm[t], K))
observed = ForAll((t, 1, T), Measurable(arm[t], F[t - 1]) & Measurable(Y[t], F[t]))
rewards = ForAll((t, 1, T), Between(0, Y[t], 1) & Eq(E(Y[t], given=F[t - 1]), mu[arm[t]]))
protocol = (T >= 1, valid, observed, rewards)
optimal = (Between(1, star, K), ForAll((a, 1, K), Between(0, mu[a], mu[star])), mu[star] <= 1)

proof.text("Let $a^*$ be an arm of highest mean. We compare the player with one who always pulls it.")
gap = proof.define("Delta", mu[star] - mu[a], index=a, remark="the gap of an arm")
N = proof.define("N", Sum(Indicator(Eq(arm[k], a)), (k, 1, t)), index=a, of=t, remark="its number of pulls")
regret = proof.define(r"\bar{R}", T * mu[star] - E(Sum(Y[t], (t, 1, T))), index=T, remark="the pseudo-regret")

two_arms = {
    K: 2,
    T: 3,
    star: 2,
    mu: {1: Rational(1, 2), 2: Rational(2, 3)},
    arm: {1: 1, 2: 2, 3: [2, 2, 1, 1]},
    Y: {1: [0, 0, 1, 1], 2: Rational(2, 3), 3: [Rational(2, 3), Rational(2, 3), 0, 1]},
    F: {0: [0, 0, 0, 0], 1: [0, 0, 1, 1], 2: [0, 0, 1, 1], 3: [0, 0, 1, 2]},
}
proof.example(
    two_arms,
    remark="A fair coin, and an arm that always pays $2/3$. The player tries both, then repeats the luckier.",
)

with proof.lemma("The pulls add up to the horizon") as total_pulls:
    proof.assume(T >= 1, valid)
    proof.state(Eq(Sum(E(N[a](T)), (a, 1, K)), T))
    with proof.fix(t, 1, T):
        one = proof.claim(Eq(Sum(Indicator(Eq(arm[t], a)), (a, 1, K)), 1), "one arm a round", using=[])
    every = (
        proof.chain(Sum(N[a](T), (a, 1, K)))
        .eq(Sum(one.lhs, (t, 1, T)), "exchanging the sums", using=[])
        .eq(T, using=one)
    )
    proof.chain(Sum(E(N[a](T)), (a, 1, K))).eq(E(every.lhs), "linearity", using=[]).eq(T, using=every)

with proof.theorem("The regret, arm by arm") as decomposition:
    proof.assume(T >= 1, valid, rewards)
    by_arm = Sum(gap[a] * E(N[a](T)), (a, 1, K))
    proof.state(Eq(regret[T], by_arm))

    with proof.fix(t, 1, T):
        mean = (
            proof.chain(E(Y[t]))
            .eq(E(mu[arm[t]]), "the tower rule", using=[])
            .eq(Sum(mu[a] * E(Indicator(Eq(arm[t], a))), (a, 1, K)), "one arm a round", using=[])
        )
    earned = (
        proof.chain(E(Sum(Y[t], (t, 1, T))))
        .eq(Sum(E(Y[t]), (t, 1, T)), "linearity", using=[])
        .eq(Sum(mean.rhs, (t, 1, T)), using=mean)
        .eq(Sum(mu[a] * E(N[a](T)), (a, 1, K)), "exchanging the sums", using=[])
    )
    apart = proof.routine(Eq(by_arm, mu[star] * Sum(E(N[a](T)), (a, 1, K)) - earned.rhs), using=[])
    proof.qed("the pulls add up to $T$", using=[earned, apart, total_pulls])
