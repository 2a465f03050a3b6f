"""Hoeffding's lemma on adversarial laws: 1/8 is approached, is never passed, and cannot be lowered."""

from collections.abc import Iterator
from itertools import product

from sympy import Derivative, Expr, Rational, exp, log

from chalkcheck import Between, E, Le, Ne, random_variables, sigma_algebras, symbols
from chalkcheck.experiments import Curve, Figure, Finding, experiment, stress, value

a, b, p, s = symbols("a b p s")
X = random_variables("X")
G = sigma_algebras(r"\mathcal{G}")

TINY, HALF = Rational(1, 10**30), Rational(1, 2)
DIVISORS = {"8": 8, "8.001": Rational(8001, 1000)}

# The centred log-moment generating function of the law with mass p at b, and the rest at a.
two_point = log((1 - p) * exp(s * a) + p * exp(s * b)) - s * ((1 - p) * a + p * b)
bernoulli = two_point.subs({a: 0, b: 1})

CORNERS = [
    {p: mass, s: sign * size, a: low, b: high}
    for mass, sign, size, (low, high) in product(
        (0, TINY, Rational(1, 1000), HALF, 1 - TINY, 1),
        (1, -1),
        (TINY, Rational(1, 1000), 1, 10**6),
        ((0, 1), (0, TINY), (-1 / TINY, 1 / TINY), (1 / TINY, 1 / TINY + 1), (3, 3)),
    )
]


def lemma(name: str, cumulant: Expr, assumptions: list, corners: list) -> Iterator[Finding]:
    for text, divisor in DIVISORS.items():
        claim = Le(cumulant, s**2 * (b - a) ** 2 / divisor)
        # The tightened run has no corners, so Hypothesis must find the violation, and shrinks it.
        found = (
            stress(claim, assumptions, at=corners, examples=250)
            if divisor == 8
            else stress(claim, assumptions)
        )
        yield found.finding(rf"{name} \le s^2 (b-a)^2 / {text}$", tightened=divisor > 8)


def curve(label: str, expression: Expr, points: list[Rational], *, bound: bool = False) -> Curve:
    return Curve(label, points, [value(expression, {s: point}) for point in points], bound)


@experiment
def hoeffding_two_point() -> Iterator[Finding | Figure]:
    """Hoeffding's lemma on two-point laws"""
    name = r"$\ln((1-p) e^{sa} + p e^{sb}) - s ((1-p) a + p b)"
    yield from lemma(name, two_point, [Between(0, p, 1), a <= b], CORNERS)
    points, masses = [Rational(k, 4) for k in range(-32, 33)], (HALF, Rational(1, 5), Rational(1, 20))
    yield Figure(
        "The two-point gap against its bound",
        "$s$",
        r"$\Psi(s) - s \mathbb{E}[X]$",
        "Bernoulli laws of mean $p$. The fair coin has the curvature of the bound at the origin.",
        (
            curve("$s^2/8$", s**2 / 8, points, bound=True),
            *(curve(f"$p = {mass}$", bernoulli.subs(p, mass), points) for mass in masses),
        ),
    )
    yield Figure(
        "The tilted variance against its bound",
        "$s$",
        r"$\Psi''(s)$",
        "Bernoulli laws of mean $p$. Each meets the bound once, at the tilt that makes it a fair coin.",
        (
            curve("$(b-a)^2/4$", Rational(1, 4), points, bound=True),
            *(curve(f"$p = {mass}$", Derivative(bernoulli.subs(p, mass), s, 2), points) for mass in masses),
        ),
    )


@experiment
def hoeffding_more_atoms() -> Iterator[Finding]:
    """Hoeffding's lemma on laws with up to six atoms, and given a σ-algebra"""
    plain = log(E(exp(s * X))) - s * E(X)
    yield from lemma(r"$\ln \mathbb{E}[e^{sX}] - s \mathbb{E}[X]", plain, [Between(a, X, b)], [])
    conditional = log(E(exp(s * X), given=G)) - s * E(X, given=G)
    name = r"$\ln \mathbb{E}[e^{sX} \mid \mathcal{G}] - s \mathbb{E}[X \mid \mathcal{G}]"
    yield from lemma(name, conditional, [Between(a, X, b)], [])


@experiment
def kearns_saul() -> Iterator[Finding]:
    """For one Bernoulli law, the best coefficient is that of Kearns and Saul"""
    bound = (1 - 2 * p) / (4 * log((1 - p) / p)) * s**2
    found = stress(Le(bernoulli, bound), [p > 0, p < 1, Ne(p, HALF)], examples=120)
    yield found.finding(r"$\ln(1 - p + p e^s) - p s \le \frac{1-2p}{4 \ln((1-p)/p)} s^2$")
    masses = {"2/5": Rational(2, 5), "1/1000": Rational(1, 1000), "10^{-30}": TINY, "1 - 10^{-30}": 1 - TINY}
    for name, mass in masses.items():
        # The search is not told where the bound is tight, so its worst ratio measures the best coefficient.
        for share, remark in ((1, "that coefficient"), (1 - Rational(1, 10**6), "$0.999999$ of it")):
            found = stress(Le(bernoulli, share * bound).subs(p, mass), examples=120)
            yield found.finding(f"At $p = {name}$, with {remark}", tightened=share < 1)
