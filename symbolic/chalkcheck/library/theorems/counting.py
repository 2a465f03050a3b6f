"""Bounds on factorials and binomial coefficients."""

from sympy import binomial, exp, factorial

from chalkcheck import Proof, integers

j, k, n = integers("j k n")

proof = Proof("Factorials and binomial coefficients")

with proof.theorem("A lower bound on a factorial, after Stirling") as factorial_lower:
    proof.assume(k >= 1)
    proof.state((k / exp(1)) ** k <= factorial(k))
    with proof.fix(j, 1, k):
        growth = proof.claim((j + 1) ** j <= exp(1) * j**j, using=[])
    with proof.fix(j, 1, k):
        each = proof.claim(j**j <= exp(j) * factorial(j), using=growth, induction=j)
    proof.qed(using=each.at({j: k}))

with proof.theorem("A binomial coefficient is at most a power over a factorial") as binomial_by_factorial:
    proof.assume(k >= 0, k <= n)
    proof.state(binomial(n, k) <= n**k / factorial(k))
    with proof.fix(j, 0, k):
        each = proof.claim(factorial(n) <= n**j * factorial(n - j), using=[], induction=j)
    proof.qed(using=each.at({j: k}))

with proof.corollary("An upper bound on a binomial coefficient, after Stirling") as binomial_upper:
    proof.assume(k >= 1, k <= n)
    proof.state(binomial(n, k) <= (exp(1) * n / k) ** k)
    proof.qed(using=[factorial_lower, binomial_by_factorial])
