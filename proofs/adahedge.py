"""Adaptive exponential weights, whose mean regret is cited, with the expert drawn at random."""

from anytime import D, delta, m
from prediction import (
    B,
    F,
    J,
    N,
    R,
    T,
    best,
    game,
    high_probability,
    j,
    loss,
    margin,
    mean_regret,
    mixed,
    p,
    t,
)
from sympy import Piecewise, Rational, Sum, exp, log

from chalkcheck import Between, Eq, ForAll, Gt, Implies, Indicator, P, Proof, integers, sequences

i = integers("i")
Gamma = sequences("Gamma", random=True)

proof = Proof("Adaptive exponential weights")
proof.text(
    r"AdaHedge weighs each expert by $e^{-\eta L}$, where $L$ is the expert's loss so far. Its rate $\eta$ "
    r"is $\ln N$ over the sum $\Gamma$ of the gaps between its mean losses and the mix losses. While that "
    "sum is 0 the rate is infinite, and only the leaders have weight."
)
L = proof.define("L", Sum(loss[j, i], (i, 1, t)), index=(j, t))
leader = proof.define("L^*", best.subs(T, t), index=t)
rate = proof.define("eta", log(N) / Gamma[t - 1], index=t, remark="where it is finite")[t]
tuned = Gt(Gamma[t - 1], 0)
w = proof.define(
    "w",
    Piecewise((exp(-rate * L[j, t - 1]), tuned), (Indicator(Eq(L[j, t - 1], leader[t - 1])), True)),
    index=(j, t),
)
mix = Piecewise(
    (-log(Sum(p[j, t] * exp(-rate * loss[j, t]), (j, 1, N))) / rate, tuned), (leader[t] - leader[t - 1], True)
)
adahedge = (
    Eq(Gamma[0], 0),
    ForAll([(t, 1, T), (j, 1, N)], Eq(p[j, t], w[j, t] / Sum(w[i, t], (i, 1, N)))),
    ForAll((t, 1, T), Eq(Gamma[t], Gamma[t - 1] + mixed - mix)),
)
half = Rational(1, 2)
proof.example(
    {
        N: 2,
        T: 1,
        m: 0,
        D: 1,
        J: {1: [1, 2]},
        F: {0: [0, 0], 1: [0, 1]},
        loss: {1: 0, 2: 1},
        p: half,
        Gamma: {0: 0, 1: half},
    },
    remark="One round, in which the second of two experts errs.",
)

with proof.theorem(
    "The mean regret of AdaHedge", cited="de Rooij, van Erven, Grünwald and Koolen, JMLR 15 (2014)"
) as adahedge_bound:
    proof.assume(
        D > 0, N >= 2, T >= 1, ForAll([(t, 1, T), (j, 1, N)], Between(m, loss[j, t], m + D)), *adahedge
    )
    proof.state(mean_regret[T] <= B[T])

with proof.corollary("The regret of randomised AdaHedge") as adahedge_regret:
    proof.assume(*game, N >= 2, *adahedge, delta < 1)
    proof.state(P(R[T] <= B[T] + margin) >= 1 - delta)
    mean = proof.routine(mean_regret[T] <= B[T], using=adahedge_bound)
    within = proof.routine(Implies(R[T] <= mean_regret[T] + margin, R[T] <= B[T] + margin), using=mean)
    (
        proof.chain(P(R[T] <= B[T] + margin))
        .ge(high_probability.lhs, using=within)
        .ge(1 - delta, using=high_probability)
    )
