"""A bound on each term by a multiple of the one before, applied again and again."""

from sympy import Sum

from chalkcheck import Eq, ForAll, Proof, integers, sequences, symbols

i, j, k = integers("i j k")
gamma = symbols("gamma")
a, b = sequences("a b")

proof = Proof("Unrolling a recursion")
proof.example({k: 1, gamma: 0, a: 0, b: 0})
rounds = (i, 0, k - 1)
forwards = Sum(gamma ** (k - 1 - i) * b[i], rounds)

with proof.lemma("With the oldest term first") as oldest_first:
    proof.assume(k >= 0, gamma > 0, ForAll((j, 0, k - 1), a[j + 1] <= gamma * a[j] + b[j]))
    proof.state(a[k] <= gamma**k * a[0] + forwards)

with proof.theorem("Unrolling a recursion") as unrolled:
    proof.assume(k >= 0, gamma > 0, ForAll((j, 0, k - 1), a[j + 1] <= gamma * a[j] + b[j]))
    proof.state(a[k] <= gamma**k * a[0] + Sum(gamma**i * b[k - 1 - i], rounds))
    turned = proof.claim(Eq(forwards, Sum(gamma**i * b[k - 1 - i], rounds)), using=[])
    proof.qed(using=[oldest_first, turned])
