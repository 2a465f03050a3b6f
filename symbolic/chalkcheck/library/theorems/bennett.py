"""(eᵘ − u − 1)/u² increases, which bounds an exponential moment by the second moment."""

from sympy import exp

from chalkcheck import E, Integrable, Proof, random_variables, symbols

x, b, lam = symbols("x b lambda")
X = random_variables("X")

proof = Proof("Bennett's bound")
proof.example({x: 0, X: 0, b: 1, lam: 1})
at_the_end = exp(lam * b) - lam * b - 1

with proof.theorem("Bennett's bound on the exponential") as bennett_pointwise:
    proof.assume(b > 0, lam >= 0, x <= b)
    proof.state(exp(lam * x) - lam * x - 1 <= x**2 / b**2 * at_the_end)
    cleared = proof.claim(b**2 * (exp(lam * x) - lam * x - 1) <= x**2 * at_the_end, using=[])
    proof.qed(using=cleared)

with proof.corollary("Bennett's bound on an exponential moment") as bennett:
    proof.assume(b > 0, lam >= 0, X <= b, Integrable(X**2))
    proof.state(E(exp(lam * X) - lam * X - 1) <= E(X**2) / b**2 * at_the_end)
    below = proof.claim(
        exp(lam * X) - lam * X - 1 <= X**2 / b**2 * at_the_end, using=bennett_pointwise.at(x=X)
    )
    proof.qed(using=below)
