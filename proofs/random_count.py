"""Hoeffding's inequality for the rewards of one arm, whose number is random."""

from bandits import F, N, T, Y, a, arm, k, mu, protocol, t, two_arms
from conditional_hoeffding import conditional_lemma
from sympy import Lambda, Sum, exp, log

from chalkcheck import (
    Between,
    E,
    Eq,
    ForAll,
    Ge,
    Implies,
    Indicator,
    Measurable,
    P,
    Proof,
    events,
    integers,
    random_variables,
    sigma_algebras,
    sqrt,
    symbols,
)

m, x = symbols("m x")
eps, delta = symbols("varepsilon delta", positive=True)
n = integers("n", positive=True)
X, S = random_variables("X S")
C = random_variables("C", integer=True)
A = events("A")
known = sigma_algebras(r"\mathcal{G}")

proof = Proof("A random number of summands")
proof.text(
    "How often an arm is pulled depends on the rewards that it has paid, so Hoeffding's inequality does not "
    "apply to its sample mean. We fix the count by an event instead, and pay for that with a union bound."
)
proof.example(two_arms)

with proof.lemma("Hoeffding's lemma on an event") as on_event:
    proof.assume(
        Between(0, X, 1), Measurable(A, known), Eq(Indicator(A) * E(X, given=known), Indicator(A) * m)
    )
    factor = exp(Indicator(A) * (x * (X - m) - x**2 / 8))
    proof.state(E(factor, given=known) <= 1)
    centred = exp(x * (X - E(X, given=known)))
    split = proof.claim(
        Eq(factor, 1 - Indicator(A) + Indicator(A) * exp(-(x**2) / 8) * centred),
        "on $A$, and off it",
        using=[],
    )
    (
        proof.chain(E(factor, given=known))
        .eq(E(split.rhs, given=known), using=split)
        .eq(split.rhs.subs(centred, E(centred, given=known)), "$A$ is known", using=[])
        .le(1, using=conditional_lemma.at(a=0, b=1, s=x))
    )

Z = proof.define("Z", Sum((Y[k] - mu[a]) * Indicator(Eq(arm[k], a)), (k, 1, t)), index=a, of=t)
M = proof.define("M", exp(x * Z[a](t) - x**2 * N[a](t) / 8), index=t)

with proof.lemma("The martingale") as martingale:
    proof.assume(*protocol, Between(0, t, T - 1))
    proof.state(Eq(E(Z[a](t + 1), given=F[t]), Z[a](t)))
    proof.qed(
        r"the arm $I_{t+1}$ is known at time $t$, and if it is $a$, the new reward has the mean $\mu_a$"
    )

with proof.lemma("The supermartingale") as supermartingale:
    proof.assume(*protocol, Between(0, t, T - 1))
    proof.state(E(M[t + 1], given=F[t]) <= M[t])
    now = {X: Y[t + 1], A: Eq(arm[t + 1], a), m: mu[a], known: F[t]}
    last = factor.subs(now)
    past = proof.routine(Measurable(M[t], F[t]), using=[])
    (
        proof.chain(E(M[t + 1], given=F[t]))
        .eq(M[t] * E(last, given=F[t]), "the past comes out", using=past)
        .le(M[t], using=on_event.at(now))
    )

with proof.corollary("The mean of the supermartingale") as mean_below_one:
    proof.assume(*protocol, Between(0, t, T))
    proof.state(E(M[t]) <= 1)
    with proof.fix(k, 0, T - 1):
        step = (
            proof.chain(E(M[k + 1]))
            .eq(E(E(M[k + 1], given=F[k])), "the tower rule", using=[])
            .le(E(M[k]), using=supermartingale.at({t: k}))
        )
    proof.qed("by induction from $M_0 = 1$", using=step, induction=t)

