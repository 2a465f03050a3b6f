"""Variables whose moment generating function is below that of a Gaussian."""

from convexity import jensen_exp
from independence import X, independent, mgf_of_sum, n, t, terms, total
from sympy import Abs, Product, Sum, exp, log
from tails import chernoff, dominated
from unions import union_bound_maximum

from chalkcheck import E, ForAll, Integrable, Maximum, P, Proof, random_variables, sequences, sqrt, symbols

lam, s, M = symbols("lambda s M")
sigma, eps = symbols("sigma varepsilon", positive=True)
Y, w = random_variables("Y"), sequences("w")

proof = Proof("Sub-Gaussian variables")
proof.example({n: 1, X: 0, Y: 0, sigma: 1})


def sub_gaussian(value):
    return ForAll(lam, E(exp(lam * value)) <= exp(lam**2 * sigma**2 / 2))


tail = exp(-(eps**2) / (2 * sigma**2))

with proof.lemma("One exponential moment") as moment:
    proof.assume(sub_gaussian(Y))
    proof.state(E(exp(s * Y)) <= exp(s**2 * sigma**2 / 2))

with proof.theorem("The sub-Gaussian tail bound") as sub_gaussian_tail:
    proof.assume(sub_gaussian(Y))
    proof.state(P(Y >= eps) <= tail)
    best = eps / sigma**2
    bound = proof.claim(E(exp(best * Y)) <= exp(best**2 * sigma**2 / 2), using=moment.at(s=best))
    (
        proof.chain(P(Y >= eps))
        .le(exp(-best * eps) * bound.lhs, using=[bound, chernoff.at({"X": Y, "t": eps, "lambda": best})])
        .le(tail, using=bound)
    )

with proof.corollary("The sub-Gaussian tail bound, lower tail") as sub_gaussian_tail_lower:
    proof.assume(sub_gaussian(Y))
    proof.state(P(Y <= -eps) <= tail)
    with proof.fix(lam):
        mirrored = proof.claim(E(exp(-lam * Y)) <= exp(lam**2 * sigma**2 / 2), using=moment.at(s=-lam))
    proof.qed("applied to $-Y$", using=[mirrored, sub_gaussian_tail.at(Y=-Y)])

with proof.corollary("The sub-Gaussian tail bound, two-sided") as sub_gaussian_tail_two_sided:
    proof.assume(sub_gaussian(Y))
    proof.state(P(Abs(Y) >= eps) <= 2 * tail)
    (
        proof.chain(P(Abs(Y) >= eps))
        .le(P(Y >= eps) + P(Y <= -eps), "the union bound", using=[])
        .le(2 * tail, using=[sub_gaussian_tail, sub_gaussian_tail_lower])
    )

each_sub_gaussian = ForAll(terms, sub_gaussian(X[t]))

with proof.theorem("A sum of independent sub-Gaussian variables") as sub_gaussian_sum:
    proof.assume(n >= 1, independent, each_sub_gaussian)
    proof.state(E(exp(s * total)) <= exp(s**2 * n * sigma**2 / 2))
    with proof.fix(*terms):
        each = proof.claim(E(exp(s * X[t])) <= moment.rhs, using=moment.at(Y=X[t]))
        finite = proof.routine(Integrable(exp(s * X[t])), using=each)
    (
        proof.chain(E(exp(s * total)))
        .eq(Product(each.lhs, terms), using=[finite, mgf_of_sum.at({"lambda": s})])
        .le(Product(each.rhs, terms), using=[finite, each])
        .eq(exp(s**2 * n * sigma**2 / 2), using=[])
    )

with proof.theorem("A weighted sum of independent sub-Gaussian variables") as sub_gaussian_weighted_sum:
    proof.assume(n >= 1, independent, each_sub_gaussian)
    weighted, bound = Sum(w[t] * X[t], terms), exp(s**2 * sigma**2 * Sum(w[t] ** 2, terms) / 2)
    proof.state(E(exp(s * weighted)) <= bound)
    with proof.fix(*terms):
        each = proof.claim(
            E(exp(s * w[t] * X[t])) <= exp(s**2 * w[t] ** 2 * sigma**2 / 2),
            using=moment.at(Y=X[t], s=s * w[t]),
        )
        finite = proof.routine(Integrable(exp(s * w[t] * X[t])), using=each)
    (
        proof.chain(E(exp(s * weighted)))
        .eq(Product(each.lhs, terms), using=finite)
        .le(Product(each.rhs, terms), using=[finite, each])
        .eq(bound, using=[])
    )

