"""Hoeffding's lemma given a σ-algebra, by a chord; and with a shift."""

from sympy import Max, exp, log
from two_point import centred_chord, chord_bound

from chalkcheck import (
    Between,
    E,
    Eq,
    Gt,
    Iff,
    Integrable,
    Le,
    Measurable,
    Proof,
    random_variables,
    sigma_algebras,
    symbols,
)

a, b, s = symbols("a b s")
X, G = random_variables("X G")
known = sigma_algebras(r"\mathcal{G}")
mean = E(X, given=known)
moment = E(exp(s * (X - mean)), given=known)
bound = exp(s**2 * (b - a) ** 2 / 8)
shift = (Measurable(G, known), Integrable(G), Between(G + a, X, G + b))

proof = Proof("The conditional form of Hoeffding's lemma")
proof.text(
    "For martingales we need Hoeffding's lemma with every expectation conditioned on the past. "
    "Its constant does not change."
)

with proof.lemma("The conditional Hoeffding lemma") as conditional_lemma:
    proof.assume(Between(a, X, b))
    proof.state(moment <= bound)

    Y, A, B = proof.define("Y", X - mean), proof.define("A", a - mean), proof.define("B", b - mean)
    inside = proof.claim(Between(A, 0, B), "the mean lies in $[a, b]$ too", using=[])
    with proof.assuming(Eq(a, b)):
        constant = proof.claim(Eq(Y, 0), using=inside)
        trivial = proof.claim(Le(moment, bound), using=constant)
    with proof.assuming(a < b):
        chord = ((B - Y) * exp(s * A) + (Y - A) * exp(s * B)) / (b - a)
        below = proof.claim(exp(s * Y) <= chord, using=chord_bound.at(A=A, B=B, y=Y))
        general = (
            proof.chain(E(exp(s * Y), given=known))
            .le(E(chord, given=known), using=below)
            .eq(chord.subs(Y, 0), "$A$ and $B$ are measurable, and $Y$ is centred", using=[])
            .le(bound, "$B - A = b - a$", using=[inside, centred_chord.at(A=A, B=B)])
        )
    proof.qed(using=[trivial, general])

with proof.corollary("The conditional lemma in logarithms") as logarithmic_form:
    proof.assume(Between(a, X, b))
    proof.state(log(E(exp(s * X), given=known)) <= s * mean + log(bound))
    factored = proof.claim(
        Eq(moment, exp(-s * mean) * E(exp(s * X), given=known)), "the mean is measurable", using=[]
    )
    proof.qed(using=[factored, conditional_lemma])

with proof.lemma("The conditional lemma with a shift") as shifted_lemma:
    proof.text("The interval may move with the past, as long as its length does not.")
    proof.assume(*shift)
    proof.state(moment <= bound)

    proof.text("Centring removes the shift, so no exponential moment of $G$ is needed.")
    integrable = proof.routine(Integrable(X), using=[])
    centred = proof.claim(Eq(E(X - G, given=known), mean - G), using=integrable)
    proof.qed("applied to $X - G$", using=[integrable, centred, conditional_lemma.at({X: X - G})])

proof.section("Must the shift have an exponential moment?")
proof.text(
    r"The logarithmic form speaks of $\mathbb{E}[e^{sX} \mid \mathcal{G}]$, "
    "and $e^{sX}$ may not be integrable."
)

with proof.lemma("The two exponential moments") as two_moments:
    proof.assume(Between(G + a, X, G + b))
    proof.state(Iff(Integrable(exp(s * G)), Integrable(exp(s * X))))
    C = proof.define("C", exp(Max(s * a, s * b, -s * a, -s * b)))
    above = proof.claim(Between(0, exp(s * X), C * exp(s * G)), using=[])
    below = proof.claim(Between(0, exp(s * G), C * exp(s * X)), using=[])
    with proof.assuming(Integrable(exp(s * G))):
        forth = proof.routine(Integrable(exp(s * X)), using=above)
    with proof.assuming(Integrable(exp(s * X))):
        back = proof.routine(Integrable(exp(s * G)), using=below)
    proof.qed("each is dominated by a multiple of the other", using=[forth, back])

with proof.exercise("No exponential moment is needed") as no_moment:
    proof.text(
        r"For a variable that is not negative, the conditional expectation exists anyway, and a measurable "
        r"factor comes out of it. So $\ln \mathbb{E}[e^{sX} \mid \mathcal{G}]$ "
        "is the sum of the first two terms below."
    )
    proof.assume(*shift)
    rest = E(exp(s * (X - G)), given=known)
    proof.state(s * G + log(rest) <= s * mean + s**2 * (b - a) ** 2 / 8)
    proof.qed("applied to $X - G$", using=[integrable, centred, logarithmic_form.at({X: X - G})])

with proof.corollary("The shifted lemma in logarithms") as shifted_logarithm:
    proof.assume(*shift, Integrable(exp(s * G)))
    proof.state(log(E(exp(s * X), given=known)) <= no_moment.rhs)
    finite = proof.routine(Integrable(exp(s * X)), using=two_moments)
    positive = proof.routine(Gt(rest, 0), using=[])
    factored = proof.claim(
        Eq(E(exp(s * X), given=known), exp(s * G) * rest), "$G$ is measurable", using=finite
    )
    proof.qed(using=[finite, positive, factored, no_moment])