with proof.lemma("Chernoff's bound at one value of the count") as chernoff:
    exponent = -x * eps + x**2 * n / 8
    best = proof.minimize(exponent, over=x, using=[])
    tail = exp(best.optimum)
    weight = exp(x * S - x**2 * C / 8).subs(x, best.value)
    proof.assume(E(weight) <= 1)
    proof.state(P((eps <= S) & Eq(C, n)) <= tail)
    below = proof.claim(
        Indicator((eps <= S) & Eq(C, n)) <= tail * weight,
        "on the event, the right side is at least $1$",
        using=[],
    )
    proof.chain(P((eps <= S) & Eq(C, n))).le(tail * E(weight), using=below).le(tail, using=[])

with proof.lemma("Exactly $n$ pulls") as one_count:
    proof.assume(*protocol, Between(0, t, T))
    proof.state(P(Ge(Z[a](t), eps) & Eq(N[a](t), n)) <= tail)
    proof.qed(using=[chernoff.at(S=Z[a](t), C=N[a](t)), mean_below_one.at({x: best.value})])

proof.text(r"We ask at which $\varepsilon$ this bound equals $\delta$.")
with proof.assuming(delta < 1):
    level = proof.solve(Eq(tail, delta), eps, using=[])

with proof.lemma("Every value of the count") as every_count:
    exceeds = Ge(S, level.value) & Eq(C, n)
    proof.assume(t >= 0, Between(0, C, t), delta < 1, ForAll((n, 1, t), P(exceeds) <= delta))
    large = (C >= 1) & Ge(S / C, sqrt(log(1 / delta) / (2 * C)))
    proof.state(P(large) <= t * delta)
    with proof.fix(n, 1, t):
        scaled = proof.routine(Eq(level.value, n * sqrt(log(1 / delta) / (2 * n))), using=[])
        inside = proof.routine(Implies(large & Eq(C, n), exceeds), using=scaled)
        each = proof.chain(P(large & Eq(C, n))).le(P(exceeds), using=inside).le(delta, using=[])
    proof.chain(P(large)).eq(Sum(each.lhs, (n, 1, t)), "by the value of $C$", using=[]).le(
        t * delta, using=each
    )

mean = proof.define("muhat", Sum(Y[k] * Indicator(Eq(arm[k], a)), (k, 1, t)) / N[a](t), index=a, of=t)
radius = sqrt(log(1 / delta) / (2 * N[a](t)))
pulled = N[a](t) >= 1

with proof.theorem("Overestimating an arm") as overestimate:
    proof.assume(*protocol, Between(0, t, T), delta < 1)
    too_high = pulled & Ge(mean[a](t) - mu[a], radius)
    proof.state(P(too_high) <= t * delta)
    ours = {S: Z[a](t), C: N[a](t)}
    with proof.fix(n, 1, t):
        each = proof.chain(P(exceeds.subs(ours))).le(delta, using=[one_count.at({eps: level.value}), level])
    count = proof.routine(Between(0, N[a](t), t), using=[])
    centred = proof.claim(
        Eq(Z[a](t), Sum(Y[k] * Indicator(Eq(arm[k], a)), (k, 1, t)) - mu[a] * N[a](t)), using=[]
    )
    (
        proof.chain(P(too_high))
        .eq(P(large.subs(ours)), using=centred)
        .le(t * delta, using=[every_count.at(ours), each, count])
    )

with proof.corollary("Underestimating an arm") as underestimate:
    proof.assume(*protocol, Between(0, t, T), delta < 1)
    too_low = pulled & Ge(mu[a] - mean[a](t), radius)
    proof.state(P(too_low) <= t * delta)
    mirror = {Y: Lambda(t, 1 - Y[t]), mu: Lambda(a, 1 - mu[a])}
    flipped = Sum((1 - Y[k]) * Indicator(Eq(arm[k], a)), (k, 1, t))
    sums = proof.routine(Eq(flipped, N[a](t) - Sum(Y[k] * Indicator(Eq(arm[k], a)), (k, 1, t))), using=[])
    with proof.fix(k, 1, T):
        means = proof.routine(Eq(E(1 - Y[k], given=F[k - 1]), 1 - mu[arm[k]]), using=[])
    (
        proof.chain(P(too_low))
        .eq(P(pulled & Ge(flipped / N[a](t) - (1 - mu[a]), radius)), using=sums)
        .le(t * delta, using=[overestimate.at(mirror), means])
    )
