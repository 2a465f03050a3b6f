"""Sums over pairs, and the variance of a sum of terms that may be correlated."""

from sympy import Basic, Expr, Lambda, Ne, Piecewise, Sum

from chalkcheck import Cov, Eq, ForAll, Indicator, Integrable, Proof, Var, integers, sequences

i, j, n = integers("i j n")
a = sequences("a", indices=2)
X = sequences("X", random=True)

proof = Proof("Pairs")
proof.example({n: 1, a: 0, X: 0})
rows, columns = (i, 1, n), (j, 1, n)


def square(term: Expr) -> Expr:
    return Sum(Sum(term, columns), rows)


def where(condition: Basic, term: Expr) -> Expr:
    return square(Piecewise((term, condition), (0, True)))


def later(term: Expr) -> Expr:
    return Sum(Sum(term, (j, i + 1, n)), rows)


with proof.lemma("A double sum without its diagonal") as diagonal:
    marked = square(a[i, j] * Indicator(Eq(i, j)))
    sifted = proof.chain(where(Eq(i, j), a[i, j])).eq(marked).eq(Sum(a[i, i], rows))
    parted = proof.claim(Eq(square(a[i, j]), where(Eq(i, j), a[i, j]) + where(Ne(i, j), a[i, j])))
    proof.state(Eq(square(a[i, j]), Sum(a[i, i], rows) + where(Ne(i, j), a[i, j])))
    proof.qed(using=[sifted, parted])

with proof.lemma("A double sum of symmetric terms") as halves:
    proof.assume(ForAll(rows, ForAll(columns, Eq(a[i, j], a[j, i]))))
    both = proof.claim(Eq(where(Ne(i, j), a[i, j]), where(i < j, a[i, j]) + where(j < i, a[i, j])))
    turned = proof.claim(Eq(where(j < i, a[i, j]), where(j < i, a[j, i])))
    below, above = square(a[j, i] * Indicator(j < i)), square(a[i, j] * Indicator(i < j))
    swapped = proof.chain(where(j < i, a[j, i])).eq(below).eq(above).eq(where(i < j, a[i, j]))
    proof.state(Eq(where(Ne(i, j), a[i, j]), 2 * where(i < j, a[i, j])))
    proof.qed(using=[both, turned, swapped])

with proof.lemma("A sum over ordered pairs") as triangle:
    proof.state(Eq(where(i < j, a[i, j]), later(a[i, j])))

total, spreads, pair = Sum(X[i], rows), Sum(Var(X[i]), rows), Cov(X[i], X[j])
finite, covariances = ForAll(rows, Integrable(X[i] ** 2)), Lambda((i, j), pair)

with proof.theorem("The variance of a sum, by the covariances of distinct terms") as variance_by_pairs:
    proof.assume(finite)
    every = proof.claim(Eq(Var(total), square(pair)))
    own = proof.claim(Eq(Sum(Cov(X[i], X[i]), rows), spreads))
    proof.state(Eq(Var(total), spreads + where(Ne(i, j), pair)))
    proof.qed(using=[every, own, diagonal.at(a=covariances)])

with proof.theorem("The variance of a sum, by the covariances of ordered pairs") as variance_by_ordered_pairs:
    proof.assume(finite)
    proof.state(Eq(Var(total), spreads + 2 * where(i < j, pair)))
    proof.qed(using=[variance_by_pairs, halves.at(a=covariances)])

with proof.theorem("The variance of a sum, by the covariances with later terms") as variance_by_later_terms:
    proof.assume(finite)
    proof.state(Eq(Var(total), spreads + 2 * later(pair)))
    proof.qed(using=[variance_by_ordered_pairs, triangle.at(a=covariances)])

with proof.corollary("The variance of a sum of uncorrelated variables") as variance_of_uncorrelated:
    proof.assume(finite, ForAll(rows, ForAll((j, i + 1, n), Eq(pair, 0))))
    proof.state(Eq(Var(total), spreads))
    proof.qed(using=variance_by_later_terms)
