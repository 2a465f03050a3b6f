"""Taylor's formula, in the one form that the concentration proofs use."""

from chalkcheck import ForAll, Proof, functions, symbols

c, s, u = symbols("c s u")
f = functions("f")

proof = Proof("A bound from the second derivative")

with proof.lemma("Taylor's bound") as taylor_bound:
    proof.assume(ForAll(u, f.prime.prime(u) <= c))
    proof.state(f(s) <= f(0) + s * f.prime(0) + c * s**2 / 2)
    proof.qed("the gap between the two sides is convex, and vanishes at $0$ with its derivative")
