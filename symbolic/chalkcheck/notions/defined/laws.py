"""The named laws. Each is a function from its parameters to a `Law`."""

from collections.abc import Callable
from fractions import Fraction
from inspect import signature

from chalkcheck.notions.law import Law
from chalkcheck.notions.notion import Kind, Known, Notion, expect
from chalkcheck.terms import (
    INFINITY,
    INTEGER,
    ONE,
    PI,
    REAL,
    TRUE,
    ZERO,
    Function,
    Op,
    Term,
    all_of,
    between,
    build,
    equal,
    exp,
    fits,
    floor,
    fresh,
    integral,
    number,
    sqrt,
    unequal,
    whole,
)
from chalkcheck.terms.printing import latex

A_LAW = Function(REAL, REAL)  # As a term, a law is its density.
LAWS: dict[Notion, Callable[..., Law]] = {}
HALF = number(Fraction(1, 2))


def named(printed: str, spellings: str, *example: str) -> Callable[[Callable[..., Law]], Notion]:
    def register(law: Callable[..., Law]) -> Notion:
        takes = (Kind.NUMBER,) * (len(signature(law).parameters) - 1)
        name, summary = f"{law.__name__.replace('_', ' ')} law", " ".join((law.__doc__ or "").split())
        notion = Notion(
            name, summary, example, printed, sort=A_LAW, spellings=tuple(spellings.split()), takes=takes
        )
        LAWS[notion] = law
        return notion

    return register


BY_DENSITY = Notion(
    "law with a density",
    "Each mean and each probability is an integral against the author's own density.",
    (r"E[X^2] = \int_{-\infty}^{\infty} x^2 g(x) \, dx", r"X \text{ is distributed with density } g(x)"),
    r"\text{the law with density } #1",
    sort=A_LAW,
)


def _by_its_density(f: Term) -> Law:
    x = fresh("x", [f])
    mean = integral(x, -INFINITY, INFINITY, x * f(x))
    variance = integral(x, -INFINITY, INFINITY, (x - mean) ** 2 * f(x))
    return Law(TRUE, -INFINITY, INFINITY, f, mean, variance, is_named=False)


def law_of(known: Known, term: Term) -> Law:
    if (given := BY_DENSITY.arguments(term)) and not term.random:
        return _by_its_density(*given)
    found = [
        (law, arguments) for notion, law in LAWS.items() if (arguments := notion.arguments(term)) is not None
    ]
    expect(found and not term.random and all(fits(each.sort, REAL) for each in found[0][1]))
    return found[0][0](known, *found[0][1])


def normal_distribution(z: Term) -> Term:
    return (1 + build(Op.ERF, z / sqrt(2))) / 2


def _count(n: Term) -> tuple[Term, Term]:
    return (n, TRUE) if n.sort == INTEGER else (floor(n), whole(n))


def _rate(known: Known, parameter: Term) -> Term:
    if parameter == ONE:
        return ONE
    if parameter.op is Op.VARIABLE and parameter.name == r"\theta":
        return 1 / parameter if known.by_convention(r"\theta \text{ is the scale}") else parameter
    return parameter if known.by_convention(rf"{latex(parameter)} \text{{ is the rate}}") else 1 / parameter


@named(
    r"\operatorname{Bern}(#1)",
    "Bern Ber Bernoulli",
    r"\operatorname{Var}(X) = p(1 - p)",
    r"X \sim \mathrm{Ber}(p)",
)
def bernoulli(known: Known, p: Term) -> Law:
    """1 with probability p, and otherwise 0."""
    points = (ONE, p), (ZERO, 1 - p)
    return Law(between(0, p, 1), ZERO, ONE, lambda k: p**k * (1 - p) ** (1 - k), p, p * (1 - p), True, points)


@named(r"\operatorname{Rad}", "Rad Rademacher", r"E[e^{tX}] = \cosh t", r"X \text{ is Rademacher}")
def rademacher(known: Known) -> Law:
    """−1 or 1, each with probability ½."""
    return Law(TRUE, -ONE, ONE, lambda k: k**2 / 2, ZERO, ONE, True, ((-ONE, HALF), (ONE, HALF)))


