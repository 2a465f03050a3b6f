"""Slips about choosing by sample means, each with a counterexample and its correction."""

from independent_sums import sample_mean
from sympy import Abs, Lambda, Rational, Sum, exp, log

from chalkcheck import (
    Between,
    E,
    Eq,
    ForAll,
    Gt,
    Independent,
    Indicator,
    Ne,
    P,
    Proof,
    functions,
    group,
    history,
    integers,
    random_variables,
    sequences,
    sqrt,
    symbols,
)

j, k, n, t, K, star = integers("j k n t K j^*")
eps, delta = symbols("varepsilon delta", positive=True)
mu, L = sequences("mu L")
R = sequences("R", random=True, indices=2)
X, Y = sequences("X Y", random=True)
f = functions("f", indices=1)
J = random_variables("J", integer=True)

proof = Proof("Errata: the best arm and the best classifier")
proof.text("Twice lecture B writes $=$ for $\\le$. Its conclusions stand, as only $\\le$ is needed.")
candidates, sample = (j, 1, K), (t, 1, n)

with proof.erratum("The sum in the union bound") as union_sum:
    proof.text(
        r"Lecture B, line 73, gives each arm the failure probability $\delta/K$ exactly, where Hoeffding's "
        "inequality only bounds it. Each of $K$ arms is pulled $n$ times, and arm $j$ pays $R_{j,t}$."
    )
    proof.assume(K >= 1, n >= 1, delta < 1)
    proof.assume(ForAll(candidates, ForAll(sample, Independent(R[j, t], history(R[j, k], (k, 1, t - 1))))))
    proof.assume(ForAll(candidates, ForAll(sample, Between(0, R[j, t], 1) & Eq(E(R[j, t]), mu[j]))))
    two_coins = {
        K: 2,
        n: 1,
        delta: Rational(1, 10),
        mu: Rational(1, 2),
        R: {1: [0, 0, 1, 1], 2: [0, 1, 0, 1]},
    }
    proof.example(two_coins)
    estimate = proof.define("muhat", Sum(R[j, t], sample) / n, index=j)
    error, radius = Abs(estimate[j] - mu[j]), sqrt(log(2 * K / delta) / (2 * n))
    failures = Sum(P(error > radius), candidates)
    proof.disprove(Eq(failures, delta), two_coins, because="no estimate can be that far off")
    proof.state(failures <= delta)

    level = proof.claim(Gt(radius, 0) & Eq(2 * exp(-2 * n * radius**2), delta / K), using=[])
    with proof.fix(j, 1, K):
        with proof.fix(eps):
            tail = (
                proof.chain(P(error > eps))
                .le(P(error >= eps), using=[])
                .le(2 * exp(-2 * n * eps**2), using=sample_mean.at(X=Lambda(t, R[j, t]), m=0, M=1, mu=mu[j]))
            )
        each = proof.claim(P(error > radius) <= delta / K, using=[level, tail.at({eps: radius})])
    with proof.assuming(ForAll(candidates, L[j] <= delta / K)):
        total = proof.routine(Sum(L[j], candidates) <= delta, using=[])
    proof.qed("there are $K$ terms", using=[level, each, total.at({L: Lambda(j, each.lhs)})])

with proof.erratum("The excess risk") as excess_risk:
    proof.text(
        "Lecture B, line 112, splits the excess risk into two deviations, and leaves out a third term, which "
        r"is at most 0. The classifier $f_j$ has the risk $L_j$ and the training error $\hat{L}_j$. "
        r"The index $j^*$ minimises the first, and $J$ the second."
    )
    wrong = Ne(f[j](X[t]), Y[t])
    training = proof.define("Lhat", Sum(Indicator(wrong), sample) / n, index=j)
    proof.assume(n >= 1, ForAll(candidates, ForAll(sample, Eq(P(wrong), L[j]))))
    proof.assume(Between(1, star, K), ForAll(candidates, L[star] <= L[j]))
    proof.assume(Between(1, J, K), ForAll(candidates, training[J] <= training[j]))
    one_label = {
        K: 2,
        n: 1,
        star: 1,
        f: {1: 0, 2: 1},
        X: 0,
        Y: [0, 1],
        L: {1: Rational(2, 5), 2: Rational(3, 5)},
        J: [1, 2],
    }
    weights = [Rational(3, 5), Rational(2, 5)]
    proof.example(one_label, weights)
    deviations = group(L[J] - training[J]) + group(training[star] - L[star])
    proof.disprove(
        Eq(L[J] - L[star], deviations),
        one_label,
        weights,
        because="two constant classifiers, and a single label that is 1 with probability $2/5$",
    )
    proof.state(L[J] - L[star] <= deviations)
    fitted = proof.claim(training[J] <= training[star], "by the choice of $J$", using=[])
    proof.qed(using=fitted)
