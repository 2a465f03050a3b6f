"""The best exponent in Chernoff's method, and the radius that it gives."""

from sympy import Sum, exp

from chalkcheck import Eq, ForAll, Gt, Implies, Lt, P, Proof, integers, random_variables, sequences, symbols

lam, eps, delta = symbols("lambda varepsilon delta", positive=True)
t, T = integers("t T")
a, b = sequences("a b")

proof = Proof("The Chernoff exponent")
proof.text(
    r"For a sum of $T$ terms with ranges $[a_t, b_t]$, Markov's inequality will bound the tail at "
    r"$\varepsilon$ by an exponential with a free parameter $\lambda > 0$. Here we choose that parameter."
)
V = proof.define("V", Sum((b[t] - a[t]) ** 2, (t, 1, T)), index=T)
proof.assume(Gt(V[T], 0))
exponent = -lam * eps + lam**2 * V[T] / 8

proof.text(r"The exponent is a parabola in $\lambda$, which is lowest where its derivative vanishes.")
best = proof.minimize(exponent, over=lam, called="lambda^*", because="no other value does better")
tail = exp(best.optimum)

with proof.lemma("The best Chernoff bound") as best_bound:
    proof.state(Eq(exp(best.attained.lhs), tail), exp(exponent) >= tail)
    proof.qed("the exponential is increasing", using=[best, best.attained])

proof.text(r"To read the bound as a confidence statement, we ask at which $\varepsilon$ it equals $\delta$.")
with proof.assuming(Lt(delta, 1)):
    radius = proof.solve(Eq(tail, delta), eps, using=[])

proof.text("The two ways to state a bound say the same. From the confidence form one gets the tail back.")

with proof.lemma("From confidence to tail") as back_to_tail:
    Z = random_variables("Z")
    edge = radius.value
    confident = ForAll(delta, P(Z <= edge) >= 1 - delta, where=delta < 1)
    proof.state(Implies(confident, P(Z >= eps) <= tail))
    proof.text(r"Any $\delta$ above the tail bound has a radius below $\varepsilon$.")
    with proof.fix(delta, where=Gt(delta, tail) & Lt(delta, 1)):
        inside = proof.claim(Lt(edge, eps), using=[])
        apart = proof.claim(P(Z >= eps) <= 1 - P(Z <= edge), using=inside)
        below = proof.routine(Implies(confident, P(Z >= eps) <= delta), using=apart)
    proof.qed(
        r"otherwise take $\delta$ halfway between the two sides",
        using=below.at({delta: (P(Z >= eps) + tail) / 2}),
    )
