"""The Hoeffding–Azuma inequality and its variants."""

from chernoff import V, a, b, best, delta, eps, exponent, lam, radius, tail
from conditional_hoeffding import conditional_lemma
from sympy import Abs, Lambda, Sum, exp, log
from ville import maximal_chernoff

from chalkcheck import (
    Between,
    Bounded,
    E,
    Eq,
    ForAll,
    Gt,
    Integrable,
    Maximum,
    Measurable,
    P,
    Proof,
    filtrations,
    integers,
    sequences,
)

k, t, T = integers("k t T")
X, G = sequences("X G", random=True)
F = filtrations(r"\mathcal{F}")

proof = Proof("The Hoeffding–Azuma inequality")
proof.text(
    "The terms of a sum may depend on one another in any way, if each is bounded and we subtract "
    "its mean given the past. The sum then concentrates as if they were independent."
)
S = proof.define("S", Sum(X[k] - E(X[k], given=F[k - 1]), (k, 1, t)), index=t)
adapted = ForAll((t, 1, T), Measurable(X[t], F[t]))
bounded = ForAll((t, 1, T), Between(a[t], X[t], b[t]))
setting = (T >= 1, adapted, bounded, Gt(V[T], 0))
increment = X[t] - E(X[t], given=F[t - 1])
proof.example(
    {
        T: 2,
        a: 0,
        b: 1,
        G: 0,
        X: {1: [0, 0, 1, 1], 2: [0, 1, 0, 1]},
        F: {0: [0, 0, 0, 0], 1: [0, 0, 1, 1], 2: [0, 1, 2, 3]},
    },
    remark="Two fair coins, tossed one after the other.",
)

with proof.lemma("One step of the martingale") as one_step:
    proof.assume(adapted, bounded, Between(1, t, T))
    growth = exp(lam**2 * (b[t] - a[t]) ** 2 / 8)
    proof.state(E(exp(lam * S[t]), given=F[t - 1]) <= growth * exp(lam * S[t - 1]))

    lemma = conditional_lemma.at({"X": X[t], "a": a[t], "b": b[t], "s": lam, r"\mathcal{G}": F[t - 1]})
    split = proof.routine(Eq(S[t], S[t - 1] + increment), using=[])
    known = proof.routine(Measurable(S[t - 1], F[t - 1]), using=[])
    (
        proof.chain(E(exp(lam * S[t]), given=F[t - 1]))
        .eq(
            exp(lam * S[t - 1]) * E(exp(lam * increment), given=F[t - 1]),
            "the past comes out",
            using=[split, known],
        )
        .le(growth * exp(lam * S[t - 1]), using=lemma)
    )

with proof.lemma("The exponential moment") as exponential_moment:
    proof.assume(T >= 1, adapted, bounded)
    proof.state(E(exp(lam * S[T])) <= exp(lam**2 * V[T] / 8))

    with proof.fix(t, 1, T):
        step = (
            proof.chain(E(exp(lam * S[t])))
            .eq(E(E(exp(lam * S[t]), given=F[t - 1])), "the tower rule", using=[])
            .le(growth * E(exp(lam * S[t - 1])), using=one_step)
        )
        logs = proof.claim(log(step.lhs) <= log(growth) + log(E(exp(lam * S[t - 1]))), using=step)
    with proof.fix(t, 0, T):
        always = proof.claim(
            log(E(exp(lam * S[t]))) <= lam**2 * V[t] / 8, "by induction from $S_0 = 0$", logs, induction=t
        )
    proof.qed("at $t = T$", using=always.at({t: T}))

with proof.theorem("The Hoeffding–Azuma inequality") as azuma:
    proof.assume(*setting)
    proof.state(P(S[T] >= eps) <= tail)

    with proof.fix(lam):
        chernoff = (
            proof.chain(P(S[T] >= eps))
            .le(exp(-lam * eps) * E(exp(lam * S[T])), "Markov's inequality", using=[])
            .le(exp(exponent), using=exponential_moment)
        )
    proof.qed(r"at $\lambda = \lambda^*$", using=[chernoff.at({lam: best.value}), best.attained])

with proof.corollary("Hoeffding–Azuma as a confidence bound") as azuma_confidence:
    proof.assume(*setting, delta < 1)
    proof.state(P(S[T] <= radius.value) >= 1 - delta)
    (
        proof.chain(P(S[T] > radius.value))
        .le(P(S[T] >= radius.value), using=[])
        .le(delta, using=[azuma.at({eps: radius.value}), radius])
    )

