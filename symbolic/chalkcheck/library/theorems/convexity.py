"""Jensen's inequality, for finitely many points and for a mean."""

from sympy import Lambda, Sum, exp, log

from chalkcheck import (
    Between,
    Converges,
    E,
    Eq,
    ForAll,
    Implies,
    Integrable,
    Proof,
    Supremum,
    functions,
    integers,
    random_variables,
    sequences,
    sqrt,
    symbols,
)

i, n = integers("i n")
u, v, y, z, c, g, theta = symbols("u v y z c g theta")
p, x = sequences("p x")
f, h = functions("f h")
X = random_variables("X")

proof = Proof("Jensen's inequality")
weights = (ForAll((i, 1, n), p[i] >= 0), Eq(Sum(p[i], (i, 1, n)), 1))
mean = Sum(p[i] * x[i], (i, 1, n))

with proof.theorem("Jensen's inequality for an exponential, with finitely many weights") as jensen_exp_sum:
    proof.assume(*weights)
    proof.state(exp(mean) <= Sum(p[i] * exp(x[i]), (i, 1, n)))
    with proof.fix(c):
        with proof.fix(i, 1, n):
            tangent = proof.claim(p[i] * exp(c) * (1 + x[i] - c) <= p[i] * exp(x[i]), using=[])
        summed = (
            proof.chain(exp(c) * (1 + mean - c))
            .eq(Sum(tangent.lhs, (i, 1, n)), using=[])
            .le(Sum(tangent.rhs, (i, 1, n)), using=tangent)
        )
    proof.qed(using=summed.at({c: mean}))

with proof.theorem("Jensen's inequality for a logarithm, with finitely many weights") as jensen_log_sum:
    proof.assume(*weights, ForAll((i, 1, n), x[i] > 0))
    proof.state(Sum(p[i] * log(x[i]), (i, 1, n)) <= log(mean))
    proof.claim(
        exp(Sum(p[i] * log(x[i]), (i, 1, n))) <= mean, using=jensen_exp_sum.at(x=Lambda(i, log(x[i])))
    )

with proof.theorem("Jensen's inequality for the mean of an exponential") as jensen_exp:
    proof.assume(Integrable(X), Integrable(exp(X)))
    proof.state(exp(E(X)) <= E(exp(X)))

with proof.theorem("Jensen's inequality for the mean of a logarithm") as jensen_log:
    proof.assume(X > 0, Integrable(X), Integrable(log(X)))
    proof.state(E(log(X)) <= log(E(X)))

with proof.theorem("Jensen's inequality for the mean of a square") as jensen_square:
    proof.assume(Integrable(X**2))
    proof.state(E(X) ** 2 <= E(X**2))

with proof.theorem("Jensen's inequality for the mean of a square root") as jensen_sqrt:
    proof.assume(X >= 0, Integrable(X))
    proof.state(E(sqrt(X)) <= sqrt(E(X)))
    proof.claim(E(sqrt(X)) ** 2 <= E(X), using=jensen_square.at(X=sqrt(X)))

convex = ForAll(
    [u, v, theta],
    f(theta * u + (1 - theta) * v) <= theta * f(u) + (1 - theta) * f(v),
    where=Between(0, theta, 1),
)

proof.example({f: Lambda(u, 0)})

with proof.lemma("The slopes of a convex function increase") as slopes:
    proof.assume(convex, y < c, c < z)
    proof.example({y: 0, c: 1, z: 2})
    proof.state((f(c) - f(y)) / (c - y) <= (f(z) - f(c)) / (z - c))
    share = (z - c) / (z - y)
    proof.claim(f(share * y + (1 - share) * z) <= share * f(y) + (1 - share) * f(z), using=[])
    proof.claim(f(c) <= share * f(y) + (1 - share) * f(z))

with proof.lemma("A number between two sets") as separation:
    proof.assume(ForAll([y, z], h(y) <= h(z), where=(y < c) & (c < z)))
    proof.example({h: Lambda(u, 0), c: 0})
    border = Supremum(h(y), y, where=y < c)
    proof.state(Converges(border), Implies(u < c, h(u) <= border), Implies(u > c, border <= h(u)))
    with proof.fix(y, where=y < c):
        bounded = proof.claim(h(y) <= h(c + 1), using=[])
    finite = proof.claim(Converges(border), using=bounded)
    with proof.assuming(u < c):
        proof.claim(h(u) <= border, using=finite)
    with proof.assuming(u > c):
        proof.claim(border <= h(u), using=finite)

