"""Young's inequality, and Hölder's from it."""

from products import triangle_mean, triangle_sum
from sympy import Abs, Lambda, Sum, exp, log
from tails import dominated

from chalkcheck import (
    E,
    Eq,
    Ge,
    Gt,
    Implies,
    Integrable,
    Le,
    Maximum,
    Proof,
    group,
    integers,
    random_variables,
    sequences,
    symbols,
)

i, j, m, n = integers("i j m n")
u, v, p, q, y, z = symbols("u v p q y z")
s, t, S, T = symbols("s t S T", positive=True)
eps = symbols("varepsilon", positive=True)
a, b = sequences("a b")
X, Y = random_variables("X Y")

proof = Proof("Young's and Hölder's inequalities")
span = (i, m, n)

with proof.theorem("Hölder's inequality for sums, with exponents 1 and ∞") as holder_sum_maximum:
    proof.assume(m <= n)
    proof.state(Abs(Sum(a[i] * b[i], span)) <= Maximum(Abs(a[i]), span) * Sum(Abs(b[i]), span))
    largest = Maximum(Abs(a[i]), span)
    with proof.fix(j, m, n):
        within = proof.claim(Abs(a[j]) <= largest, using=[])
        each = proof.claim(Abs(a[j] * b[j]) <= largest * Abs(b[j]), using=within)
    (
        proof.chain(Abs(Sum(a[i] * b[i], span)))
        .le(Sum(Abs(a[i] * b[i]), span), using=triangle_sum.at(a=Lambda(i, a[i] * b[i])))
        .le(largest * Sum(Abs(b[i]), span), using=each)
    )

with proof.theorem("Young's inequality for squares") as young_squares:
    proof.state(u * v <= u**2 / (2 * eps) + eps * v**2 / 2)

with proof.lemma("The exponential lies above its tangents") as tangent:
    proof.state(exp(z) * (1 + y - z) <= exp(y))

conjugate = (p > 1, q > 1, Eq(1 / p + 1 / q, 1))

with proof.lemma("Young's inequality in exponentials") as young_exponential:
    proof.assume(*conjugate)
    proof.state(exp(y + z) <= exp(p * y) / p + exp(q * z) / q)
    left = proof.claim(exp(y + z) * (1 + p * y - y - z) <= exp(p * y), using=tangent.at(y=p * y, z=y + z))
    right = proof.claim(exp(y + z) * (1 + q * z - y - z) <= exp(q * z), using=tangent.at(y=q * z, z=y + z))
    (
        proof.chain(exp(y + z))
        .eq(left.lhs / p + right.lhs / q, "the linear terms cancel", using=[])
        .le(left.rhs / p + right.rhs / q, using=[left, right])
    )

with proof.theorem("Young's inequality") as young:
    proof.assume(*conjugate, u >= 0, v >= 0)
    proof.state(u * v <= u**p / p + v**q / q)
    with proof.assuming(u > 0, v > 0):
        inside = proof.claim(u * v <= u**p / p + v**q / q, using=young_exponential.at(y=log(u), z=log(v)))
    proof.qed(using=inside)

roots = Eq(s**p, S), Eq(t**q, T)

with proof.lemma("Young's inequality, rescaled") as rescaled:
    proof.assume(*conjugate, *roots)
    proof.example({p: 2, q: 2, s: 1, t: 1, S: 1, T: 1})
    proof.state(Abs(u * v) <= s * t * (Abs(u) ** p / (p * S) + Abs(v) ** q / (q * T)))
    left = proof.claim(Eq(group(Abs(u) / s) ** p, Abs(u) ** p / S), using=[])
    right = proof.claim(Eq(group(Abs(v) / t) ** q, Abs(v) ** q / T), using=[])
    plain = proof.claim(
        Abs(u) / s * Abs(v) / t <= left.lhs / p + right.lhs / q, using=young.at(u=Abs(u) / s, v=Abs(v) / t)
    )
    (
        proof.chain(Abs(u * v))
        .eq(s * t * group(plain.lhs), using=[])
        .le(s * t * plain.rhs, using=plain)
        .eq(s * t * (left.rhs / p + right.rhs / q), using=[left, right])
    )

powers = Sum(Abs(a[i]) ** p, span), Sum(Abs(b[i]) ** q, span)
products = Sum(Abs(a[i] * b[i]), span)

with proof.lemma("Hölder's inequality for sums that do not vanish") as positive_sums:
    proof.assume(*conjugate, *roots, Eq(powers[0], S), Eq(powers[1], T))
    proof.example({p: 2, q: 2, m: 1, n: 1, a: 1, b: 1, s: 1, t: 1, S: 1, T: 1})
    proof.state(products <= s * t)
    with proof.fix(i, m, n):
        each = proof.claim(
            Abs(a[i] * b[i]) <= rescaled.rhs.subs({u: a[i], v: b[i]}), using=rescaled.at(u=a[i], v=b[i])
        )
    (
        proof.chain(products)
        .le(Sum(each.rhs, span), using=each)
        .eq(s * t * (powers[0] / (p * S) + powers[1] / (q * T)), using=[])
        .eq(s * t, using=[])
    )

with proof.lemma("A sum of powers that vanishes") as null_sum:
    proof.assume(p > 1, Le(powers[0], 0))
    proof.example({p: 2, m: 1, n: 1, a: 0, b: 1})
    proof.state(Eq(products, 0))
    with proof.fix(j, m, n):
        small = proof.claim(Le(Abs(a[j]) ** p, powers[0]), using=[])
        null = proof.claim(Eq(Abs(a[j] * b[j]), 0), using=small)
    proof.qed(using=null)

