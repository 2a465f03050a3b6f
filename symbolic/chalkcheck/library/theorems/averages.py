"""The arithmetic and the geometric mean."""

from convexity import jensen_log_average, x
from sympy import Product, Sum, log

from chalkcheck import Eq, ForAll, Ge, Gt, Proof, integers, sqrt, symbols

i, j, n = integers("i j n")
u, v = symbols("u v")

proof = Proof("Arithmetic and geometric means")

with proof.theorem("The AM–GM inequality for two numbers") as am_gm_two:
    proof.assume(u >= 0, v >= 0)
    proof.state(sqrt(u * v) <= (u + v) / 2)

terms = (i, 1, n)
product = Product(x[i], terms)

with proof.lemma("The AM–GM inequality for positive numbers") as positive_numbers:
    proof.assume(n >= 1, ForAll(terms, x[i] > 0))
    proof.state(product ** (1 / n) <= Sum(x[i], terms) / n)
    logs = proof.claim(Eq(log(product), Sum(log(x[i]), terms)), using=[])
    proof.claim(log(product) / n <= log(Sum(x[i], terms) / n), using=[logs, jensen_log_average])

with proof.theorem("The AM–GM inequality") as am_gm:
    proof.assume(n >= 1, ForAll(terms, x[i] >= 0))
    proof.state(positive_numbers.statement)
    with proof.fix(j, 1, n):
        others = Product(x[i], (i, 1, j - 1)) * Product(x[i], (i, j + 1, n))
        factor = proof.claim(Eq(product, x[j] * others), using=[])
    with proof.assuming(Gt(product, 0)):
        with proof.fix(j, 1, n):
            positive = proof.claim(x[j] > 0, using=factor)
        general = proof.claim(positive_numbers.statement, using=[positive, positive_numbers])
    signs = proof.routine(Ge(product, 0) & Ge(Sum(x[i], terms), 0), using=[])
    proof.qed(using=[signs, general])
