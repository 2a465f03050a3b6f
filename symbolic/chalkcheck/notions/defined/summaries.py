"""What statisticians make of means and variances."""

import re

from chalkcheck.notions.notion import Kind, Known, Notion, expect
from chalkcheck.terms import (
    BASE_LAW,
    REAL,
    TRIVIAL,
    Op,
    Term,
    all_of,
    build,
    expectation,
    fits,
    in_order,
    sqrt,
    variable,
)
from chalkcheck.terms.opaque import spine
from chalkcheck.terms.printing import latex

_HATTED = re.compile(r"\\(?:hat|tilde)\{(\\?[A-Za-z]+)\}")


def _moment(op: Op, *values: Term) -> Term:
    expect(all(each.random and fits(each.sort, REAL) for each in values))
    return build(op, *values, BASE_LAW, TRIVIAL)


def _deviation(_: Known, x: Term) -> Term:
    return sqrt(_moment(Op.VARIANCE, x))


def _correlation(known: Known, x: Term, y: Term) -> Term:
    return _moment(Op.COVARIANCE, x, y) / (_deviation(known, x) * _deviation(known, y))


def _target(known: Known, estimator: Term) -> Term:
    """The letter under its hat, and otherwise θ."""
    head = spine(estimator)[0]
    hatted = _HATTED.match(head.name) if head.op is Op.VARIABLE else None
    name, step = hatted[1] if hatted else r"\theta", all_of([known.claim, *known.assumptions])
    target = next((each for each in in_order(step.free) if each.name == name), variable(name))
    expect(estimator.random and fits(estimator.sort, REAL) and target.sort == REAL and not target.random)
    expect(target not in estimator.free)  # In MSE(θ) or bias(θ̂ − θ), the bracket holds something else.
    expect(known.by_convention(rf"{latex(estimator)} \text{{ estimates }} {name}"))
    return target


def _bias(known: Known, estimator: Term) -> Term:
    return expectation(estimator) - _target(known, estimator)


def _squared_error(known: Known, estimator: Term) -> Term:
    return expectation((estimator - _target(known, estimator)) ** 2)


NOTIONS = (
    Notion(
        "standard deviation",
        "The root of the variance.",
        (r"\operatorname{SD}(2X + 1) = 2 \operatorname{SD}(X)",),
        printed=r"\operatorname{SD}(#1)",
        spellings=("SD", "sd", "Sd", "std", "Std"),
        takes=(Kind.RANDOM,),
        meaning=_deviation,
    ),
    Notion(
        "correlation",
        "The covariance over both standard deviations.",
        (r"\operatorname{Corr}(X, Y) = \operatorname{Corr}(Y, X)",),
        printed=r"\operatorname{Corr}(#1, #2)",
        spellings=("Corr", "corr", "Cor", "cor"),
        takes=(Kind.RANDOM, Kind.RANDOM),
        meaning=_correlation,
    ),
    Notion(
        "bias",
        "The mean of an estimator less its target, which by convention is the letter under its hat, or θ.",
        (r"\operatorname{Bias}(X + 1) = \operatorname{Bias}(X) + 1",),
        printed=r"\operatorname{Bias}(#1)",
        spellings=("Bias", "bias"),
        takes=(Kind.RANDOM,),
        meaning=_bias,
    ),
    Notion(
        "mean squared error",
        "The mean square of an estimator's distance from that target.",
        (r"\operatorname{MSE}(X) = \operatorname{Var}(X) + \operatorname{Bias}(X)^2",),
        printed=r"\operatorname{MSE}(#1)",
        spellings=("MSE", "mse"),
        takes=(Kind.RANDOM,),
        meaning=_squared_error,
    ),
)