with proof.lemma("The degenerate cases") as cases:
    bound = y <= u ** (1 / p) * v ** (1 / q)
    proof.assume(
        p > 1,
        q > 1,
        u >= 0,
        v >= 0,
        Implies((u > 0) & (v > 0), bound),
        Implies((u <= 0) | (v <= 0), Eq(y, 0)),
    )
    proof.state(bound)

with proof.theorem("Hölder's inequality for sums") as holder_sum:
    proof.assume(*conjugate)
    norms = powers[0] ** (1 / p), powers[1] ** (1 / q)
    proof.state(products <= norms[0] * norms[1])
    with proof.assuming(Gt(powers[0], 0), Gt(powers[1], 0)):
        general = proof.claim(
            products <= norms[0] * norms[1],
            using=positive_sums.at(s=norms[0], t=norms[1], S=powers[0], T=powers[1]),
        )
    with proof.assuming(Le(powers[0], 0)):
        left = proof.claim(Eq(products, 0), using=null_sum)
    with proof.assuming(Le(powers[1], 0)):
        right = proof.claim(Eq(products, 0), using=null_sum.at(a=b, b=a, p=q))
    signs = proof.routine(Ge(powers[0], 0) & Ge(powers[1], 0), using=[])
    proof.qed(using=[signs, general, left, right, cases.at(u=powers[0], v=powers[1], y=products)])

moments = E(Abs(X) ** p), E(Abs(Y) ** q)
finite_moments = Integrable(Abs(X) ** p), Integrable(Abs(Y) ** q)

with proof.lemma("The product has a mean") as integrable_product:
    proof.assume(*conjugate, *finite_moments)
    proof.example({p: 2, q: 2, X: 1, Y: 1})
    proof.state(Integrable(Abs(X * Y)))
    below = proof.claim(Abs(X * Y) <= Abs(X) ** p / p + Abs(Y) ** q / q, using=young.at(u=Abs(X), v=Abs(Y)))
    finite = proof.routine(Integrable(below.rhs), using=[])
    proof.qed(using=[below, finite, dominated.at(X=below.lhs, Z=below.rhs)])

with proof.lemma("Hölder's inequality for means that do not vanish") as positive_means:
    proof.assume(*conjugate, *finite_moments, *roots, Eq(moments[0], S), Eq(moments[1], T))
    proof.example({p: 2, q: 2, X: 1, Y: 1, s: 1, t: 1, S: 1, T: 1})
    proof.state(E(Abs(X * Y)) <= s * t)
    each = proof.claim(Abs(X * Y) <= rescaled.rhs.subs({u: X, v: Y}), using=rescaled.at(u=X, v=Y))
    finite = proof.routine(Integrable(each.rhs), using=[])
    (
        proof.chain(E(Abs(X * Y)))
        .le(E(each.rhs), using=[each, finite, integrable_product])
        .eq(s * t * (moments[0] / (p * S) + moments[1] / (q * T)), using=[])
        .eq(s * t, using=[])
    )

with proof.lemma("A moment that vanishes") as null_mean:
    proof.assume(p > 1, finite_moments[0], Le(moments[0], 0))
    proof.example({p: 2, X: 0, Y: 1})
    proof.state(Eq(E(Abs(X * Y)), 0))
    small = proof.claim(Eq(Abs(X) ** p, 0), using=[])
    null = proof.claim(Eq(Abs(X * Y), 0), using=small)
    proof.qed(using=null)

with proof.theorem("Hölder's inequality for means") as holder_mean:
    proof.assume(*conjugate, *finite_moments)
    norms = moments[0] ** (1 / p), moments[1] ** (1 / q)
    proof.state(E(Abs(X * Y)) <= norms[0] * norms[1])
    with proof.assuming(Gt(moments[0], 0), Gt(moments[1], 0)):
        general = proof.claim(
            E(Abs(X * Y)) <= norms[0] * norms[1],
            using=positive_means.at(s=norms[0], t=norms[1], S=moments[0], T=moments[1]),
        )
    with proof.assuming(Le(moments[0], 0)):
        left = proof.claim(Eq(E(Abs(X * Y)), 0), using=null_mean)
    with proof.assuming(Le(moments[1], 0)):
        right = proof.claim(Eq(E(Abs(X * Y)), 0), using=null_mean.at(X=Y, Y=X, p=q))
    signs = proof.routine(Ge(moments[0], 0) & Ge(moments[1], 0), using=[])
    together = cases.at(u=moments[0], v=moments[1], y=E(Abs(X * Y)))
    proof.qed(using=[integrable_product, signs, general, left, right, together])

with proof.corollary("Hölder's inequality for the mean of a product") as holder_product:
    proof.assume(*conjugate, *finite_moments)
    proof.state(E(X * Y) <= moments[0] ** (1 / p) * moments[1] ** (1 / q))
    finite = proof.routine(Integrable(X * Y), using=[integrable_product, dominated.at(X=X * Y, Z=Abs(X * Y))])
    signs = proof.claim(E(X * Y) <= E(Abs(X * Y)), using=[finite, triangle_mean.at(X=X * Y)])
    proof.qed(using=[finite, signs, integrable_product, holder_mean])
