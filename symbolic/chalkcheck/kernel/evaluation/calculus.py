"""Sums and products, series, integrals, derivatives and limits."""

from collections.abc import Callable
from functools import partial, reduce

from flint import ctx, fmpq

from chalkcheck.kernel.evaluation.duals import derivative
from chalkcheck.kernel.evaluation.evaluator import COMBINE, Evaluator, Scope, arithmetic, meaning
from chalkcheck.kernel.evaluation.functions import exp, ln, maximum, power, reciprocal
from chalkcheck.kernel.evaluation.germs import expand, large, limit
from chalkcheck.kernel.evaluation.logic import all_true, compare, extended_value, may_diverge, perhaps, side
from chalkcheck.kernel.evaluation.matrices import diagonal
from chalkcheck.kernel.evaluation.numbers import (
    NONNEGATIVE,
    NOUGHT,
    POSITIVE,
    UNIT,
    Number,
    Undefined,
    Unsure,
    between,
    bounds,
    enclose,
    hull,
    is_integer,
    is_nought,
    signs,
)
from chalkcheck.kernel.evaluation.quadrature import Quadrature
from chalkcheck.kernel.evaluation.world import Value
from chalkcheck.terms import INTEGER, Array, Op, Term, bind, number, rational, substitute, subterms, unbind

Path = Callable[[Number], Value]
_LONGEST_LOOP = 2000
_FAR = fmpq(2) ** 200  # where the expansion for a limit starts


@meaning(Op.SUM, Op.PRODUCT, Op.MAXIMUM, Op.MINIMUM)
def _over_a_range(run: Evaluator, term: Term, scope: Scope) -> Value:
    def compute() -> Value:
        low, high, f = run.values(term, scope)
        if term.op in (Op.MAXIMUM, Op.MINIMUM) and not signs(high - low) <= NONNEGATIVE:
            raise Unsure("an extremum over no indices may be meant to be infinite")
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
        if type(each) is not fmpq and signs(enclose(each)) != POSITIVE:
            raise Unsure("the sign of a product is not known")
        each = power(each, count, whole=True)
    else:  # there may be no further terms
        return hull(parts[0], COMBINE[term.op](parts[0], each)) if parts else enclose(each)
    return reduce(COMBINE[term.op], [*parts, each])


@may_diverge(Op.SERIES)
def _series(run: Evaluator, term: Term, scope: Scope) -> Value:
    low, f = run.values(term, scope)
    if not is_integer(low):
        raise Unsure("the start of a series is not known exactly")
    if term.closed and (halves := _even_and_odd(term.args[1], int(low.p))):
        even, odd = (run.value(half, scope) for half in halves)
        paired = Quadrature(run, lambda j: even(j) + odd(j), True, 2 * halves[0].size).total(NOUGHT, None)
        with arithmetic(ctx.prec, symbolic=True):
            vanishing = compare(Op.EQ, limit(expand(even, _FAR)), NOUGHT)
        if not vanishing:
            raise (Unsure if vanishing is None or type(paired) is float else Undefined)("it oscillates")
        return paired
    return Quadrature(run, f, True, term.args[1].size).total(low, None)


def _even_and_odd(f: Term, low: int) -> list[Term]:
    """j ↦ f(low + 2j) and j ↦ f(low + 2j + 1), if f has factors (−1)^e whose signs then stay fixed."""
    k, body = unbind(f)

    def is_polynomial(e: Term) -> bool:
        plain = k not in e.free or e == k
        return e.sort == INTEGER and (
            plain or (e.op in (Op.ADD, Op.NEG, Op.MUL) and all(map(is_polynomial, e.args)))
        )

    powers = [each for each in subterms(body) if each.op is Op.POW and k in each.free]
    alternating = [each for each in powers if rational(each.args[0]) == -1 and is_polynomial(each.args[1])]

    def half(first: int) -> Term:
        fixed = substitute(body, {sign: substitute(sign, {k: number(first)}) for sign in alternating})
        return bind(k, substitute(fixed, {k: first + 2 * k}))

    return [half(low), half(low + 1)] if alternating else []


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
        if not run.extended:
            raise
        return False
    return True


def _from_each_side(
    run: Evaluator, term: Term, scope: Scope, conclude: Callable[[Path], Value]
) -> list[Value]:
    """A point is approached as point ± 1/x, for x → ∞."""
    f, point = run.value(term.args[0], scope), side(run, term.args[1], scope)
    run.spend(300 * term.args[0].size)

    def along(way: int, x: Number) -> Value:
        return f(fmpq(way) * x if type(point) is float else point + fmpq(way) * reciprocal(x))

    ways = [way for way in (-1, 1) if (way * point > 0 if type(point) is float else term.data in (0, way))]
    with arithmetic(max(ctx.prec, 256), symbolic=True):
        return [perhaps(partial(conclude, partial(along, way))) for way in ways]


def _one_sided_limits(run: Evaluator, term: Term, scope: Scope) -> list[Value]:
    return _from_each_side(run, term, scope, lambda path: limit(expand(path, _FAR)))


@meaning(Op.NEAR)
def _near(run: Evaluator, term: Term, scope: Scope) -> Value:
    return all_true(_from_each_side(run, term, scope, lambda path: path(large(_FAR))))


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
    return all_true([compare(Op.EQ, each, target) for each in _one_sided_limits(run, term, scope)])


@meaning(Op.CONVERGES)
def _converges(run: Evaluator, term: Term, scope: Scope) -> Value:
    return type(perhaps(lambda: extended_value(run, term.args[0], scope))) is not float
