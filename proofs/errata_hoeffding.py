"""Slips in the proofs of Hoeffding's lemma, each with a counterexample and its correction."""

from conditional_hoeffding import G, X, a, b, bound, conditional_lemma, known, mean, moment, s
from hoeffding import hoeffding_lemma
from sympy import Rational, exp, log

from chalkcheck import (
    Between,
    E,
    Eq,
    Gt,
    Integrable,
    Measurable,
    P,
    Proof,
    conditioned,
    events,
    outcome,
    sigma,
    symbols,
    tilted,
)

u = symbols("u")
H = events("H")

proof = Proof("Errata: Hoeffding's lemma")
proof.text(
    "Each erratum takes a statement of lecture A, gives values at which it fails, and proves what "
    "should stand in its place. Most need no more than a fair coin, with the values 0 and 1."
)
half = Rational(1, 2)
coin = {a: 0, b: 1, s: 1, X: [0, 1]}

proof.section("The change of measure")

with proof.erratum("The density of the tilted law") as tilted_density:
    proof.text("Lecture A, line 93, has the outcome in the exponent, where the value of $X$ belongs.")
    proof.assume(Between(a, X, b))
    proof.disprove(
        Eq(E(exp(s * outcome) / E(exp(s * X))), 1), coin, because="a density must have total mass 1"
    )
    proof.state(Eq(E(exp(s * X) / E(exp(s * X))), 1))
    proof.qed("the denominator is a constant", using=[])

with proof.erratum("The distance to the midpoint") as midpoint:
    proof.text("Lecture A, line 95, ends in an equality.")
    proof.assume(Between(a, X, b))
    Q = proof.define(r"\mathbb{Q}", tilted(exp(s * X)))
    spread = E((X - (a + b) / 2) ** 2, law=Q)
    proof.disprove(
        Eq(spread, (b - a) ** 2 / 4),
        {a: 0, b: 1, s: 0, X: [0, half, 1]},
        because="equality needs all the mass at the two ends",
    )
    proof.state(spread <= (b - a) ** 2 / 4)
    proof.qed("$X$ is within half the range of the midpoint", using=[])

with proof.erratum("The linear term of Taylor's formula") as linear_term:
    proof.text("Lecture A, lines 97 and 99, drops the linear term, as if the variable were centred.")
    proof.assume(Between(a, X, b))
    Psi = proof.define("Psi", log(E(exp(u * X))), of=u)
    proof.disprove(Eq(s * Psi.prime(0), 0), coin, because="the slope at the origin is the mean")
    proof.disprove(Psi(s) <= s**2 * (b - a) ** 2 / 8, coin)
    proof.state(Eq(Psi.prime(0), E(X)), Psi(s) <= s * E(X) + s**2 * (b - a) ** 2 / 8)
    slope = proof.claim(Eq(Psi.prime(0), E(X)), "differentiating under the expectation", using=[])
    proof.qed(using=[slope, hoeffding_lemma])

proof.section("The conditional lemma")
trivial, revealing = r"let $\mathcal{G}$ be trivial", r"let $\mathcal{G}$ reveal $X$"

with proof.erratum("The summary of the second proof") as summary:
    proof.text("Lecture A loses the centring in line 157, and the conditioning in line 159.")
    proof.assume(Between(a, X, b))
    proof.disprove(E(exp(s * X), given=known) <= bound, {**coin, known: sigma()}, because=trivial)
    proof.disprove(Eq(moment, E(exp(s * X)) * exp(-s * mean)), {**coin, known: [0, 1]}, because=revealing)
    factored = Eq(moment, E(exp(s * X), given=known) * exp(-s * mean))
    proof.state(factored, moment <= bound)
    pulled_out = proof.claim(factored, "the conditional mean is measurable", using=[])
    proof.qed(using=[pulled_out, conditional_lemma])

with proof.erratum("Jensen's inequality in the third proof") as jensen:
    proof.text("Lecture A, line 186, marks this step with both $>$ and $=$. Neither is right in general.")
    proof.assume(Between(a, X, b), Measurable(H, known), Gt(P(H), 0))
    given_H = proof.define(r"\mathbb{P}_H", conditioned(H))
    outer, inner = E(exp(s * mean), law=given_H), exp(s * E(X, law=given_H))
    certain = {**coin, H: [True, True]}
    proof.disprove(Gt(outer, inner), {**certain, known: sigma()}, because=trivial)
    proof.disprove(Eq(outer, inner), {**certain, known: [0, 1]}, because=revealing)
    proof.state(outer >= inner)
    tower = proof.claim(Eq(E(mean, law=given_H), E(X, law=given_H)), "$H$ is known", using=[])
    (proof.chain(outer).ge(exp(s * tower.lhs), "Jensen's inequality", using=[]).eq(inner, using=tower))

proof.text("The third proof still reaches its contradiction, as the step before this one is strict.")

with proof.erratum("A lost factor in the shifted lemma") as lost_factor:
    proof.text("Lecture A, line 225, has the factor $s$ on the left only.")
    proof.assume(Measurable(G, known), Integrable(G), Between(G + a, X, G + b))
    scaled = s * E(X - G, given=known)
    proof.disprove(Eq(scaled, mean - G), {a: 0, b: 1, s: 2, G: 0, X: 1, known: sigma()})
    proof.state(Eq(scaled, s * mean - s * G))
    integrable = proof.routine(Integrable(X), using=[])
    proof.qed("the shift is measurable", using=integrable)