@named(
    r"\{#1 \text{ with probability } #3, \text{ else } #2\}",
    "",
    "E[X] = 3p - 1",
    "P(X = 2) = p",
    "P(X = -1) = 1 - p",
)
def two_point(known: Known, a: Term, b: Term, p: Term) -> Law:
    """Two values whose probabilities add up to 1."""
    low, high = build(Op.MIN, a, b), build(Op.MAX, a, b)
    return Law(
        between(0, p, 1) & unequal(a, b),
        low,
        high,
        lambda k: build(Op.IF, equal(k, a), p, 1 - p),
        p * a + (1 - p) * b,
        p * (1 - p) * (a - b) ** 2,
        discrete=True,
        points=((a, p), (b, 1 - p)),
    )


@named(
    r"\operatorname{Bin}(#1, #2)",
    "Bin Binom Binomial",
    "E[X^2] = np(1 - p) + n^2 p^2",
    r"X \sim \mathrm{Bin}(n, p)",
)
def binomial(known: Known, trials: Term, p: Term) -> Law:
    """The number of successes in n trials."""
    n, is_whole = _count(trials)
    return Law(
        all_of([is_whole, trials >= 0, between(0, p, 1)]),
        ZERO,
        n,
        lambda k: build(Op.BINOMIAL, n, k) * p**k * (1 - p) ** (n - k),
        trials * p,
        trials * p * (1 - p),
        discrete=True,
        generating=lambda t: (1 - p + p * exp(t)) ** n,
    )


@named(r"\operatorname{Geom}(#1)", "Geo Geom Geometric", "E[X] = 1/p", r"X \sim \mathrm{Geom}(p)")
def geometric(known: Known, p: Term) -> Law:
    """The number of trials up to the first success, by convention. Some count only the failures."""
    counts_trials = known.by_convention(r"\text{the geometric law starts at } 1")
    first = ONE if counts_trials else ZERO
    return Law(
        (p > 0) & (p <= 1),
        first,
        INFINITY,
        lambda k: p * (1 - p) ** (k - 1 if counts_trials else k),
        1 / p if counts_trials else (1 - p) / p,
        (1 - p) / p**2,
        discrete=True,
        distribution=lambda k: 1 - (1 - p) ** (k if counts_trials else k + 1),
    )


@named(
    r"\operatorname{Poi}(#1)",
    "Po Poi Pois Poiss Poisson",
    r"P(X = 0) = e^{-\lambda}",
    r"X \sim \mathrm{Poisson}(\lambda)",
)
def poisson(known: Known, mean: Term) -> Law:
    """With mean λ."""
    return Law(
        mean > 0,
        ZERO,
        INFINITY,
        lambda k: exp(-mean) * mean**k / build(Op.FACTORIAL, k),
        mean,
        mean,
        discrete=True,
        generating=lambda t: exp(mean * (exp(t) - 1)),
    )


@named(
    r"\operatorname{Unif}\{#1, \dots, #2\}", "", "E[X] = (n + 1)/2", r"X \sim \mathrm{Unif}\{1, \dots, n\}"
)
def discrete_uniform(known: Known, a: Term, b: Term) -> Law:
    """On the integers from a to b."""
    expect(a.sort == b.sort == INTEGER)
    return Law(a <= b, a, b, lambda _: 1 / (b - a + 1), (a + b) / 2, ((b - a + 1) ** 2 - 1) / 12, True)


@named(
    r"\operatorname{Unif}(#1, #2)",
    "U Unif Uniform",
    r"\operatorname{Var}(X) = (b - a)^2/12",
    r"X \sim U(a, b)",
)
def uniform(known: Known, a: Term, b: Term) -> Law:
    """On the interval from a to b."""
    return Law(
        a < b,
        a,
        b,
        lambda _: 1 / (b - a),
        (a + b) / 2,
        (b - a) ** 2 / 12,
        generating=lambda t: (exp(t * b) - exp(t * a)) / (t * (b - a)),
        reach=lambda t: unequal(t, 0),
        distribution=lambda x: (x - a) / (b - a),
    )


