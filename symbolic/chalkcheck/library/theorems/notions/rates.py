"""The tests for a rate. f = O(g) says that for some C, |f(x)| ≤ C|g(x)| at all large x."""

from sympy import Abs, Lambda, oo

from chalkcheck import Eventually, Exists, ForAll, Ne, Not, Proof, Tends, functions, symbols

x, A, B, C, L, p = symbols("x A B C L p")
f, g, r, u, v = functions("f g r u v")

proof = Proof("Rates")
proof.example({f: 1, g: 1, u: 1, v: 1, A: 1, B: 1, L: 1, p: 1})


def within(multiple, f, g):
    return Eventually(Abs(f) <= multiple * Abs(g), x)


def big_o(f, g):
    return Exists(C, within(C, f, g))


ratio, nonzero = Abs(f(x) / g(x)), Eventually(Ne(g(x), 0), x)

with proof.lemma("Any multiple will do") as multiple:
    proof.assume(within(A, u(x), v(x)))
    proof.state(big_o(u(x), v(x)))

with proof.theorem("A ratio with a limit gives a rate") as rate_by_limit:
    proof.assume(nonzero, Tends(ratio, x, to=L))
    proof.state(big_o(f(x), g(x)))
    near = proof.claim(Eventually(ratio < L + 1, x), using=[])
    bound = proof.claim(within(L + 1, f(x), g(x)), using=near)
    proof.qed(using=[bound, multiple.at(A=L + 1, u=f, v=g)])

with proof.theorem("A ratio with a positive limit gives the converse rate") as rate_by_positive_limit:
    proof.assume(nonzero, Tends(ratio, x, to=L), L > 0)
    proof.state(big_o(g(x), f(x)))
    near = proof.claim(Eventually(ratio > L / 2, x), using=[])
    bound = proof.claim(within(2 / L, g(x), f(x)), using=near)
    proof.qed(using=[bound, multiple.at(A=2 / L, u=g, v=f)])

with proof.lemma("What tends to infinity is not bounded") as unbounded:
    proof.assume(Tends(r(x), x, to=oo))
    proof.example({r: Lambda(x, 2 * x)})
    proof.state(Not(Eventually(r(x) <= C, x)))
    proof.claim(Eventually(r(x) > C, x), using=[])

with proof.theorem("A ratio that tends to infinity denies a rate") as rate_denied:
    proof.assume(nonzero, Tends(ratio, x, to=oo))
    proof.example({f: Lambda(x, 2 * x)})
    proof.state(ForAll(C, Not(within(C, f(x), g(x)))))
    with proof.fix(C):
        bounded = proof.claim(within(C, f(x), g(x)) >> Eventually(ratio <= C, x), using=[])
        none = proof.claim(Not(within(C, f(x), g(x))), using=[bounded, unbounded.at(r=Lambda(x, ratio))])
    proof.qed(using=none)

with proof.theorem("Rates add, multiply and take powers") as rate_algebra:
    proof.assume(A >= 0, B >= 0, p > 0, within(A, f(x), u(x)), within(B, g(x), v(x)))
    laws = (
        within(A + B, f(x) + g(x), Abs(u(x)) + Abs(v(x))),
        within(A * B, f(x) * g(x), u(x) * v(x)),
        within(A**p, Abs(f(x)) ** p, Abs(u(x)) ** p),
    )
    proof.state(*laws)
    product = proof.claim(Eventually(Abs(f(x)) * Abs(g(x)) <= A * B * Abs(u(x)) * Abs(v(x)), x), using=[])
    for law in laws:
        proof.claim(law, using=product)
