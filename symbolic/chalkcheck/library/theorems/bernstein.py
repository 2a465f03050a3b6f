"""Bernstein's inequality, for centred terms that are bounded above."""

from independence import X, independent, mgf_of_sum, n, t, terms, total
from sympy import Product, Sum, exp
from tails import chernoff

from chalkcheck import E, Eq, ForAll, Integrable, P, Proof, random_variables, symbols

y, r = symbols("y r")
b = symbols("b", nonnegative=True)
lam, eps, v = symbols("lambda varepsilon v", positive=True)
Y = random_variables("Y")

proof = Proof("Bernstein's inequality")
proof.example({n: 1, X: 0, Y: 0, b: 1, v: 1, lam: 1, eps: 1})

with proof.lemma("A parabola above the exponential") as parabola:
    proof.assume(y <= r, r < 3)
    proof.state(exp(y) <= 1 + y + y**2 / (2 * (1 - r / 3)))
    remainder = exp(y) - 1 - y
    sharp = proof.claim((1 - y / 3) * remainder <= y**2 / 2, using=[])
    positive = proof.claim(remainder >= 0, using=[])
    proof.claim((1 - r / 3) * remainder <= y**2 / 2, using=[sharp, positive])

rate = lam**2 / (2 * (1 - lam * b / 3))

with proof.lemma("The exponential moment of one term") as one_term:
    proof.assume(lam * b < 3, Y <= b, Eq(E(Y), 0), Integrable(Y**2))
    proof.state(E(exp(lam * Y)) <= exp(rate * E(Y**2)))
    below = proof.claim(exp(lam * Y) <= 1 + lam * Y + rate * Y**2, using=parabola.at(y=lam * Y, r=lam * b))
    (
        proof.chain(E(exp(lam * Y)))
        .le(E(below.rhs), using=below)
        .eq(1 + rate * E(Y**2), using=[])
        .le(exp(rate * E(Y**2)), using=[])
    )

variance = Sum(E(X[t] ** 2), terms)
setting = (independent, ForAll(terms, (X[t] <= b) & Eq(E(X[t]), 0) & Integrable(X[t] ** 2)), variance <= v)

with proof.lemma("Chernoff's bound for the sum") as any_parameter:
    proof.assume(*setting, lam * b < 3)
    proof.state(P(total >= eps) <= exp(rate * v - lam * eps))
    with proof.fix(*terms):
        each = proof.claim(E(exp(lam * X[t])) <= exp(rate * E(X[t] ** 2)), using=one_term.at(Y=X[t]))
        finite = proof.routine(Integrable(exp(lam * X[t])), using=each)
    moment = (
        proof.chain(E(exp(lam * total)))
        .eq(Product(each.lhs, terms), using=[finite, mgf_of_sum])
        .le(Product(each.rhs, terms), using=[finite, each])
        .eq(exp(rate * variance), using=[])
        .le(exp(rate * v), using=[])
    )
    (
        proof.chain(P(total >= eps))
        .le(exp(-lam * eps) * moment.lhs, using=[moment, chernoff.at(X=total, t=eps)])
        .le(exp(rate * v - lam * eps), using=moment)
    )

with proof.theorem("Bernstein's inequality") as bernstein:
    proof.assume(*setting)
    proof.state(P(total >= eps) <= exp(-(eps**2) / (2 * (v + b * eps / 3))))
    proof.qed(using=any_parameter.at({lam: eps / (v + b * eps / 3)}))
