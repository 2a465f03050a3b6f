"""Sums and products, series, integrals, derivatives and limits."""

from collections.abc import Callable
from functools import reduce
from math import inf

from flint import ctx, fmpq

from chalkcheck.kernel.evaluation.duals import derivative
from chalkcheck.kernel.evaluation.evaluator import COMBINE, Evaluator, Scope, arithmetic, meaning
from chalkcheck.kernel.evaluation.functions import exp, ln, maximum, power, reciprocal
from chalkcheck.kernel.evaluation.germs import expand, limit
from chalkcheck.kernel.evaluation.logic import compare, extended_value, may_diverge, perhaps, side
from chalkcheck.kernel.evaluation.matrices import diagonal
from chalkcheck.kernel.evaluation.numbers import (
    NONNEGATIVE,
    NOUGHT,
    UNIT,
    Number,
    Undefined,
    Unsure,
    between,
    bounds,
    hull,
    is_integer,
    is_nought,
    require,
)
from chalkcheck.kernel.evaluation.quadrature import Quadrature
from chalkcheck.kernel.evaluation.world import Value
from chalkcheck.terms import Array, Op, Term

_LONGEST_LOOP = 2000
_FAR = fmpq(2) ** 200  # where the expansion for a limit starts


@meaning(Op.SUM, Op.PRODUCT, Op.MAXIMUM, Op.MINIMUM)
def _over_a_range(run: Evaluator, term: Term, scope: Scope) -> Value:
    def compute() -> Value:
        low, high, f = run.values(term, scope)
        if term.op in (Op.MAXIMUM, Op.MINIMUM):
            require(high - low, NONNEGATIVE, "an extremum over no indices")
        known = is_integer(low) and is_integer(high)
        return (_over_known_range if known else _over_vague_range)(run, term, low, high, f)

    return (
        compute()
        if term.closed
        else run.remembered(term, scope if term.random else Scope(scope.bound), compute)
    )


def _over_known_range(
    run: Evaluator, term: Term, low: fmpq, high: fmpq, f: Callable[[Number], Value]
) -> Value:
    if high < low:
        if isinstance(term.sort, Array):
            return diagonal(run, term.sort, NOUGHT)
        return UNIT if term.op is Op.PRODUCT else NOUGHT
    cost = term.args[2].size
    short = high - low < min(_LONGEST_LOOP * ctx.prec // 64, max(100, run.work // cost))
    if short or isinstance(term.sort, Array):
        return reduce(COMBINE[term.op], (f(fmpq(k)) for k in range(int(low.p), int(high.p) + 1)))
    if term.op is Op.SUM:
        return Quadrature(run, f, True, cost).total(low, high)
    if term.op is Op.PRODUCT:
        return exp(perhaps(lambda: Quadrature(run, lambda k: ln(f(k)), True, cost).total(low, high)))
    return reduce(COMBINE[term.op], (f(low), f(high), f(between(low, high))))


def _over_vague_range(
    run: Evaluator, term: Term, low: Number, high: Number, f: Callable[[Number], Value]
) -> Value:
    """The terms that are certainly there one by one, and the others by their range."""
    first, (least, most) = bounds(low)[0], bounds(high)
    if isinstance(term.sort, Array):
        raise Unsure("the range of a sum of arrays is not known exactly")
    parts = []
    if is_integer(low) and least is not None and least >= low:
        parts.append(_over_known_range(run, term, low, fmpq(least.ceil()), f))
        low = first = fmpq(least.ceil()) + 1
    if first is not None and most is not None and most < first:
        return parts[0] if parts else _over_known_range(run, term, UNIT, NOUGHT, f)
    each, count = perhaps(lambda: f(between(first, most))), maximum(high - low + UNIT, NOUGHT)
    if term.op is Op.SUM:
        each = count * each
    elif term.op is Op.PRODUCT:
        each = power(each, count, whole=True)
    elif parts:  # there may be no further terms
        return hull(parts[0], COMBINE[term.op](parts[0], each))
    return reduce(COMBINE[term.op], [*parts, each])


@may_diverge(Op.SERIES)
def _series(run: Evaluator, term: Term, scope: Scope) -> Value:
    low, f = run.values(term, scope)
    if not is_integer(low):
        raise Unsure("the start of a series is not known exactly")
    return Quadrature(run, f, True, term.args[1].size).total(low, None)


@may_diverge(Op.INTEGRAL)
def _integral(run: Evaluator, term: Term, scope: Scope) -> Value:
    low, high = (side(run, end, scope) for end in term.args[:2])
    f, orientation = run.value(term.args[2], scope), 1
    infinite = [type(end) is float for end in (low, high)]
    if all(infinite) and low == high:
        raise Unsure("an integral from infinity to itself")
    if not any(infinite) and is_nought(high - low):
        return NOUGHT
    if compare(Op.GT, low, high):
        low, high, orientation = high, low, -1
    cost = term.args[2].size
    if all(type(end) in (fmpq, float) for end in (low, high)):
        result = Quadrature(run, f, False, cost).total(
            *(None if type(end) is float else end for end in (low, high))
        )
    else:
        # The ends of the pieces must be rational, so the variable is moved and stretched.
        anchor = high if type(low) is float else low
        step = -UNIT if type(low) is float else UNIT if type(high) is float else high - low
        moved = Quadrature(
            run, lambda u: f(anchor + step * u) * (UNIT if any(infinite) else step), False, cost
        )
        result = perhaps(lambda: moved.total(NOUGHT, None if any(infinite) else UNIT))
    return result if orientation > 0 else -result


@meaning(Op.DERIVATIVE)
def _derivative(run: Evaluator, term: Term, scope: Scope) -> Value:
    f, point = run.values(term, scope)
    run.spend(5 * term.args[0].size)
    return derivative(f, point)


@meaning(Op.DIFFERENTIABLE, Op.CONTINUOUS)
def _smooth(run: Evaluator, term: Term, scope: Scope) -> Value:
    f, point = run.values(term, scope)
    try:
        derivative(f, point)
    except Undefined:  # at the point itself
        return False
    return True


def _one_sided_limits(run: Evaluator, term: Term, scope: Scope) -> list[Value]:
    f, point = run.value(term.args[0], scope), side(run, term.args[1], scope)
    run.spend(300 * term.args[0].size)
    if type(point) is float:
        paths = [lambda x: x if point == inf else -x]
    else:
        directions = [fmpq(each) for each in (-1, 1) if term.data in (0, each)]
        paths = [lambda x, way=way: point + way * reciprocal(x) for way in directions]  # type: ignore[misc]
    with arithmetic(max(ctx.prec, 256), symbolic=True):
        return [perhaps(lambda path=path: limit(expand(lambda x: f(path(x)), _FAR))) for path in paths]  # type: ignore[misc]


@may_diverge(Op.LIMIT)
def _limit(run: Evaluator, term: Term, scope: Scope) -> Value:
    limits = _one_sided_limits(run, term, scope)
    agree = len(limits) == 1 or compare(Op.EQ, *limits)
    if not agree:
        raise (Unsure if agree is None else Undefined)("the limits from the two sides differ")
    return limits[0]


@meaning(Op.TENDS)
def _tends(run: Evaluator, term: Term, scope: Scope) -> Value:
    target = side(run, term.args[2], scope)
    truths = [compare(Op.EQ, each, target) for each in _one_sided_limits(run, term, scope)]
    return False if False in truths else None if None in truths else True


@meaning(Op.CONVERGES)
def _converges(run: Evaluator, term: Term, scope: Scope) -> Value:
    return type(perhaps(lambda: extended_value(run, term.args[0], scope))) is not float
