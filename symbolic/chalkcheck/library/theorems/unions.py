"""Finitely many events, and the largest of finitely many variables."""

from sympy import Sum

from chalkcheck import (
    E,
    Eq,
    Exists,
    ForAll,
    Implies,
    Indicator,
    Integrable,
    Maximum,
    Not,
    P,
    Proof,
    events,
    integers,
    sequences,
    symbols,
)

i, j, k, m, n = integers("i j k m n")
t = symbols("t")
A = events("A", indices=1)
B, C = events("B C")
X = sequences("X", random=True)

proof = Proof("Unions and maxima")
some = Exists((i, m, n), A[i])

with proof.theorem("The union bound") as union_bound:
    proof.state(P(some) <= Sum(P(A[i]), (i, m, n)))
    count = Sum(Indicator(A[i]), (i, m, n))
    with proof.fix(j, m, n):
        counted = proof.claim(Indicator(A[j]) <= count, using=[])
    one = proof.claim(Implies(some, count >= 1), using=counted)
    below = proof.claim(Indicator(some) <= count, using=one)
    proof.chain(P(some)).le(E(count), using=below).eq(Sum(P(A[i]), (i, m, n)), using=[])

with proof.theorem("The union bound for two events") as union_bound_two:
    proof.state(P(B | C) <= P(B) + P(C))

disjoint = ForAll((i, 1, n), ForAll((j, 1, i - 1), Not(A[i] & A[j])))

with proof.lemma("At most one of disjoint events occurs") as counting:
    proof.assume(n >= 0, disjoint)
    proof.state(Eq(Indicator(Exists((i, 1, n), A[i])), Sum(Indicator(A[i]), (i, 1, n))))
    count = Sum(Indicator(A[i]), (i, 1, k))
    with proof.fix(k, 1, n):
        with proof.fix(j, 1, k - 1):
            apart = proof.claim(Indicator(A[k]) * Indicator(A[j]) <= 0, using=[])
        first = proof.claim(Indicator(A[k]) * count.subs(k, k - 1) <= 0, using=apart)
        step = proof.claim(Implies(count.subs(k, k - 1) <= 1, count <= 1), using=first)
    with proof.fix(k, 0, n):
        few = proof.claim(count <= 1, using=step, induction=k)
    occurs, total = Exists((i, 1, n), A[i]), count.subs(k, n)
    with proof.fix(j, 1, n):
        counted = proof.claim(Indicator(A[j]) <= total, using=[])
        within = proof.claim(Indicator(A[j]) <= Indicator(occurs), using=[])
        outside = proof.claim(Eq(Indicator(Not(occurs)) * Indicator(A[j]), 0), using=within)
    one = proof.claim(Implies(occurs, total >= 1), using=counted)
    zero = proof.claim(Eq(Indicator(Not(occurs)) * total, 0), using=outside)
    proof.qed(using=[few.at({k: n}), one, zero])

with proof.theorem("Additivity of probability for disjoint events") as additivity:
    proof.assume(n >= 0, disjoint)
    proof.state(Eq(P(Exists((i, 1, n), A[i])), Sum(P(A[i]), (i, 1, n))))
    (
        proof.chain(P(Exists((i, 1, n), A[i])))
        .eq(E(counting.rhs), using=counting)
        .eq(Sum(P(A[i]), (i, 1, n)), using=[])
    )

largest = Maximum(X[i], (i, 1, n))

with proof.theorem("The union bound for a maximum") as union_bound_maximum:
    proof.assume(n >= 1)
    proof.state(P(largest >= t) <= Sum(P(X[i] >= t), (i, 1, n)))

with proof.theorem("The mean of a maximum is at most the sum of the means") as mean_of_maximum:
    proof.assume(n >= 1, ForAll((i, 1, n), (X[i] >= 0) & Integrable(X[i])))
    proof.state(E(largest) <= Sum(E(X[i]), (i, 1, n)))
    below = proof.claim(largest <= Sum(X[i], (i, 1, n)), using=[])
    proof.chain(E(largest)).le(E(below.rhs), using=below).eq(Sum(E(X[i]), (i, 1, n)), using=[])
