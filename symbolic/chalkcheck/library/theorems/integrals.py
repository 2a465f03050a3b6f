"""Jensen's inequality for an integral against a density."""

from sympy import Integral, log

from chalkcheck import Converges, Eq, ForAll, Proof, functions, symbols

a, b, c, x = symbols("a b c x")
q, f = functions("q f")

proof = Proof("Jensen's inequality for integrals")
mean, left = Integral(q(x) * f(x), (x, a, b)), Integral(q(x) * log(f(x)), (x, a, b))

with proof.theorem("Jensen's inequality for a logarithm, with a density") as jensen_log_integral:
    proof.assume(a < b, ForAll(x, q(x) >= 0), Eq(Integral(q(x), (x, a, b)), 1), ForAll(x, f(x) > 0))
    proof.assume(Converges(mean), Converges(left), mean > 0)
    proof.example({a: 0, b: 1, q: 1, f: 1})
    proof.state(left <= log(mean))
    with proof.assuming(c > 0):
        with proof.fix(x):
            tangent = proof.claim(q(x) * log(f(x)) <= q(x) * (log(c) - 1) + q(x) * f(x) / c, using=[])
        bound = (
            proof.chain(left)
            .le(Integral(tangent.rhs, (x, a, b)), using=tangent)
            .eq(log(c) - 1 + mean / c, using=[])
        )
    proof.qed(using=bound.at({c: mean}))
