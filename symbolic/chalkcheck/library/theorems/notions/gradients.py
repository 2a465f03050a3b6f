"""The rules for a gradient, from its definition: along any line, f changes at the rate ⟨∇f, direction⟩.

Each `Gradient` here is worked out by the notion's own rule, so the kernel checks that rule itself.
"""

from sympy import Derivative, Sum, cos, exp, log, sin, tanh

from chalkcheck import (
    Eq,
    Gradient,
    Hessian,
    Inner,
    Inverse,
    Invertible,
    Norm,
    Proof,
    Trace,
    Transpose,
    integers,
    matrices,
    symbols,
    vectors,
)

i, k, m, n = integers("i k m n")
t = symbols("t")
a, b, x, v = vectors("a b x v", n)
y = vectors("y", m)
c = vectors("c", n, indices=1)
A, X, V, W = matrices("A X V W", m, n)
B, Y, U = matrices("B Y U", n, n)

proof = Proof("Gradients")


def rule(f, point=x, direction=v):
    along = Derivative(f.subs(point, point + t * direction), t).subs(t, 0)
    return Eq(
        along, Trace(Transpose(Gradient(f, point)) * direction) if point != x else Inner(Gradient(f, x), v)
    )


def derive(*formulas):
    """State them together, and prove each by itself."""
    proof.state(*formulas)
    for each in formulas:
        proof.claim(each, using=[])


first, second = Inner(a, x), Inner(x, b)

with proof.theorem("Gradients of sums and products") as gradient_product:
    derive(
        rule(first - second), rule(first * second), rule(first**3), rule(Sum(Inner(c[i], x) ** 2, (i, 1, k)))
    )

with proof.theorem("Gradients of quotients, powers and logarithms") as gradient_power:
    proof.assume(first > 0, second > 0)
    derive(rule(first / second), rule(first**second), rule(log(first)), rule(log(first * second)))

with proof.theorem("Gradients of elementary functions") as gradient_elementary:
    derive(*(rule(f(first)) for f in (exp, sin, cos, tanh)))

with proof.theorem("Gradients through linear maps") as gradient_linear:
    derive(
        rule(Inner(y, A * x)),
        rule(Inner(a, second * x)),
        rule(Inner(x, B * x)),
        rule(Norm(A * x - y) ** 2),
    )

with proof.theorem("The gradient of a norm") as gradient_norm:
    proof.assume(Norm(x) > 0)
    derive(rule(Norm(x)))

with proof.theorem("Gradients in a matrix") as gradient_matrix:
    derive(
        rule(Trace(Y), Y, U),
        rule(Inner(y, X * a), X, V),
        rule(Trace(Transpose(X) * A), X, V),
        rule(Trace(Transpose(W) * A * Y * B * Y), Y, U),
        rule(Norm(X, "F") ** 2, X, V),
    )

with proof.theorem("The difference of two inverses, which gives the gradient of one") as inverse_difference:
    proof.assume(Invertible(Y), Invertible(B))
    proof.state(Eq(Inverse(Y) - Inverse(B), -Inverse(Y) * (Y - B) * Inverse(B)))


def second_rule(f):
    along = Derivative(Inner(b, Gradient(f, x, at=x + t * v)), t).subs(t, 0)
    return Eq(along, Inner(b, Hessian(f, x) * v))


with proof.theorem("Hessians") as hessian_rules:
    derive(second_rule(Norm(A * x - y) ** 2), second_rule(Inner(x, B * x)), second_rule(exp(first)))
