"""Two more proofs of the conditional Hoeffding lemma, both of which reuse the unconditional argument."""

from conditional_hoeffding import X, a, b, bound, known, mean, s
from hoeffding import weighted_lemma
from sympy import exp, log

from chalkcheck import (
    Between,
    E,
    ForAll,
    Gt,
    Indicator,
    Measurable,
    P,
    Proof,
    Var,
    conditioned,
    events,
    symbols,
    tilted,
)

c, u = symbols("c u")
A = events("A")
moment = E(exp(s * X), given=known)

proof = Proof("The conditional lemma from the unconditional one")

proof.section("By conditioning on events")
proof.text(
    r"Hoeffding's lemma holds for every law, and so for the law given any event of $\mathcal{G}$. "
    "A conditional expectation is determined by its averages over such events, so nothing more is needed."
)
restricted = proof.define(r"\mathbb{P}_A", conditioned(A))

with proof.lemma("Hoeffding's lemma given an event") as given_an_event:
    proof.assume(Between(a, X, b), Gt(P(A), 0))
    proof.state(E(exp(s * X), law=restricted) <= exp(s * E(X, law=restricted)) * bound)

    logarithm = proof.claim(
        log(E(exp(s * X), law=restricted)) <= s * E(X, law=restricted) + s**2 * (b - a) ** 2 / 8,
        "with the indicator of $A$ for $W$",
        using=weighted_lemma.at(W=Indicator(A)),
    )
    proof.qed(using=logarithm)

with proof.lemma("The conditional lemma, by events") as by_events:
    proof.assume(Between(a, X, b))
    proof.state(moment <= exp(s * mean) * bound)

    excess = proof.define("D", moment - exp(s * mean) * bound)
    with proof.fix(A, where=Measurable(A, known)):
        with proof.assuming(Gt(P(A), 0)):
            averaged = (
                proof.chain(E(moment, law=restricted))
                .eq(E(exp(s * X), law=restricted), r"$A \in \mathcal{G}$", using=[])
                .le(given_an_event.rhs, using=given_an_event)
                .eq(exp(s * E(mean, law=restricted)) * bound, r"$A \in \mathcal{G}$", using=[])
                .le(E(exp(s * mean), law=restricted) * bound, "Jensen's inequality", using=[])
            )
            likely = proof.routine(E(excess * Indicator(A)) <= 0, using=averaged)
        on_events = proof.claim(E(excess * Indicator(A)) <= 0, "a null event gives 0", using=likely)
    proof.text("Now take for $A$ the event on which the lemma fails.")
    failure = proof.claim(E(excess * Indicator(excess > 0)) <= 0, using=on_events.at({A: excess > 0}))
    proof.qed("a non-negative variable with mean 0 vanishes", using=failure)

proof.section("By differentiating under the conditional expectation")
proof.text(
    r"One would like to repeat the first proof with $\Psi(u) = \ln \mathbb{E}[e^{uX} \mid \mathcal{G}]$. "
    r"But this is defined only up to a null set that depends on $u$, so it need not be smooth. "
    "A regular conditional law gives a version that is, and we take that on trust."
)
second_derivative = log(E(exp(u * X), given=known)).diff(u).diff(u)

with proof.lemma(
    "Taylor's bound, conditionally", cited="the existence of regular conditional laws"
) as smooth:
    proof.assume(Between(a, X, b), ForAll(u, second_derivative <= c))
    proof.state(log(moment) <= s * mean + c * s**2 / 2)

with proof.lemma("The conditional lemma, by differentiation") as by_differentiation:
    proof.assume(Between(a, X, b))
    proof.state(log(moment) <= s * mean + log(bound))

    with proof.fix(u):
        Q = proof.define(r"\mathbb{Q}", tilted(exp(u * X)))
        curvature = (
            proof.chain(second_derivative)
            .eq(Var(X, given=known, law=Q), "Bayes' formula", using=[])
            .le(E((X - (a + b) / 2) ** 2, given=known, law=Q), "the mean minimises the mean square", using=[])
            .le((b - a) ** 2 / 4, r"$a \le X \le b$", using=[])
        )
    proof.qed(using=[curvature, smooth.at({c: curvature.rhs})])
