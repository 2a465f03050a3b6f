"""Lower bounds on the relative entropy."""

from sympy import Abs, Sum, log

from chalkcheck import Eq, ForAll, Proof, integers, sequences, sqrt, symbols

i, n = integers("i n")
u, v, x = symbols("u v x")
p, q = sequences("p q")

proof = Proof("Relative entropy")
proof.example({n: 1, p: 1, q: 1})
points = (i, 1, n)
positive = ForAll(points, p[i] > 0), ForAll(points, q[i] > 0)
laws = (*positive, Eq(Sum(p[i], points), 1), Eq(Sum(q[i], points), 1))
entropy, distance = Sum(p[i] * log(p[i] / q[i]), points), Sum(Abs(p[i] - q[i]), points)

with proof.lemma("A tangent to x log x") as tangent:
    proof.assume(u > 0, v > 0, x > 0)
    proof.state(u * log(x) + u - v * x <= u * log(u / v))
    below = proof.claim(log(v * x / u) <= v * x / u - 1, using=[])
    proof.qed(using=below)

with proof.theorem("The log-sum inequality") as log_sum:
    proof.assume(n >= 1, *positive)
    ours, theirs = Sum(p[i], points), Sum(q[i], points)
    proof.state(ours * log(ours / theirs) <= entropy)
    with proof.assuming(x > 0):
        with proof.fix(*points):
            each = proof.claim(
                p[i] * log(x) + p[i] - q[i] * x <= p[i] * log(p[i] / q[i]), using=tangent.at(u=p[i], v=q[i])
            )
        summed = (
            proof.chain(ours * log(x) + ours - theirs * x)
            .eq(Sum(each.lhs, points), using=[])
            .le(entropy, using=each)
        )
    signs = proof.claim((ours > 0) & (theirs > 0), using=[])
    proof.qed(using=[signs, summed.at({x: ours / theirs})])

with proof.lemma("A square below x log x") as square:
    proof.assume(x > 0)
    proof.state(3 * (x - 1) ** 2 <= (2 * x + 4) * (x * log(x) - x + 1))

with proof.lemma("Pinsker's inequality at one point") as pointwise:
    proof.assume(u > 0, v > 0)
    ratio = proof.claim(
        3 * (u - v) ** 2 <= (2 * u + 4 * v) * (u * log(u / v) - u + v), using=square.at(x=u / v)
    )
    young = proof.claim(
        2 * x * Abs(u - v) - x**2 * (2 * u + 4 * v) / 3 <= 3 * (u - v) ** 2 / (2 * u + 4 * v), using=[]
    )
    proof.state(2 * x * Abs(u - v) - x**2 * (2 * u + 4 * v) / 3 <= u * log(u / v) - u + v)
    proof.qed(using=[ratio, young])

with proof.theorem("Pinsker's inequality, squared") as pinsker_squared:
    proof.assume(*laws)
    proof.state(distance**2 / 2 <= entropy)
    with proof.fix(x):
        with proof.fix(*points):
            each = proof.claim(
                2 * x * Abs(p[i] - q[i]) - x**2 * (2 * p[i] + 4 * q[i]) / 3
                <= p[i] * log(p[i] / q[i]) - p[i] + q[i],
                using=pointwise.at(u=p[i], v=q[i]),
            )
        summed = (
            proof.chain(2 * x * distance - 2 * x**2)
            .eq(Sum(each.lhs, points), using=[])
            .le(Sum(each.rhs, points), using=each)
            .eq(entropy, using=[])
        )
    proof.qed(using=summed.at({x: distance / 2}))

with proof.corollary("Pinsker's inequality") as pinsker:
    proof.assume(*laws)
    proof.state(distance / 2 <= sqrt(entropy / 2))
    proof.qed(using=pinsker_squared)
