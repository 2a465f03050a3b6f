"""Ville's inequality over a finite horizon, by induction."""

from sympy import Max

from chalkcheck import (
    E,
    Eq,
    ForAll,
    Indicator,
    Integrable,
    Maximum,
    Measurable,
    P,
    Proof,
    filtrations,
    integers,
    sequences,
    symbols,
)

c = symbols("c", positive=True)
k, t = integers("k t")
T = integers("T", positive=True)
W = sequences("W", random=True)
F = filtrations(r"\mathcal{F}")

proof = Proof("Ville's inequality")
proof.text(
    "Markov's inequality bounds the chance that a non-negative variable is large. "
    "For a supermartingale the same bound holds for the whole path."
)

with proof.theorem("Ville's inequality") as ville:
    proof.assume(
        ForAll((t, 0, T), Measurable(W[t], F[t]) & Integrable(W[t]) & (W[t] >= 0)),
        ForAll((t, 1, T), E(W[t], given=F[t - 1]) <= W[t - 1]),
    )
    proof.example(
        {T: 1, W: {0: 1, 1: [0, 2]}, F: {0: [0, 0], 1: [0, 1]}, c: 2},
        remark="Betting everything on a fair coin gives equality.",
    )
    proof.state(P(Maximum(W[k], (k, 0, T)) >= c) <= E(W[0]) / c)

    proof.text("Follow the process until it first reaches $c$, and hold it at $c$ from then on.")
    M = proof.define("M", Maximum(W[k], (k, 0, t)), index=t)
    U = proof.define("U", c * Indicator(M[t] >= c) + W[t] * Indicator(M[t] < c), index=t)
    with proof.fix(t, 1, T):
        stopped, running = Indicator(M[t - 1] >= c), Indicator(M[t - 1] < c)
        record = proof.routine(Eq(M[t], Max(M[t - 1], W[t])), using=[])
        known = proof.routine(Measurable(M[t - 1], F[t - 1]), using=[])
        capped = proof.claim(U[t] <= c * stopped + W[t] * running, using=record)
        decreasing = (
            proof.chain(E(U[t]))
            .le(E(capped.rhs), using=capped)
            .eq(E(c * stopped + E(W[t], given=F[t - 1]) * running), "the tower rule", using=known)
            .le(E(U[t - 1]), "$W$ is a supermartingale", using=[])
        )
    start = proof.claim(E(U[0]) <= E(W[0]), using=[])
    with proof.fix(t, 0, T):
        always = proof.claim(E(U[t]) <= E(W[0]), "by induction", using=[start, decreasing], induction=t)
    proof.chain(c * P(M[T] >= c)).le(E(U[T]), r"$W_T \ge 0$", using=[]).le(E(W[0]), using=always.at({t: T}))
