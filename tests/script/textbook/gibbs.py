from sympy import Lambda, Sum, log

from chalkcheck import Eq, ForAll, Proof, integers, sequences
from chalkcheck.library import jensen_log_sum

i, n = integers("i n")
p, q = sequences("p q")
proof = Proof("Entropy")
with proof.theorem("Gibbs' inequality") as gibbs:
    proof.assume(
        ForAll((i, 1, n), (p[i] > 0) & (q[i] > 0)), Eq(Sum(p[i], (i, 1, n)), 1), Eq(Sum(q[i], (i, 1, n)), 1)
    )
    KL = proof.define("D", Sum(p[i] * log(p[i] / q[i]), (i, 1, n)))
    proof.state(KL >= 0)
    proof.chain(-KL).eq(Sum(p[i] * log(q[i] / p[i]), (i, 1, n))).le(
        log(Sum(q[i], (i, 1, n))), using=jensen_log_sum.at(x=Lambda(i, q[i] / p[i]))
    ).eq(0)
with proof.corollary("Entropy is at most log n"):
    proof.assume(n >= 1, ForAll((i, 1, n), p[i] > 0), Eq(Sum(p[i], (i, 1, n)), 1))
    proof.state(-Sum(p[i] * log(p[i]), (i, 1, n)) <= log(n))
    proof.qed(using=gibbs.at(q=Lambda(i, 1 / n)))
