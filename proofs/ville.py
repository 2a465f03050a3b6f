"""Ville's and Doob's inequalities over a finite horizon, by induction."""

from sympy import Max, exp

from chalkcheck import (
    Bounded,
    E,
    Eq,
    ForAll,
    Implies,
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

c, lam, eps = symbols("c lambda varepsilon", positive=True)
k, t = integers("k t")
T = integers("T", positive=True)
S, W = sequences("S W", random=True)
psi = sequences("psi")
F = filtrations(r"\mathcal{F}")

proof = Proof("The inequalities of Ville and Doob")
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
    start = proof.claim(E(U[0]) <= E(W[0]), r"$U_0 \le W_0$", using=[])
    with proof.fix(t, 0, T):
        always = proof.claim(E(U[t]) <= E(W[0]), "by induction", using=[start, decreasing], induction=t)
    proof.chain(c * P(M[T] >= c)).le(E(U[T]), r"$W_T \ge 0$", using=[]).le(E(W[0]), using=always.at({t: T}))

proof.text("For a submartingale it is the last term that bounds the path, and not the first.")

with proof.theorem("Doob's maximal inequality") as doob:
    proof.assume(
        ForAll((t, 0, T), Measurable(W[t], F[t]) & Integrable(W[t]) & (W[t] >= 0)),
        ForAll((t, 1, T), E(W[t], given=F[t - 1]) >= W[t - 1]),
    )
    proof.example({T: 1, W: {0: 1, 1: [0, 2]}, F: {0: [0, 0], 1: [0, 1]}, c: 2})
    proof.state(P(Maximum(W[k], (k, 0, T)) >= c) <= E(W[T]) / c)

    proof.text("Once the process has reached $c$, measure how far it has fallen back.")
    M = proof.define("M", Maximum(W[k], (k, 0, t)), index=t)
    U = proof.define("U", (c - W[t]) * Indicator(M[t] >= c), index=t)
    with proof.fix(t, 1, T):
        record = proof.routine(Eq(M[t], Max(M[t - 1], W[t])), using=[])
        known = proof.routine(Measurable(M[t - 1], F[t - 1]), using=[])
        capped = proof.claim(U[t] <= (c - W[t]) * stopped, r"a new record has $W_t \ge c$", using=record)
        decreasing = (
            proof.chain(E(U[t]))
            .le(E(capped.rhs), using=capped)
            .eq(E((c - E(W[t], given=F[t - 1])) * stopped), "the tower rule", using=known)
            .le(E(U[t - 1]), "$W$ is a submartingale", using=[])
        )
    start = proof.claim(E(U[0]) <= 0, r"$U_0 \le 0$", using=[])
    with proof.fix(t, 0, T):
        always = proof.claim(E(U[t]) <= 0, "by induction", using=[start, decreasing], induction=t)
    (
        proof.chain(c * P(M[T] >= c))
        .le(E(U[T]) + E(W[T]), r"$W_T \ge 0$", using=[])
        .le(E(W[T]), using=always.at({t: T}))
    )

with proof.corollary("Chernoff's bound for a whole path") as maximal_chernoff:
    proof.text(r"Let $\psi_t$ bound the growth of the exponential moments of a process $S$.")
    proof.assume(
        Eq(S[0], 0),
        Eq(psi[0], 0),
        ForAll((t, 0, T), Measurable(S[t], F[t]) & Bounded(S[t])),
        ForAll(
            (t, 1, T), E(exp(lam * S[t]), given=F[t - 1]) <= exp(psi[t] - psi[t - 1]) * exp(lam * S[t - 1])
        ),
        ForAll((t, 1, T), psi[t] <= psi[T]),
    )
    proof.example({T: 1, lam: 1, S: {0: 0, 1: [-1, 1]}, psi: {0: 0, 1: 1}, F: {0: [0, 0], 1: [0, 1]}})
    highest = Maximum(S[t], (t, 1, T))
    proof.state(P(highest >= eps) <= exp(psi[T] - lam * eps))

    Z = proof.define("W", exp(lam * S[t] - psi[t]), index=t)
    level, peak = exp(lam * eps - psi[T]), Maximum(Z[k], (k, 0, T))
    with proof.fix(t, 1, T):
        falling = proof.claim(E(Z[t], given=F[t - 1]) <= Z[t - 1], "so $W$ is a supermartingale", using=[])
        high = proof.claim(Implies(S[t] >= eps, Z[t] >= level), r"$\psi_t \le \psi_T$", using=[])
        higher = proof.routine(Implies(S[t] >= eps, peak >= level), using=high)
    included = proof.routine(Implies(highest >= eps, peak >= level), using=higher)
    (
        proof.chain(P(highest >= eps))
        .le(P(peak >= level), using=included)
        .le(E(Z[0]) / level, using=[falling, ville.at(W=Z, c=level)])
        .eq(1 / level, "$W_0 = 1$", using=[])
    )