@named(
    r"\operatorname{Exp}(#1)",
    "Exp exp Expo Exponential",
    r"P(X > 1) = e^{-\lambda}",
    r"X \sim \mathrm{Exp}(\lambda)",
)
def exponential(known: Known, parameter: Term) -> Law:
    """By convention the parameter is the rate, unless it is called θ."""
    rate = _rate(known, parameter)
    return Law(
        parameter > 0,
        ZERO,
        INFINITY,
        lambda x: rate * exp(-rate * x),
        1 / rate,
        1 / rate**2,
        generating=lambda t: rate / (rate - t),
        reach=lambda t: t < rate,
        distribution=lambda x: 1 - exp(-rate * x),
    )


@named(
    r"\mathcal{N}(#1, #2)", "N Normal Gaussian", r"E[e^{tX}] = e^{\sigma^2 t^2/2}", r"X \sim N(0, \sigma^2)"
)
def normal(known: Known, mean: Term, spread: Term) -> Law:
    """The second parameter is the variance: if it is not written as a square, by convention."""
    if spread == ONE or (spread.op is Op.POW and spread.args[1] == number(2)):
        variance, deviation = spread, spread if spread == ONE else abs(spread.args[0])
    elif _has_a_square(spread) or known.by_convention(rf"{latex(spread)} \text{{ is the variance}}"):
        variance, deviation = spread, sqrt(spread)
    else:
        variance, deviation = spread**2, spread
    return Law(
        spread > 0 if spread != ONE else TRUE,
        -INFINITY,
        INFINITY,
        lambda x: exp(-((x - mean) ** 2) / (2 * variance)) / (sqrt(2 * PI) * deviation),
        mean,
        variance,
        generating=lambda t: exp(mean * t + variance * t**2 / 2),
        distribution=lambda x: normal_distribution((x - mean) / deviation),
    )


def _has_a_square(spread: Term) -> bool:
    """As σ²/n has."""
    is_square = spread.op is Op.POW and spread.args[1] == number(2)
    return is_square or (spread.op in (Op.MUL, Op.DIV, Op.ADD) and any(map(_has_a_square, spread.args)))


@named(
    r"\operatorname{Gamma}(#1, #2)",
    r"Gamma Ga Gam \Gamma",
    r"E[X] = r/\lambda",
    r"X \sim \mathrm{Gamma}(r, \lambda)",
)
def gamma(known: Known, shape: Term, parameter: Term) -> Law:
    """The shape comes first. By convention the rate is next, unless it is called θ."""
    rate = _rate(known, parameter)
    return Law(
        (shape > 0) & (parameter > 0),
        ZERO,
        INFINITY,
        lambda x: rate**shape / build(Op.GAMMA, shape) * x ** (shape - 1) * exp(-rate * x),
        shape / rate,
        shape / rate**2,
        generating=lambda t: (rate / (rate - t)) ** shape,
        reach=lambda t: t < rate,
    )


@named(r"\operatorname{Beta}(#1, #2)", "Bet Beta", "E[X] = a/(a + b)", r"X \sim \mathrm{Beta}(a, b)")
def beta(known: Known, a: Term, b: Term) -> Law:
    """Its density is in proportion to xᵃ⁻¹(1 − x)ᵇ⁻¹."""
    u = fresh("u", [a, b])
    area = integral(u, 0, 1, u ** (a - 1) * (1 - u) ** (b - 1))
    return Law(
        (a > 0) & (b > 0),
        ZERO,
        ONE,
        lambda x: x ** (a - 1) * (1 - x) ** (b - 1) / area,
        a / (a + b),
        a * b / ((a + b) ** 2 * (a + b + 1)),
    )


NOTIONS = (*LAWS, BY_DENSITY)