proof.section("Both tails")

with proof.corollary("The lower tail") as azuma_lower:
    proof.assume(*setting)
    proof.state(P(S[T] <= -eps) <= tail)
    mirrored = azuma.at({X: Lambda(t, -X[t]), a: Lambda(t, -b[t]), b: Lambda(t, -a[t])})
    proof.qed("applied to $-X$", using=mirrored)

with proof.corollary("The two-sided bound") as azuma_two_sided:
    proof.assume(*setting)
    proof.state(P(Abs(S[T]) >= eps) <= 2 * tail)
    (
        proof.chain(P(Abs(S[T]) >= eps))
        .le(P(S[T] >= eps) + P(S[T] <= -eps), "the union bound", using=[])
        .le(2 * tail, using=[azuma, azuma_lower])
    )

with proof.corollary("The two-sided confidence bound") as azuma_two_sided_confidence:
    proof.assume(*setting, delta < 1)
    proof.text(r"Each tail is allowed the probability $\delta/2$.")
    wider = radius.value.subs(delta, delta / 2)
    proof.state(P(Abs(S[T]) <= wider) >= 1 - delta)
    (
        proof.chain(P(Abs(S[T]) > wider))
        .le(P(Abs(S[T]) >= wider), using=[])
        .le(delta, using=[azuma_two_sided.at({eps: wider}), radius.at({delta: delta / 2})])
    )

proof.section("Ranges that move with the past")
shifted = ForAll(
    (t, 1, T), Measurable(G[t], F[t - 1]) & Integrable(G[t]) & Between(G[t] + a[t], X[t], G[t] + b[t])
)
unshifted = {X: Lambda(t, X[t] - G[t])}

with proof.theorem("Hoeffding–Azuma with a shift") as azuma_shifted:
    proof.assume(T >= 1, adapted, shifted, Gt(V[T], 0))
    proof.state(P(S[T] >= eps) <= tail)
    with proof.fix(t, 1, T):
        integrable = proof.routine(Integrable(X[t]), using=[])
        centred = proof.claim(Eq(increment.subs(unshifted), increment), "$G_t$ is known", using=integrable)
    same = proof.routine(Eq(S[T].subs(unshifted), S[T]), using=centred)
    proof.qed("applied to $X - G$", using=[same, azuma.at(unshifted)])

with proof.corollary("The two-sided confidence bound with a shift") as azuma_shifted_confidence:
    proof.assume(T >= 1, adapted, shifted, Gt(V[T], 0), delta < 1)
    proof.state(P(Abs(S[T]) <= wider) >= 1 - delta)
    proof.qed("applied to $X - G$", using=[same, azuma_two_sided_confidence.at(unshifted)])

proof.section("The whole path at once")
highest = Maximum(S[t], (t, 1, T))

with proof.theorem("The maximal inequality") as azuma_maximal:
    proof.assume(*setting)
    proof.state(P(highest >= eps) <= tail)

    with proof.fix(lam):
        cumulant = Lambda(t, lam**2 * V[t] / 8)
        regular = proof.routine(ForAll((t, 0, T), Measurable(S[t], F[t]) & Bounded(S[t])), using=[])
        with proof.fix(t, 1, T):
            rise = proof.routine(Eq(cumulant(t) - cumulant(t - 1), log(growth)), using=[])
            tame = proof.routine(one_step.lhs <= exp(rise.lhs) * exp(lam * S[t - 1]), using=[rise, one_step])
        rising = proof.routine(ForAll((t, 1, T), cumulant(t) <= cumulant(T)), using=[])
        crossing = proof.claim(
            P(highest >= eps) <= exp(exponent),
            using=[regular, tame, rising, maximal_chernoff.at(S=S, psi=cumulant)],
        )
    proof.qed(r"at $\lambda = \lambda^*$", using=[crossing.at({lam: best.value}), best.attained])

with proof.corollary("The maximal inequality as a confidence bound") as azuma_maximal_confidence:
    proof.assume(*setting, delta < 1)
    proof.state(P(highest <= radius.value) >= 1 - delta)
    (
        proof.chain(P(highest > radius.value))
        .le(P(highest >= radius.value), using=[])
        .le(delta, using=[azuma_maximal.at({eps: radius.value}), radius])
    )
