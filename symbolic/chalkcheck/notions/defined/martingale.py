"""Martingales and their kin, from the time 0 on. Unless another is named, the filtration is ℱₜ."""

from functools import partial

from chalkcheck.notions.notion import Kind, Notion
from chalkcheck.terms import (
    BASE_LAW,
    INTEGER,
    SIGMA_ALGEBRA,
    ZERO,
    Function,
    Op,
    Term,
    all_of,
    build,
    expectation,
    forall,
    fresh,
    implies,
    variable,
)

_USUAL = variable(r"\mathcal{F}", Function(INTEGER, SIGMA_ALGEBRA))


def _martingale(order: Op | None, x: Term, algebra: Term = _USUAL) -> Term:
    """With no order, the terms are the differences of one."""
    s, t = (fresh(name, [x, algebra], INTEGER) for name in "st")
    mean = expectation(x(t + 1), algebra(t))
    each_time = [
        build(Op.MEASURABLE, x(t), algebra(t)),
        build(Op.INTEGRABLE, x(t), BASE_LAW),
        build(order or Op.EQ, mean, x(t) if order else ZERO),
    ]
    filtration = forall([s, t], implies(s <= t, build(Op.COARSER, algebra(s), algebra(t))))
    return all_of([filtration, *(forall(t, implies(t >= 0, each)) for each in each_time)])


_UNDER = r" (with respect to|w\.r\.t\.?|adapted to|for)"
_GIVEN = rf"({_UNDER}( the filtration)? \$|(?!{_UNDER}))"
NOTIONS = (
    Notion(
        "martingale",
        "Adapted, with 𝔼[Xₜ₊₁ | ℱₜ] = Xₜ. So too sub- and supermartingales, and differences.",
        (r"E[X_2] = E[X_1]", r"X_t \text{ is a martingale}"),
        takes=(Kind.PROCESS,),
        wordings={
            rf"martingale differences?( sequence)?{_GIVEN}": partial(_martingale, None),
            rf"sub ?-? ?martingale{_GIVEN}": partial(_martingale, Op.GE),
            rf"super ?-? ?martingale{_GIVEN}": partial(_martingale, Op.LE),
            rf"martingale(?! difference){_GIVEN}": partial(_martingale, Op.EQ),
        },
    ),
)
