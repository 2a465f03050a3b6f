"""The laws of total probability, expectation and variance, and Bayes' rule."""

from sympy import Sum
from unions import A, counting, disjoint

from chalkcheck import (
    Coarser,
    E,
    Eq,
    Exists,
    ForAll,
    Gt,
    Indicator,
    Integrable,
    Lt,
    P,
    Proof,
    Var,
    conditioned,
    events,
    integers,
    random_variables,
    sigma_algebras,
)

i, k, n = integers("i k n")
B, C = events("B C")
X = random_variables("X")
G, H = sigma_algebras(r"\mathcal{G} \mathcal{H}")

proof = Proof("Conditioning")

with proof.theorem("The law of total expectation (tower rule)") as total_expectation:
    proof.assume(Integrable(X))
    proof.state(Eq(E(E(X, given=G)), E(X)))

with proof.theorem("The tower rule for nested σ-algebras") as tower:
    proof.assume(Integrable(X), Coarser(G, H))
    proof.state(Eq(E(E(X, given=H), given=G), E(X, given=G)))

with proof.theorem("The law of total variance") as total_variance:
    proof.assume(Integrable(X**2))
    proof.state(Eq(Var(X), E(Var(X, given=G)) + Var(E(X, given=G))))

with proof.theorem("Bayes' rule") as bayes:
    proof.assume(Gt(P(B), 0), Gt(P(C), 0))
    proof.state(Eq(P(C, law=conditioned(B)), P(B, law=conditioned(C)) * P(C) / P(B)))

with proof.theorem("The law of total probability for an event and its complement") as total_probability_two:
    proof.assume(Gt(P(C), 0), Lt(P(C), 1))
    proof.state(Eq(P(B), P(B, law=conditioned(C)) * P(C) + P(B, law=conditioned(~C)) * P(~C)))

partition = (n >= 1, disjoint, Exists((i, 1, n), A[i]))
possible = ForAll((i, 1, n), Gt(P(A[i]), 0))

with proof.lemma("A mean, split over a partition") as split:
    proof.assume(*partition, Integrable(X))
    proof.state(Eq(E(X), Sum(E(X * Indicator(A[i])), (i, 1, n))))
    one = proof.claim(Eq(counting.rhs, 1), using=counting)
    parts = proof.claim(Eq(X, Sum(X * Indicator(A[i]), (i, 1, n))), using=one)
    proof.chain(E(X)).eq(E(parts.rhs), using=parts).eq(Sum(E(X * Indicator(A[i])), (i, 1, n)), using=[])

with proof.theorem("The law of total expectation over a partition") as total_expectation_partition:
    proof.assume(*partition, possible, Integrable(X))
    proof.state(Eq(E(X), Sum(E(X, law=conditioned(A[i])) * P(A[i]), (i, 1, n))))
    with proof.fix(i, 1, n):
        each = proof.claim(Eq(E(X * Indicator(A[i])), E(X, law=conditioned(A[i])) * P(A[i])), using=[])
    proof.qed(using=[split, each])

with proof.theorem("The law of total probability, with intersections") as total_probability_joint:
    proof.assume(*partition)
    proof.state(Eq(P(B), Sum(P(B & A[i]), (i, 1, n))))
    proof.qed(using=split.at(X=Indicator(B)))

with proof.theorem("The law of total probability") as total_probability:
    proof.assume(*partition, possible)
    proof.state(Eq(P(B), Sum(P(B, law=conditioned(A[i])) * P(A[i]), (i, 1, n))))
    proof.qed(using=total_expectation_partition.at(X=Indicator(B)))

with proof.corollary("Bayes' rule over a partition") as bayes_partition:
    proof.assume(*partition, possible, 1 <= k, k <= n, Gt(P(B), 0))
    proof.state(
        Eq(P(A[k], law=conditioned(B)), P(B, law=conditioned(A[k])) * P(A[k]) / total_probability.rhs)
    )
    proof.qed(using=[bayes.at(C=A[k]), total_probability])
