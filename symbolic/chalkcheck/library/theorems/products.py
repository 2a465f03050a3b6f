"""The triangle inequality, and Cauchy–Schwarz."""

from sympy import Abs, Sum

from chalkcheck import E, Integrable, Proof, integers, random_variables, sequences, sqrt, symbols

i, m, n = integers("i m n")
u, v = symbols("u v")
a, b = sequences("a b")
X, Y = random_variables("X Y")

proof = Proof("Sums and products")
span = (i, m, n)

with proof.theorem("The triangle inequality") as triangle:
    proof.state(Abs(u + v) <= Abs(u) + Abs(v))

with proof.theorem("The triangle inequality for sums") as triangle_sum:
    proof.state(Abs(Sum(a[i], span)) <= Sum(Abs(a[i]), span))

with proof.theorem("The triangle inequality for a mean") as triangle_mean:
    proof.assume(Integrable(X))
    proof.state(Abs(E(X)) <= E(Abs(X)))

with proof.theorem("Cauchy–Schwarz for sums, squared") as cauchy_schwarz_sum_squared:
    proof.state(Sum(a[i] * b[i], span) ** 2 <= Sum(a[i] ** 2, span) * Sum(b[i] ** 2, span))

with proof.corollary("Cauchy–Schwarz for sums") as cauchy_schwarz_sum:
    proof.state(Abs(Sum(a[i] * b[i], span)) <= sqrt(Sum(a[i] ** 2, span)) * sqrt(Sum(b[i] ** 2, span)))
    proof.qed(using=cauchy_schwarz_sum_squared)

with proof.theorem("Cauchy–Schwarz for means, squared") as cauchy_schwarz_mean_squared:
    proof.assume(Integrable(X**2), Integrable(Y**2))
    proof.state(E(X * Y) ** 2 <= E(X**2) * E(Y**2))

with proof.corollary("Cauchy–Schwarz for means") as cauchy_schwarz_mean:
    proof.assume(Integrable(X**2), Integrable(Y**2))
    proof.state(Abs(E(X * Y)) <= sqrt(E(X**2)) * sqrt(E(Y**2)))
    proof.qed(using=cauchy_schwarz_mean_squared)
