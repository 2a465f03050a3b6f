from chalkcheck import E, Integrable, P, Proof, Var, random_variables, symbols
from chalkcheck.library import markov

X = random_variables("X")
a = symbols("a", positive=True)
u = symbols("u", nonnegative=True)
proof = Proof("One-sided Chebyshev")
with proof.theorem("Cantelli's inequality") as cantelli:
    proof.assume(Integrable(X**2))
    proof.state(P(X - E(X) >= a) <= Var(X) / (Var(X) + a**2))
    with proof.fix(u):
        bound = (
            proof.chain(P(X - E(X) >= a))
            .le(P((X - E(X) + u) ** 2 >= (a + u) ** 2))
            .le(E((X - E(X) + u) ** 2) / (a + u) ** 2, using=markov)
            .eq((Var(X) + u**2) / (a + u) ** 2)
        )
    proof.qed(using=bound.at(u=Var(X) / a))
