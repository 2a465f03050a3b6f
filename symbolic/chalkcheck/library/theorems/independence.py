"""Moments of sums and products of independent terms."""

from sympy import Abs, Product, Sum, exp
from tails import a, chebyshev

from chalkcheck import (
    Cov,
    E,
    Eq,
    ForAll,
    Independent,
    Indicator,
    Integrable,
    Maximum,
    Minimum,
    P,
    Proof,
    Var,
    history,
    integers,
    random_variables,
    sequences,
    symbols,
)

k, n, t = integers("k n t")
lam, mu, sigma, v = symbols("lambda mu sigma v")
X = sequences("X", random=True)
Y, Z = random_variables("Y Z")

proof = Proof("Independent terms")
proof.example({n: 1, X: 0, Y: 0, Z: 0, mu: 0, sigma: 0, lam: 1, v: 0})
terms = (t, 1, n)
independent = ForAll(terms, Independent(X[t], history(X[k], (k, 1, t - 1))))
total = Sum(X[t], terms)

with proof.theorem("The mean of a product of two independent variables") as mean_of_product_two:
    proof.assume(Independent(Y, Z), Integrable(Y), Integrable(Z))
    proof.state(Eq(E(Y * Z), E(Y) * E(Z)))

with proof.theorem("The variance of a sum of two independent variables") as variance_of_sum_two:
    proof.assume(Independent(Y, Z), Integrable(Y**2), Integrable(Z**2))
    proof.state(Eq(Var(Y + Z), Var(Y) + Var(Z)))

with proof.theorem("The variance of a multiple") as variance_of_multiple:
    proof.assume(Integrable(Y**2))
    proof.state(Eq(Var(lam * Y), lam**2 * Var(Y)))

with proof.theorem("The variance of a combination of two variables") as variance_of_combination:
    proof.assume(Integrable(Y**2), Integrable(Z**2))
    proof.state(Eq(Var(Y + lam * Z), Var(Y) + 2 * lam * Cov(Y, Z) + lam**2 * Var(Z)))

with proof.lemma("The mean of a square") as square:
    proof.assume(Integrable(Y**2))
    proof.state(Eq(E(Y**2), Var(Y) + E(Y) ** 2))

with proof.theorem("Linearity of expectation") as mean_of_sum:
    proof.assume(ForAll(terms, Integrable(X[t])))
    proof.state(Eq(E(total), Sum(E(X[t]), terms)))

with proof.theorem("The mean of a product of independent variables") as mean_of_product:
    proof.assume(independent, ForAll(terms, Integrable(X[t])))
    proof.state(Eq(E(Product(X[t], terms)), Product(E(X[t]), terms)))

with proof.theorem("The moment generating function of a sum of independent variables") as mgf_of_sum:
    proof.assume(independent, ForAll(terms, Integrable(exp(lam * X[t]))))
    proof.state(Eq(E(exp(lam * total)), Product(E(exp(lam * X[t])), terms)))

with proof.theorem("The variance of a sum of independent variables") as variance_of_sum:
    proof.assume(independent, ForAll(terms, Integrable(X[t] ** 2)))
    proof.state(Eq(Var(total), Sum(Var(X[t]), terms)))

with proof.corollary("The variance of a scaled sum of independent variables") as variance_of_scaled_sum:
    proof.assume(independent, ForAll(terms, Integrable(X[t] ** 2)))
    proof.state(Eq(Var(lam * total), lam**2 * Sum(Var(X[t]), terms)))
    proof.qed(using=[variance_of_sum, variance_of_multiple.at(Y=total)])

with proof.corollary("The variance of a scaled sum with one variance") as variance_of_scaled_sample:
    proof.assume(n >= 0, independent, ForAll(terms, Eq(Var(X[t]), v)))
    proof.example({v: 0})
    proof.state(Eq(Var(lam * total), lam**2 * n * v))
    proof.qed(using=variance_of_scaled_sum)

with proof.corollary(
    "The variance of a sum of independent variables with one variance"
) as variance_of_sample:
    proof.assume(n >= 0, independent, ForAll(terms, Eq(Var(X[t]), v)))
    proof.example({v: 0})
    proof.state(Eq(Var(total), n * v))
    proof.qed(using=variance_of_sum)

with proof.theorem("The expectation of a sample mean") as mean_of_sample_mean:
    proof.assume(n >= 1, ForAll(terms, Eq(E(X[t]), mu)))
    proof.state(Eq(E(total / n), mu))

with proof.theorem("The variance of a sample mean of independent variables") as variance_of_sample_mean:
    proof.assume(n >= 1, independent, ForAll(terms, Eq(Var(X[t]), sigma**2)))
    proof.state(Eq(Var(total / n), sigma**2 / n))
    proof.qed(using=variance_of_sum)

with proof.corollary(
    "The mean squared error of a sample mean of independent variables"
) as error_of_sample_mean:
    proof.assume(n >= 1, independent, ForAll(terms, Eq(E(X[t]), mu)), ForAll(terms, Eq(Var(X[t]), sigma**2)))
    proof.state(Eq(E((total / n - mu) ** 2), sigma**2 / n))
    spread = proof.claim(Eq(E((total / n - E(total / n)) ** 2), sigma**2 / n), using=variance_of_sample_mean)
    proof.qed(using=[spread, mean_of_sample_mean])

with proof.corollary("The second moment of a sample mean of independent variables") as square_of_sample_mean:
    proof.assume(n >= 1, independent, ForAll(terms, Eq(E(X[t]), mu)), ForAll(terms, Eq(Var(X[t]), sigma**2)))
    proof.state(Eq(E((total / n) ** 2), sigma**2 / n + mu**2))
    parts = proof.claim(
        Eq(E((total / n) ** 2), Var(total / n) + E(total / n) ** 2), using=square.at(Y=total / n)
    )
    proof.qed(using=[parts, variance_of_sample_mean, mean_of_sample_mean])

with proof.corollary("Chebyshev's inequality for a sample mean, or the weak law") as chebyshev_mean:
    proof.assume(n >= 1, independent, ForAll(terms, Eq(E(X[t]), mu)), ForAll(terms, Eq(Var(X[t]), sigma**2)))
    proof.state(P(Abs(total / n - mu) >= a) <= sigma**2 / (n * a**2))
    tail = proof.claim(
        P(Abs(total / n - E(total / n)) >= a) <= Var(total / n) / a**2, using=chebyshev.at(X=total / n)
    )
    proof.qed(using=[tail, mean_of_sample_mean, variance_of_sample_mean])


def all_of_them(event, each):
    """The event is that `each` holds of every term, so its indicator is a product."""
    proof.assume(n >= 1, independent)
    proof.state(Eq(P(event), Product(P(each), terms)))
    factors = Product(Indicator(each), terms)
    with proof.fix(k, 1, n):
        same = proof.claim(Eq(Indicator(event), factors).subs(n, k), using=[], induction=k)
    proof.chain(P(event)).eq(E(factors), using=same.at({k: n})).eq(Product(P(each), terms), using=[])


with proof.theorem("The law of a maximum of independent variables") as maximum_of_independent:
    all_of_them(Maximum(X[t], terms) <= v, X[t] <= v)

with proof.theorem("The law of a minimum of independent variables") as minimum_of_independent:
    all_of_them(Minimum(X[t], terms) > v, X[t] > v)
