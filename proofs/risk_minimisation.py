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
L = sequences("L")

proof = Proof("Empirical risk minimisation")
proof.text(
    r"We are given $n$ independent examples $(X_t, Y_t)$ and $K$ classifiers $f_1, \dots, f_K$. The risk "
    r"$L_j$ is the chance that $f_j$ errs on a fresh example. We choose a classifier $J$ that makes the "
    "fewest errors on the sample. These errors tend to understate its own risk $L_J$."
)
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
    proof.state(P(L[J] - L[star] <= sqrt(2 * log(2 * K / delta) / n)) >= 1 - delta)

    hit = 1 - mistake
    with proof.fix(j, 1, K), proof.fix(t, 1, n):
        fresh = proof.routine(Independent(hit, history(hit.subs(t, k), (k, 1, t - 1))), using=[])
        mean = proof.routine(Eq(E(hit), 1 - L[j]), using=[])
    with proof.fix(j):
        accuracy = proof.claim(Eq(Sum(hit, (t, 1, n)) / n, 1 - empirical[j]), using=[])
    with proof.fix(j, 1, K):
        best = proof.routine(accuracy.lhs <= accuracy.lhs.subs(j, J), using=[accuracy, accuracy.at({j: J})])
    ours = selection.at(X=Lambda((j, t), hit), mu=Lambda(j, 1 - L[j]))
    proof.qed("applied to the correct answers", using=[fresh, mean, best, ours])
