"""Empirical risk minimisation over a finite class."""

from sympy import Lambda, Rational, Sum, log
from uniform_deviation import J, K, delta, j, k, n, selection, star, t

from chalkcheck import (
    Between,
    E,
    Eq,
    ForAll,
    Independent,
    Indicator,
    Ne,
    P,
    Proof,
    functions,
    history,
    sequences,
    sigma,
    sqrt,
)

X, Y = sequences("X Y", random=True)
f = functions("f", indices=1)
L, Z = sequences("L"), sequences("Z", random=True, indices=2)

proof = Proof("Empirical risk minimisation")
proof.text(
    r"We are given $n$ independent examples $(X_t, Y_t)$ and $K$ classifiers $f_1, \dots, f_K$. The risk "
    r"$L_j$ is the chance that $f_j$ errs on a fresh example. We choose a classifier $J$ that makes the "
    "fewest errors on the sample. These errors tend to understate its own risk $L_J$."
)

with proof.lemma("Choosing by the sample loss") as least_loss:
    average = Sum(Z[j, t], (t, 1, n)) / n
    proof.assume(n >= 1, delta < 1, Between(1, star, K), Between(1, J, K))
    proof.assume(
        ForAll([(j, 1, K), (t, 1, n)], Independent(Z[j, t], history(Z[j, k], (k, 1, t - 1)))),
        ForAll([(j, 1, K), (t, 1, n)], Between(0, Z[j, t], 1) & Eq(E(Z[j, t]), L[j])),
        ForAll((j, 1, K), average.subs(j, J) <= average),
    )
    proof.example({K: 1, n: 1, star: 1, J: 1, L: Rational(1, 2), Z: [0, 1]})
    nearly_least = P(L[J] - L[star] <= sqrt(2 * log(2 * K / delta) / n)) >= 1 - delta
    proof.state(nearly_least)

    gain = 1 - Z[j, t]
    with proof.fix(j, 1, K), proof.fix(t, 1, n):
        fresh = proof.routine(Independent(gain, history(gain.subs(t, k), (k, 1, t - 1))), using=[])
        mean = proof.routine(Eq(E(gain), 1 - L[j]), using=[])
    with proof.fix(j):
        mirror = proof.claim(Eq(Sum(gain, (t, 1, n)) / n, 1 - average), using=[])
    with proof.fix(j, 1, K):
        best = proof.routine(mirror.lhs <= mirror.lhs.subs(j, J), using=[mirror, mirror.at({j: J})])
    ours = selection.at(X=Lambda((j, t), gain), mu=Lambda(j, 1 - L[j]))
    proof.qed("applied to $1 - Z$", using=[fresh, mean, best, ours])

mistake = Indicator(Ne(f[j](X[t]), Y[t]))
empirical = proof.define("Lhat", Sum(mistake, (t, 1, n)) / n, index=j, remark="the empirical risk")

with proof.theorem("The excess risk of the empirical minimiser") as excess_risk:
    proof.assume(n >= 1, delta < 1, Between(1, star, K), Between(1, J, K))
    proof.assume(
        ForAll((t, 1, n), Independent(sigma(X[t], Y[t]), history(sigma(X[k], Y[k]), (k, 1, t - 1)))),
        ForAll([(j, 1, K), (t, 1, n)], Eq(E(mistake), L[j])),
        ForAll((j, 1, K), empirical[J] <= empirical[j]),
    )
    proof.example(
        {K: 2, n: 1, star: 1, f: {1: 0, 2: 1}, L: Rational(1, 2), X: 0, Y: {1: [0, 1]}, J: [1, 2]},
        remark="The two constant classifiers, and a label that is a fair coin.",
    )
    proof.state(nearly_least)
    with proof.fix(j, 1, K), proof.fix(t, 1, n):
        fresh = proof.routine(Independent(mistake, history(mistake.subs(t, k), (k, 1, t - 1))), using=[])
    proof.qed("applied to the mistakes", using=[fresh, least_loss.at(Z=Lambda((j, t), mistake))])
