"""A script with every kind of block, formulas too long for a line, and prose that is hard on TeX."""

from sympy import Rational, Sum, exp, expand, log

from chalkcheck import (
    Between,
    E,
    Eq,
    ForAll,
    Ge,
    P,
    Proof,
    integers,
    random_variables,
    sequences,
    sqrt,
    symbols,
)

x, y, z = symbols("x y z")
c = symbols("c", positive=True)
k, n = integers("k n")
a = sequences("a")
X = random_variables("X")

proof = Proof("Rényi & Erdős: 100% of $x^2$")
proof.text(
    r'50% of R&D_costs #1 {braces} ~tilde ^caret \input{secret} <b> | "quoted" --flag cost $5 or $6. '
    "Čech, Gauß, Łoś, naïve café; σ, λ², ∞ … «oui» and 概率."
)
proof.text(r"[In brackets.] Formulas: $α ≤ 5%$, $\frac{1}{2$, $\input{secret}$ and $a & b$.")
proof.section("Long formulas, with $λ$")
long = expand((x + y + z + 1) ** 4)

with proof.lemma("A long sum [of 35 terms]") as long_sum:
    proof.state(Eq((x + y + z + 1) ** 4, long))

with proof.lemma("A long fraction") as long_fraction:
    proof.state(Ge(long / (7 * c), 0))
    (
        proof.chain(long / (7 * c))
        .eq(
            (x + y + z + 1) ** 4 / (7 * c),
            "a reason that goes on for much longer than any margin could hold, with 5% & more, "
            "and then for a good while longer still, to make sure",
            using=long_sum,
        )
        .ge(0, "an even power")
    )

with proof.lemma("Long roots, logarithms and exponents"):
    proof.assume(long >= 1)
    proof.state(Ge(sqrt(long), 0), Ge(log(long), 0), Ge(1 / long, 0), Ge(exp(long), 0))

proof.section("All the rest")
S = proof.define("S", Sum(a[k], (k, 1, n)), index=n, remark="a partial sum")
proof.assume(n >= 1)

with proof.theorem("Markov's inequality", cited="Markov & sons, p. 5") as markov:
    proof.assume(Between(0, X, 1))
    proof.state(P(c <= X) <= E(X) / c)

with proof.corollary("Half") as half:
    proof.assume(Between(0, X, 1))
    proof.state(P(Rational(1, 2) <= X) <= 2 * E(X))
    proof.qed(using=markov.at({c: Rational(1, 2)}))

with proof.exercise("A sum of small terms") as small_terms:
    proof.assume(ForAll((k, 1, n), a[k] <= c))
    proof.state(S[n] <= c * n)
    proof.text("The secret is to compare term by term.")
    proof.routine(Ge(c * n, 0))
    proof.chain(S[n]).le(Sum(c, (k, 1, n)), "term by term").eq(c * n)

with proof.erratum("The mean of a square"):
    proof.assume(Between(0, X, 1))
    proof.disprove(Eq(E(X**2), E(X) ** 2), {X: [0, 1], n: 1}, because="a square is not linear")
    proof.state(E(X**2) >= E(X) ** 2)

known = proof.cite(Ge(exp(x), 1 + x), "any book on calculus")
proof.text("By", known, "and", small_terms, ", we find that")
proof.claim(Ge(exp(S[n]), 1 + S[n]), using=known.at({x: S[n]}))