chord = Lambda(y, (f(y) - f(c)) / (y - c))
slope = Supremum(chord(y), y, where=y < c)

with proof.lemma("A convex function has a supporting line") as support:
    proof.assume(convex)
    proof.state(f(c) + slope * (z - c) <= f(z))
    with proof.fix(y, where=y < c), proof.fix(z, where=z > c):
        rising = proof.claim(chord(y) <= chord(z), using=slopes)
    between = separation.at(h=chord, u=z)
    finite = proof.routine(Converges(slope), using=[rising, between])
    left = proof.claim(Implies(z < c, chord(z) <= slope), using=[rising, between])
    right = proof.claim(Implies(z > c, slope <= chord(z)), using=[rising, between])
    proof.qed(using=[finite, left, right])

line = ForAll(z, f(c) + g * (z - c) <= f(z))

with proof.lemma("An average of points above a line") as above_in_sum:
    proof.assume(line, *weights, Eq(mean, c))
    proof.example({g: 0, c: 0, n: 1, p: 1, x: 0})
    proof.state(f(c) <= Sum(p[i] * f(x[i]), (i, 1, n)))
    with proof.fix(i, 1, n):
        each = proof.claim(p[i] * (f(c) + g * (x[i] - c)) <= p[i] * f(x[i]), using=[])
    proof.chain(f(c)).eq(Sum(each.lhs, (i, 1, n)), using=[]).le(Sum(each.rhs, (i, 1, n)), using=each)

with proof.lemma("A mean of points above a line") as above_in_mean:
    proof.assume(line, Integrable(X), Integrable(f(X)), Eq(E(X), c))
    proof.example({g: 0, c: 0, X: 0})
    proof.state(f(c) <= E(f(X)))
    each = proof.claim(f(c) + g * (X - c) <= f(X), using=[])
    proof.chain(f(c)).eq(E(each.lhs), using=[]).le(E(f(X)), using=each)

with proof.theorem("Jensen's inequality for a convex function, with finitely many weights") as jensen_sum:
    proof.assume(convex, *weights)
    proof.example({n: 1, p: 1, x: 0})
    proof.state(f(mean) <= Sum(p[i] * f(x[i]), (i, 1, n)))
    with proof.assuming(Eq(mean, c)):
        at_mean = proof.claim(f(c) <= above_in_sum.rhs, using=[support, above_in_sum.at(g=slope)])
    proof.qed(using=at_mean.at(c=mean))

with proof.theorem("Jensen's inequality for a convex function") as jensen:
    proof.assume(convex, Integrable(X), Integrable(f(X)))
    proof.example({X: 0})
    proof.state(f(E(X)) <= E(f(X)))
    with proof.assuming(Eq(E(X), c)):
        at_mean = proof.claim(f(c) <= E(f(X)), using=[support, above_in_mean.at(g=slope)])
    proof.qed(using=at_mean.at(c=E(X)))

average = Sum(x[i], (i, 1, n)) / n
equal = Lambda(i, 1 / n)

with proof.corollary("Jensen's inequality for a convex function, with equal weights") as jensen_average:
    proof.assume(convex, n >= 1)
    proof.example({n: 1, x: 0})
    proof.state(f(average) <= Sum(f(x[i]), (i, 1, n)) / n)
    proof.qed(using=jensen_sum.at(p=equal))

with proof.corollary("Jensen's inequality for a logarithm, with equal weights") as jensen_log_average:
    proof.assume(n >= 1, ForAll((i, 1, n), x[i] > 0))
    proof.state(Sum(log(x[i]), (i, 1, n)) / n <= log(average))
    proof.qed(using=jensen_log_sum.at(p=equal))

concave = ForAll(
    [u, v, theta],
    f(theta * u + (1 - theta) * v) >= theta * f(u) + (1 - theta) * f(v),
    where=Between(0, theta, 1),
)
mirrored = Lambda(u, -f(u))

with proof.corollary(
    "Jensen's inequality for a concave function, with finitely many weights"
) as jensen_concave_sum:
    proof.assume(concave, *weights)
    proof.example({n: 1, p: 1, x: 0})
    proof.state(Sum(p[i] * f(x[i]), (i, 1, n)) <= f(mean))
    proof.qed("applied to $-f$", using=jensen_sum.at(f=mirrored))

with proof.corollary("Jensen's inequality for a concave function") as jensen_concave:
    proof.assume(concave, Integrable(X), Integrable(f(X)))
    proof.example({X: 0})
    proof.state(E(f(X)) <= f(E(X)))
    proof.qed("applied to $-f$", using=jensen.at(f=mirrored))
