"""The calculus behind Hoeffding's own proof: a chord, and a law on two points."""

from sympy import Min, Rational, Sum, exp, log
from taylor import taylor_bound

from chalkcheck import Between, Eq, ForAll, Ge, Gt, Proof, integers, sequences, symbols

A, B, h, p, q, s, u, v, x, y = symbols("A B h p q s u v x y")
i, n = integers("i n")
w, z = sequences("w z", random=True)

proof = Proof("Chords and two-point laws")
proof.text(
    "Among the laws on an interval with a given mean, the one carried by the two ends has the largest "
    "exponential moments. Three inequalities between real numbers make this precise."
)

with proof.lemma("The chord bound") as chord_bound:
    proof.assume(A < B, Between(A, y, B))
    proof.text("Write $y$ as an average of $A$ and $B$.")
    average = proof.solve([Eq(p + q, 1), Eq(p * A + q * B, y)], [p, q], using=[])
    left, right = average.value
    proof.state(exp(s * y) <= left * exp(s * A) + right * exp(s * B))

    convex = proof.claim(Ge(left, 0) & Ge(right, 0), "$y$ lies between the ends", using=[])
    proof.text("The exponential lies above its tangent at $sy$, so")
    at_left = proof.claim(exp(s * A) >= exp(s * y) * (1 + s * (A - y)), using=[])
    at_right = proof.claim(exp(s * B) >= exp(s * y) * (1 + s * (B - y)), using=[])
    proof.qed("in the average of these two, the linear terms cancel", using=[convex, at_left, at_right])

with proof.lemma("The two-point inequality") as two_point:
    proof.assume(Between(0, p, 1))
    proof.state(
        log(p * exp(s * u) + (1 - p) * exp(s * v)) <= s * (p * u + (1 - p) * v) + s**2 * (v - u) ** 2 / 8
    )

    phi = proof.define("varphi", log(p + (1 - p) * exp(x)), of=x)
    with proof.fix(x):
        slope = proof.differentiate(phi(x), x, using=[])
        curvature = proof.differentiate(phi(x), x, order=2, using=[])
        flat = proof.claim(curvature.lhs <= Rational(1, 4), "it has the form $r(1-r)$", using=curvature)
    with proof.fix(h):
        drift = proof.simplify(phi.prime(0), using=slope.at({x: 0}))
        expansion = taylor_bound.at(f=phi, c=flat.rhs, s=h)
        taylor = (
            proof.chain(phi(h))
            .le(phi(0) + h * phi.prime(0) + h**2 / 2 * flat.rhs, using=[flat, expansion])
            .eq(h * drift.value + h**2 / 2 * flat.rhs, using=drift)
        )
    width = s * (v - u)
    (
        proof.chain(log(p * exp(s * u) + (1 - p) * exp(s * v)))
        .eq(s * u + phi(width), "take out $e^{su}$", using=[])
        .le(s * u + taylor.rhs.subs(h, width), using=taylor.at({h: width}))
    )

with proof.lemma("The chord at the origin") as centred_chord:
    proof.assume(A < B, Between(A, 0, B))
    weight, height = left.subs(y, 0), chord_bound.rhs.subs(y, 0)
    proof.text("Take the two-point inequality for the law on $A$ and $B$ whose mean is zero.")
    exponent = proof.simplify(two_point.rhs.subs({p: weight, u: A, v: B}), using=[])
    proof.state(height <= exp(exponent.value))

    (
        proof.chain(log(height))
        .le(exponent.lhs, using=two_point.at({p: weight, u: A, v: B}))
        .eq(exponent.value, "the linear term cancels", using=exponent)
    )

with proof.corollary("Hoeffding's lemma for random weights") as random_weights:
    points = (i, 1, n)
    proof.assume(ForAll(points, (w[i] >= 0) & Between(A, z[i], B)), Eq(Sum(w[i], points), 1))
    proof.example({n: 1, w: 1, z: 0, A: 0, B: 1})
    mean, moment = Sum(w[i] * z[i], points), Sum(w[i] * exp(s * z[i]), points)
    bound = s * mean + s**2 * (B - A) ** 2 / 8
    proof.state(log(moment) <= bound)

    inside = proof.claim(Between(A, mean, B), "the weights add up to 1", using=[])
    with proof.fix(*points):
        least = proof.routine(exp(Min(s * A, s * B)) * w[i] <= w[i] * exp(s * z[i]), using=[])
    above = proof.routine(Sum(least.lhs, points) <= moment, using=least)
    total = proof.routine(Eq(above.lhs, exp(Min(s * A, s * B))), using=[])
    positive = proof.routine(Gt(moment, 0), using=[above, total])
    with proof.assuming(Eq(A, B)):
        with proof.fix(*points):
            same = proof.routine(Eq(w[i] * exp(s * z[i]), w[i] * exp(s * A)), using=[])
        constant = proof.chain(moment).eq(Sum(same.rhs, points), using=same).eq(exp(s * A), using=[])
        trivial = proof.claim(log(moment) <= bound, using=[constant, inside])
    with proof.assuming(A < B):
        with proof.fix(*points):
            below = proof.routine(
                w[i] * exp(s * z[i]) <= w[i] * chord_bound.rhs.subs(y, z[i]), using=chord_bound.at(y=z[i])
            )
        averaged = (
            proof.chain(moment)
            .le(Sum(below.rhs, points), using=below)
            .eq(chord_bound.rhs.subs(y, mean), "the chord is linear", using=[])
        )
        general = (
            proof.chain(log(moment))
            .le(log(averaged.rhs), using=[positive, averaged])
            .le(bound, using=[inside, two_point.at({p: left.subs(y, mean), u: A, v: B})])
        )
    proof.qed(using=[inside, positive, trivial, general])

w, z = sequences("w z")

with proof.corollary("Hoeffding's lemma for finitely many weights") as finite_weights:
    proof.assume(ForAll(points, (w[i] >= 0) & Between(A, z[i], B)), Eq(Sum(w[i], points), 1))
    proof.example({n: 1, w: 1, z: 0, A: 0, B: 1})
    proof.state(
        log(Sum(w[i] * exp(s * z[i]), points)) <= s * Sum(w[i] * z[i], points) + s**2 * (B - A) ** 2 / 8
    )
    proof.qed("numbers are constant random variables", using=random_weights.at(w=w, z=z))
