"""Sub-Gaussian random variables."""

from chalkcheck.notions.notion import Kind, Known, Notion, expect
from chalkcheck.terms import (
    ONE,
    PROPOSITION,
    REAL,
    Op,
    Term,
    equal,
    exp,
    expectation,
    fits,
    forall,
    fresh,
    number,
    sqrt,
)
from chalkcheck.terms.printing import latex


def _bounded_generating_function(known: Known, x: Term, parameter: Term) -> Term:
    expect(x.random and fits(x.sort, REAL) and not parameter.random)
    if parameter.op is Op.POW and parameter.args[1] == number(2):
        proxy = parameter
    elif parameter.spelling == "root":
        proxy = parameter.args[0]
    else:
        is_plain = parameter == ONE or (parameter.op is Op.VARIABLE and parameter.name == r"\sigma")
        proxy = (
            parameter**2
            if is_plain or known.by_convention(rf"{latex(parameter**2)} \text{{ is the variance proxy}}")
            else parameter
        )
    t = fresh(r"\lambda", [x, parameter])
    if known.by_convention(r"\text{a sub-Gaussian variable has mean } 0"):
        return equal(expectation(x), 0) & forall(t, expectation(exp(t * x)) <= exp(t**2 * proxy / 2))
    return forall(t, expectation(exp(t * (x - expectation(x)))) <= exp(t**2 * proxy / 2))


_WORD = r"sub ?-? ?gaussian( random variables?)?"
SUB_GAUSSIAN: Notion = Notion(
    "sub-Gaussian",
    "𝔼 exp(λ(X − 𝔼X)) ≤ exp(λ²σ²/2) for all λ. The parameter is σ, unless it is written as a square or "
    "called the variance proxy. By convention the mean is 0.",
    (r"E[e^{2X}] \le e^{2 \sigma^2}", r"X \text{ is } \sigma\text{-sub-Gaussian}"),
    printed=r"#1 \text{ is } #(2)\text{-sub-Gaussian}",
    sort=PROPOSITION,
    takes=(Kind.RANDOM, Kind.NUMBER),
    wordings={
        rf"\$ ?-? ?{_WORD}|{_WORD} with parameters? \$": lambda x, sigma: SUB_GAUSSIAN(x, sigma),
        rf"{_WORD} with( respect to)? ((variance )?prox(y|ies)|variance factors?) \$": lambda x, proxy: (
            SUB_GAUSSIAN(x, sqrt(proxy))
        ),
    },
    meaning=_bounded_generating_function,
)
NOTIONS = (SUB_GAUSSIAN,)
