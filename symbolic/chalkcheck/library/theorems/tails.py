"""Tail bounds from one moment."""

from sympy import Abs, exp

from chalkcheck import E, Integrable, P, Proof, Var, random_variables, symbols

a, lam = symbols("a lambda", positive=True)
t = symbols("t")
X, Z = random_variables("X Z")

proof = Proof("Tail bounds from one moment")

with proof.lemma("What is dominated is integrable") as dominated:
    proof.assume(Integrable(Z), -Z <= X, X <= Z)
    proof.state(Integrable(X))

with proof.theorem("Markov's inequality") as markov:
    proof.assume(X >= 0, Integrable(X))
    proof.state(P(X >= a) <= E(X) / a)
    proof.qed("the indicator is below $X/a$")

with proof.theorem("Chebyshev's inequality") as chebyshev:
    proof.assume(Integrable(X**2))
    proof.state(P(Abs(X - E(X)) >= a) <= Var(X) / a**2)
    proof.qed("Markov's inequality for the squared deviation")

with proof.theorem("The Chernoff bound") as chernoff:
    proof.assume(Integrable(exp(lam * X)))
    proof.state(P(X >= t) <= exp(-lam * t) * E(exp(lam * X)))
    proof.qed(r"Markov's inequality for $e^{\lambda X}$")

with proof.corollary("The Chernoff bound for the lower tail") as chernoff_lower:
    proof.assume(Integrable(exp(-lam * X)))
    proof.state(P(X <= t) <= exp(lam * t) * E(exp(-lam * X)))
    proof.qed("applied to $-X$", using=chernoff.at(X=-X, t=-t))
