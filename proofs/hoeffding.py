"""Hoeffding's lemma for every law on [a, b], by an exponential change of measure."""

from sympy import exp, log
from taylor import taylor_bound

from chalkcheck import Between, E, Proof, Var, random_variables, symbols, tilted

a, b, s, u = symbols("a b s u")
X = random_variables("X")

proof = Proof("Hoeffding's lemma")
proof.text(
    "A bounded random variable has tails no heavier than those of a Gaussian whose standard deviation is "
    "half its range. The precise form of this is a bound on its log-moment generating function."
)

with proof.lemma("Hoeffding's lemma") as hoeffding_lemma:
    proof.assume(Between(a, X, b))
    proof.state(log(E(exp(s * X))) <= s * E(X) + s**2 * (b - a) ** 2 / 8)

    Psi = proof.define("Psi", log(E(exp(u * X))), of=u)
    proof.text("As $X$ is bounded, we may differentiate under the expectation as often as we like.")
    with proof.fix(u):
        slope = proof.differentiate(Psi(u), u, using=[])
        curvature = proof.differentiate(Psi(u), u, order=2, using=[])
        proof.text("The second derivative is a variance, once outcomes are weighted by $e^{uX}$.")
        Q = proof.define(r"\mathbb{Q}", tilted(exp(u * X)))
        bounded = (
            proof.chain(curvature.lhs)
            .eq(Var(X, law=Q), using=curvature)
            .le(E((X - (a + b) / 2) ** 2, law=Q), "the mean minimises the mean square", using=[])
            .le((b - a) ** 2 / 4, "$X$ is within half the range of the midpoint", using=[])
        )

    proof.text("It remains to expand $\\Psi$ about the origin, where")
    start = proof.simplify(Psi(0), using=[])
    drift = proof.simplify(Psi.prime(0), using=slope.at({u: 0}))
    expansion = taylor_bound.at(f=Psi, c=bounded.rhs)
    (
        proof.chain(Psi(s))
        .le(Psi(0) + s * Psi.prime(0) + s**2 / 2 * bounded.rhs, using=[bounded, expansion])
        .eq(start.value + s * drift.value + s**2 / 2 * bounded.rhs, using=[start, drift])
    )