with proof.corollary("The tail of a sample mean of independent sub-Gaussian variables") as sub_gaussian_mean:
    proof.assume(n >= 1, independent, each_sub_gaussian)
    small = exp(-n * eps**2 / (2 * sigma**2))
    proof.state(P(total / n >= eps) <= small, P(total / n <= -eps) <= small)
    with proof.fix(lam):
        scaled = proof.claim(
            E(exp(lam * total / n)) <= exp(lam**2 * sigma**2 / (2 * n)), using=sub_gaussian_sum.at(s=lam / n)
        )
    narrower = {Y: total / n, sigma: sigma / sqrt(n)}
    proof.claim(P(total / n >= eps) <= small, using=[scaled, sub_gaussian_tail.at(narrower)])
    proof.claim(P(total / n <= -eps) <= small, using=[scaled, sub_gaussian_tail_lower.at(narrower)])

largest = Maximum(X[t], terms)

with proof.theorem("The sub-Gaussian maximal inequality for the tail") as sub_gaussian_maximum_tail:
    proof.assume(n >= 1, each_sub_gaussian)
    proof.state(P(largest >= eps) <= n * tail)
    with proof.fix(*terms):
        each = proof.claim(P(X[t] >= eps) <= tail, using=sub_gaussian_tail.at(Y=X[t]))
    (
        proof.chain(P(largest >= eps))
        .le(Sum(each.lhs, terms), using=union_bound_maximum.at(t=eps))
        .le(n * tail, using=each)
    )

with proof.lemma("A sub-Gaussian variable has a mean") as integrable:
    proof.assume(sub_gaussian(Y))
    proof.state(Integrable(Y))
    above = proof.claim(Integrable(exp(Y)), using=moment.at(s=1))
    below = proof.claim(Integrable(exp(-Y)), using=moment.at(s=-1))
    size = proof.claim(Abs(Y) <= exp(Y) + exp(-Y), using=[])
    proof.qed(using=[above, below, size, dominated.at(X=Y, Z=size.rhs)])

with proof.lemma("The exponential of the mean of a maximum") as soft_maximum:
    proof.assume(n >= 1, each_sub_gaussian)
    proof.state(exp(s * E(largest)) <= n * moment.rhs)
    with proof.fix(*terms):
        each = proof.claim(E(exp(s * X[t])) <= moment.rhs, using=moment.at(Y=X[t]))
        finite = proof.routine(Integrable(exp(s * X[t])), using=each)
        has_mean = proof.routine(Integrable(X[t]), using=integrable.at(Y=X[t]))
    summed = Sum(exp(s * X[t]), terms)
    below = proof.claim(exp(s * largest) <= summed, using=[])
    regular = proof.routine(Integrable(largest) & Integrable(summed), using=[finite, has_mean])
    tame = proof.routine(Integrable(below.lhs), using=[below, regular, dominated.at(X=below.lhs, Z=summed)])
    (
        proof.chain(exp(s * E(largest)))
        .le(E(exp(s * largest)), using=[regular, tame, jensen_exp.at(X=s * largest)])
        .le(E(summed), using=[below, regular, tame])
        .eq(Sum(each.lhs, terms), using=finite)
        .le(n * moment.rhs, using=[finite, each])
    )

with proof.lemma("The best parameter") as best_parameter:
    proof.assume(n >= 1, exp(M**2 / sigma**2) <= n * exp(M**2 / (2 * sigma**2)))
    proof.state(M <= sigma * sqrt(2 * log(n)))
    logs = proof.claim(M**2 / sigma**2 <= log(n) + M**2 / (2 * sigma**2), using=[])
    proof.claim(M**2 <= 2 * sigma**2 * log(n), using=logs)

with proof.theorem("The sub-Gaussian maximal inequality") as sub_gaussian_maximum:
    proof.assume(n >= 1, each_sub_gaussian)
    proof.state(E(largest) <= sigma * sqrt(2 * log(n)))
    proof.qed(using=[soft_maximum.at(s=E(largest) / sigma**2), best_parameter.at(M=E(largest))])
