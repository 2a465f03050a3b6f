"""Slips in the statements of the Hoeffding–Azuma inequality, with counterexamples and corrections."""

from azuma import F, G, S, T, X, adapted, azuma, azuma_shifted_confidence, bounded, increment, k, shifted, t
from chernoff import V, a, b, delta, eps, lam, radius, tail
from sympy import Abs, Lambda, Rational, Sum, ceiling, exp, log, oo

from chalkcheck import (
    Between,
    Converges,
    Eq,
    Exists,
    ForAll,
    Gt,
    Iff,
    Le,
    Lt,
    Measurable,
    P,
    Proof,
    history,
    integers,
)

r = integers("r")

proof = Proof("Errata: the Hoeffding–Azuma inequality")
proof.text(
    r"As in the theorem, $S_T$ is the sum of the terms $X_t - \mathbb{E}[X_t \mid \mathcal{F}_{t-1}]$, "
    "and $V_T$ the sum of the squared ranges $(b_t - a_t)^2$."
)
natural = Lambda(t, history(X[k], (k, 1, t)))
two_coins = {
    T: 2,
    a: 0,
    b: 1,
    X: {1: [0, 0, 1, 1], 2: [0, 1, 0, 1]},
    F: natural,
}
predictable = ForAll((t, 1, T), Measurable(X[t], F[t - 1]))

with proof.erratum("What adapted means") as adaptedness:
    proof.text(
        r"Lecture A, line 5, explains the word by $\mathcal{F}_{t-1}$, where it needs $\mathcal{F}_t$. "
        "That would shut out even a sequence of independent coins."
    )
    proof.assume(T >= 1, adapted, bounded, Gt(V[T], 0))
    proof.example({**two_coins, eps: 1})
    proof.disprove(predictable, two_coins, because="a toss is not known before it is made")
    proof.state(P(S[T] >= eps) <= tail)
    proof.qed(using=azuma)

proof.text("With the definition as it is written, the theorem would be true but empty.")

with proof.lemma("Predictable terms do not fluctuate") as no_fluctuation:
    proof.assume(T >= 1, predictable, bounded)
    proof.state(Eq(S[T], 0))
    with proof.fix(t, 1, T):
        vanishes = proof.claim(Eq(increment, 0), "$X_t$ is its own conditional mean", using=[])
    proof.qed(using=vanishes)

with proof.erratum("Two tails for the price of one") as two_tails:
    proof.text(r"Lecture A, line 213, bounds the absolute value, and keeps the $\ln(1/\delta)$ of one tail.")
    proof.assume(T >= 1, adapted, shifted, Gt(V[T], 0), delta < 1)
    proof.example({**two_coins, G: 0})
    too_narrow = P(Abs(S[T]) <= radius.value) >= 1 - delta
    proof.disprove(
        too_narrow,
        {**two_coins, G: 0, delta: Rational(2, 5)},
        because="two coins agree half of the time",
    )

    proof.text(
        r"It fails at the usual level $\delta = 1/10$ too. Toss a coin, and then two more that each "
        "repeat its result with probability $8/25$."
    )
    same, other = Rational(8, 25), Rational(17, 25)
    three_coins = {
        T: 3,
        a: 0,
        b: 1,
        G: 0,
        delta: Rational(1, 10),
        X: {1: [0, 0, 0, 0, 1, 1, 1, 1], 2: [0, 0, 1, 1, 1, 1, 0, 0], 3: [0, 1, 0, 1, 1, 0, 1, 0]},
        F: natural,
    }
    chances = 2 * [Rational(1, 2) * second * third for second in (same, other) for third in (same, other)]
    proof.disprove(too_narrow, three_coins, chances, because="all three agree with probability $64/625$")

    proof.state(P(Abs(S[T]) <= radius.value.subs(delta, delta / 2)) >= 1 - delta)
    proof.qed(r"each tail is allowed $\delta/2$", using=azuma_shifted_confidence)

with proof.erratum("The event that the proof bounds") as strict_event:
    proof.text(
        r"Lecture A, lines 38 to 57, bounds the chance of $S_T > \varepsilon$, where the theorem has "
        r"$S_T \ge \varepsilon$. Its first step serves for both."
    )
    proof.assume(T >= 1, adapted, bounded)
    proof.example({**two_coins, eps: 1, lam: 1})
    proof.disprove(
        Eq(P(S[T] > eps), P(S[T] >= eps)), {**two_coins, eps: 1}, because="two heads give $S_2 = 1$"
    )
    grown, level = exp(lam * S[T]), exp(lam * eps)
    proof.state(Iff(S[T] > eps, grown > level), Iff(S[T] >= eps, grown >= level))
    proof.qed("the exponential is increasing", using=[])

with proof.erratum("The regimes of the doubling trick") as regimes:
    proof.text(r"Lecture A, line 408, lets regime $r$ begin where it ends, at $2^{r+1}$.")
    proof.assume(T >= 3)
    proof.disprove(
        Exists((r, 1, T), Between(2 ** (r + 1), T, 2 ** (r + 1))), {T: 5}, because="5 is in no regime"
    )
    own = proof.define("rho", ceiling(log(T) / log(2)) - 1, index=T)[T]
    proof.text(
        "Every horizon is in a regime that begins after $2^r$, and the levels $1/r^2$ have a finite sum:"
    )
    proof.state(own >= 1, Lt(2**own, T), Le(T, 2 ** (own + 1)), Converges(Sum(k**-2, (k, 1, oo))))
    between = proof.claim(Lt(own * log(2), log(T)) & Le(log(T), (own + 1) * log(2)), using=[])
    proof.qed(using=between)
