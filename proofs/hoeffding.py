"""Hoeffding's lemma for every law on [a, b], by an exponential change of measure."""

from sympy import Min, exp, log
from taylor import taylor_bound

from chalkcheck import Between, E, Eq, Gt, Proof, Var, random_variables, symbols, tilted

a, b, s, u = symbols("a b s u")
X, W = random_variables("X W")

proof = Proof("Hoeffding's lemma")
proof.text(
    "A bounded random variable has tails no heavier than those of a Gaussian whose standard deviation is "
    "half its range. The precise form of this is a bound on its log-moment generating function."
)

with proof.lemma("The mean minimises the mean square") as least_square:
    proof.assume(Between(a, X, b))
    proof.state(Var(X) <= E((X - u) ** 2), Eq(Var(X), E((X - E(X)) ** 2)))
    proof.claim(Eq(E((X - u) ** 2), Var(X) + (E(X) - u) ** 2), "expanding the square", using=[])

proof.text("We shall need the lemma for other laws than the given one, so we let the outcomes have weights.")
weighted = proof.define(r"\mathbb{W}", tilted(W))

with proof.lemma("Hoeffding's lemma under a weighted law") as weighted_lemma:
    proof.assume(Between(a, X, b), Between(0, W, 1), Gt(E(W), 0))
    proof.example({a: 0, b: 1, X: [0, 1], W: [0, 1]})
    proof.state(log(E(exp(s * X), law=weighted)) <= s * E(X, law=weighted) + s**2 * (b - a) ** 2 / 8)

    Psi = proof.define("Psi", log(E(W * exp(u * X))), of=u)
    proof.text("As $X$ is bounded, we may differentiate under the expectation as often as we like.")
    with proof.fix(u):
        least = proof.routine(exp(Min(u * a, u * b)) * W <= W * exp(u * X), using=[])
        above = proof.routine(exp(Min(u * a, u * b)) * E(W) <= E(W * exp(u * X)), using=least)
        positive = proof.routine(Gt(above.rhs, 0), using=above)
        slope = proof.differentiate(Psi(u), u, using=positive)
        curvature = proof.differentiate(Psi(u), u, order=2, using=positive)
        proof.text("The second derivative is a variance, once outcomes are weighted by $W e^{uX}$.")
        Q = proof.define(r"\mathbb{Q}", tilted(W * exp(u * X)))
        bounded = (
            proof.chain(curvature.lhs)
            .eq(Var(X, law=Q), using=[positive, curvature])
            .le(E((X - (a + b) / 2) ** 2, law=Q), "the mean minimises the mean square", using=positive)
            .le((b - a) ** 2 / 4, "$X$ is within half the range of the midpoint", using=positive)
        )

    proof.text("It remains to expand $\\Psi$ about the origin, where")
    drift = proof.claim(Eq(Psi.prime(0), E(X, law=weighted)), using=slope.at({u: 0}))
    expansion = taylor_bound.at(f=Psi, c=bounded.rhs)
    (
        proof.chain(log(E(exp(s * X), law=weighted)))
        .eq(Psi(s) - Psi(0), using=positive.at({u: s}))
        .le(s * Psi.prime(0) + s**2 / 2 * bounded.rhs, using=[bounded, expansion])
        .eq(s * drift.rhs + s**2 / 2 * bounded.rhs, using=drift)
    )

with proof.lemma("Hoeffding's lemma") as hoeffding_lemma:
    proof.assume(Between(a, X, b))
    proof.state(log(E(exp(s * X))) <= s * E(X) + s**2 * (b - a) ** 2 / 8)
    proof.qed("with $W = 1$", using=weighted_lemma.at(W=1))
