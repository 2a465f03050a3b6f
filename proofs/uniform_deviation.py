"""Choosing the best of finitely many candidates by their sample means."""

from independent_sums import sample_mean_confidence
from sympy import Abs, Lambda, Sum, log

from chalkcheck import (
    Between,
    E,
    Eq,
    ForAll,
    Implies,
    Independent,
    P,
    Proof,
    history,
    integers,
    random_variables,
    sequences,
    sqrt,
    symbols,
)

j, k, n, t, K, star = integers("j k n t K j^*")
delta = symbols("delta", positive=True)
r = symbols("r")
mu = sequences("mu")
X = sequences("X", random=True, indices=2)
Z = sequences("Z", random=True)
J = random_variables("J", integer=True)

proof = Proof("Many sample means at once")
samples = (
    n >= 1,
    delta < 1,
    ForAll((j, 1, K), ForAll((t, 1, n), Independent(X[j, t], history(X[j, k], (k, 1, t - 1))))),
    ForAll((j, 1, K), ForAll((t, 1, n), Between(0, X[j, t], 1) & Eq(E(X[j, t]), mu[j]))),
)
estimate = proof.define("muhat", Sum(X[j, t], (t, 1, n)) / n, index=j)
error = Abs(estimate[j] - mu[j])
single = sqrt(log(2 / delta) / (2 * n))
radius = single.subs(delta, delta / K)

with proof.lemma("One sample mean") as one_mean:
    proof.assume(*samples, Between(1, j, K))
    proof.state(P(error <= single) >= 1 - delta)
    proof.qed(using=sample_mean_confidence.at(X=Lambda(t, X[j, t]), m=0, M=1, mu=mu[j]))

with proof.theorem("All the sample means") as all_means:
    proof.assume(*samples, K >= 1)
    accurate = ForAll((j, 1, K), error <= radius)
    proof.state(P(accurate) >= 1 - delta)
    with proof.fix(j, 1, K):
        each = proof.claim(P(error > radius) <= delta / K, using=one_mean.at({delta: delta / K}))
    (
        proof.chain(1 - P(accurate))
        .le(Sum(each.lhs, (j, 1, K)), "the union bound", using=[])
        .le(delta, using=each)
    )

with proof.lemma("The apparent best is nearly best") as nearly_best:
    proof.assume(Between(1, star, K), Between(1, J, K), ForAll((j, 1, K), Z[j] <= Z[J]))
    proof.state(Implies(ForAll((j, 1, K), Abs(Z[j] - mu[j]) <= r), mu[star] - mu[J] <= 2 * r))
    proof.qed(r"we then have $\mu_{j^*} - r \le Z_{j^*}$, which is at most $Z_J$, and $Z_J \le \mu_J + r$")

with proof.theorem("Choosing by the sample mean") as selection:
    proof.assume(
        *samples, Between(1, star, K), Between(1, J, K), ForAll((j, 1, K), estimate[j] <= estimate[J])
    )
    good = mu[star] - mu[J] <= 2 * radius
    proof.state(P(good) >= 1 - delta)
    (
        proof.chain(P(good))
        .ge(P(accurate), using=nearly_best.at(Z=estimate, r=radius))
        .ge(1 - delta, using=all_means)
    )
