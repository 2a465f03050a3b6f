"""Hoeffding's inequality: the case of independent terms."""

from azuma import azuma, azuma_lower, azuma_two_sided
from chernoff import V, a, b, delta, eps, tail
from sympy import Abs, Lambda, Rational, Sum, exp

from chalkcheck import (
    Between,
    E,
    Eq,
    ForAll,
    Gt,
    Independent,
    P,
    Proof,
    history,
    integers,
    sequences,
    symbols,
)

k, n, t, T = integers("k n t T")
low, high, mu = symbols("m M mu")
X = sequences("X", random=True)
past = Lambda(t, history(X[k], (k, 1, t)))
independent = Independent(X[t], past(t - 1))
natural = {r"\mathcal{F}": past}

proof = Proof("Sums of independent variables")
proof.text("When the terms are independent, the past says nothing about the next one.")
proof.example(
    {T: 2, n: 2, a: 0, b: 1, low: 0, high: 1, mu: Rational(1, 2), X: {1: [0, 0, 1, 1], 2: [0, 1, 0, 1]}},
    remark="Two fair coins.",
)

deviation = Sum(X[t] - E(X[t]), (t, 1, T))

with proof.theorem("Hoeffding's inequality") as hoeffding_inequality:
    proof.assume(T >= 1, ForAll((t, 1, T), independent), ForAll((t, 1, T), Between(a[t], X[t], b[t])))
    proof.assume(Gt(V[T], 0))
    proof.state(
        P(deviation >= eps) <= tail, P(deviation <= -eps) <= tail, P(Abs(deviation) >= eps) <= 2 * tail
    )

    with proof.fix(t, 1, T):
        unchanged = proof.claim(Eq(E(X[t], given=past(t - 1)), E(X[t])), "independence", using=[])
    same = proof.routine(Eq(Sum(X[t] - unchanged.lhs, (t, 1, T)), deviation), using=unchanged)
    proof.qed(
        "for the natural filtration",
        using=[same, *(each.at(natural) for each in (azuma, azuma_lower, azuma_two_sided))],
    )

sample = (
    n >= 1,
    low < high,
    ForAll((t, 1, n), independent),
    ForAll((t, 1, n), Between(low, X[t], high) & Eq(E(X[t]), mu)),
)
excess = Sum(X[t], (t, 1, n)) / n - mu
error = Abs(excess)
mean_tail = 2 * exp(-2 * n * eps**2 / (high - low) ** 2)

with proof.corollary("The mean of a sample") as sample_mean:
    proof.assume(*sample)
    proof.state(P(error >= eps) <= mean_tail)

    total = proof.claim(Eq(deviation.subs(T, n), Sum(X[t], (t, 1, n)) - n * mu), using=[])
    constant = {T: n, a: Lambda(t, low), b: Lambda(t, high), eps: n * eps}
    (
        proof.chain(P(error >= eps))
        .eq(P(Abs(total.lhs) >= n * eps), using=total)
        .le(mean_tail, using=hoeffding_inequality.at(constant))
    )

with proof.corollary("The upper tail of the mean") as sample_mean_upper:
    proof.assume(*sample)
    proof.state(P(excess >= eps) <= mean_tail / 2)
    (
        proof.chain(P(excess >= eps))
        .eq(P(total.lhs >= n * eps), using=total)
        .le(mean_tail / 2, using=hoeffding_inequality.at(constant))
    )

with proof.corollary("The lower tail of the mean") as sample_mean_lower:
    proof.assume(*sample)
    proof.state(P(excess <= -eps) <= mean_tail / 2)
    (
        proof.chain(P(excess <= -eps))
        .eq(P(total.lhs <= -n * eps), using=total)
        .le(mean_tail / 2, using=hoeffding_inequality.at(constant))
    )

with proof.corollary("A confidence interval for the mean") as sample_mean_confidence:
    proof.assume(*sample, delta < 1)
    margin = proof.solve(Eq(mean_tail, delta), eps, using=[])
    proof.state(P(error <= margin.value) >= 1 - delta)
    (
        proof.chain(P(error > margin.value))
        .le(P(error >= margin.value), using=[])
        .le(delta, using=[sample_mean.at({eps: margin.value}), margin])
    )
