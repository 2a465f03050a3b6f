"""Finding the best arm by pulling all arms equally often."""

from sympy import Rational, floor, log
from uniform_deviation import J, K, X, delta, estimate, j, mu, n, samples, selection, star

from chalkcheck import Between, Eq, ForAll, P, Proof, integers, sqrt

T = integers("T")

proof = Proof("Finding the best arm")
proof.text(
    r"With a budget of $T$ pulls, pull each of the $K$ arms $n = \lfloor T/K \rfloor$ times, and recommend "
    r"an arm $J$ of highest sample mean. Write $X_{j,t}$ for the reward of arm $j$ on its $t$-th pull."
)
proof.example(
    {
        K: 2,
        T: 2,
        n: 1,
        star: 1,
        mu: Rational(1, 2),
        X: {1: [0, 0, 1, 1], 2: [0, 1, 0, 1]},
        J: [1, 2, 1, 1],
    },
    remark="Two fair coins, tossed once each.",
)

with proof.theorem("Uniform exploration") as uniform_exploration:
    proof.assume(*samples, Eq(n, floor(T / K)), Between(1, star, K), Between(1, J, K))
    proof.assume(ForAll((j, 1, K), estimate[j] <= estimate[J]))
    proof.state(P(mu[star] - mu[J] <= sqrt(2 * log(2 * K / delta) / n)) >= 1 - delta)
    proof.qed(using=selection)

with proof.corollary("A budget that the arms share evenly") as even_budget:
    proof.assume(*samples, Eq(n * K, T), Between(1, star, K), Between(1, J, K))
    proof.assume(ForAll((j, 1, K), estimate[j] <= estimate[J]))
    radius = sqrt(K * log(2 * K / delta) / (2 * T))
    proof.state(P(mu[star] - mu[J] <= 2 * radius) >= 1 - delta)
    same = proof.claim(Eq(radius, sqrt(log(2 * K / delta) / (2 * n))), "as $T = nK$", using=[])
    proof.qed(using=[same, selection])
