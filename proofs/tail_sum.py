"""The sum of t⁻³ that appears in the analysis of UCB."""

from sympy import Rational, Sum, oo

from chalkcheck import Lt, Proof, integers, symbols

t, K, T = integers("t K T")
u, x = symbols("u x")

proof = Proof("A sum of inverse cubes")
proof.text(
    "After its first $K$ rounds, UCB is misled at round $t$ with probability at most $2t^{-3}$. "
    "These probabilities add up to a constant, whatever the horizon $T$."
)
cubes = Sum(t**-3, (t, K + 1, T))

with proof.lemma("Comparison with an integral") as cubes_bound:
    proof.assume(K >= 1)
    area = proof.integrate(x**-3, (x, 1, oo), using=[])
    proof.state(cubes <= area.value)
    proof.chain(cubes).le(area.lhs, "the integrand decreases", using=[]).eq(area.value, using=area)

with proof.corollary("The additive constant of UCB") as plus_two:
    proof.assume(K >= 1)
    proof.text("One pull comes from the first rounds, and at most $u$ from the rounds that do not mislead.")
    pulls = 1 + 2 * cubes + u
    proof.state(pulls <= pulls.subs(cubes, cubes_bound.rhs))
    proof.qed(using=cubes_bound)

with proof.lemma("A sharper constant") as sharper_constant:
    proof.assume(K >= 2)
    proof.text("With two arms or more, the sum begins at $t = 3$ at the earliest.")
    series = proof.sum(t**-3, (t, 3, oo), using=[])
    proof.state(Lt(pulls, u + Rational(231, 200)))
    (
        proof.chain(pulls)
        .le(pulls.subs(cubes, series.lhs), "the terms are positive", using=[])
        .eq(pulls.subs(cubes, series.value), using=series)
        .lt(u + Rational(231, 200), r"$\zeta(3) < 1.2025$", using=[])
    )
