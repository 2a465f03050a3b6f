"""Counting the pulls of an arm."""

from bandits import K, N, T, a, arm, k, t, two_arms
from sympy import Sum
from tail_sum import plus_two

from chalkcheck import Between, E, Eq, ForAll, Implies, Indicator, P, Proof, events, symbols

u = symbols("u", nonnegative=True)
B = events("B", indices=1)

proof = Proof("Counting pulls")
proof.example({**two_arms, a: 1, u: 1})
opening = ForAll((t, 1, K), Eq(arm[t], t))
pull = Eq(arm[t], a)

with proof.lemma("The opening rounds") as once_each:
    proof.assume(opening, Between(1, a, K))
    proof.state(Eq(N[a](K), 1))
    proof.chain(N[a](K)).eq(Sum(Indicator(Eq(k, a)), (k, 1, K)), using=[]).eq(1, using=[])

with proof.lemma("Counts never fall") as growing:
    proof.assume(Between(0, k, t))
    proof.state(N[a](k) <= N[a](t))
    proof.qed("each further round adds $0$ or $1$")

with proof.lemma("Few pulls come early") as early_pulls:
    proof.assume(K >= 0, T >= K, Eq(N[a](K), 1))
    early = Indicator(pull & (N[a](t - 1) <= u))
    R = proof.define("R", Sum(early, (t, K + 1, k)), index=k)
    proof.state(R[T] <= u)
    with proof.fix(k, K, T):
        both = proof.claim((R[k] <= N[a](k) - 1) & (R[k] <= u), using=[], induction=k)
    proof.qed(using=both.at({k: T}))

with proof.lemma("Pulls that need bad luck") as few_pulls:
    proof.assume(K >= 1, T >= K, Eq(N[a](K), 1))
    proof.assume(ForAll((t, K + 1, T), Implies(pull, B[t] | (N[a](t - 1) <= u)) & (P(B[t]) <= 2 * t**-3)))
    proof.state(E(N[a](T)) <= u + 2)
    later = (t, K + 1, T)
    count = (
        proof.chain(N[a](T))
        .eq(1 + Sum(Indicator(pull), later), "$N_a(K) = 1$", using=[])
        .le(1 + Sum(Indicator(B[t]), later) + Sum(early, later), "a pull is unlucky or early", using=[])
        .le(1 + Sum(Indicator(B[t]), later) + u, using=early_pulls)
    )
    (
        proof.chain(E(N[a](T)))
        .le(E(count.rhs), using=count)
        .eq(1 + Sum(P(B[t]), later) + u, "linearity", using=[])
        .le(1 + 2 * Sum(t**-3, later) + u, "by hypothesis", using=[])
        .le(u + 2, using=plus_two)
    )
