"""What keeps a formula inside the domains of its operators."""

from collections.abc import Callable
from functools import lru_cache

from chalkcheck.kernel.infinities import finiteness
from chalkcheck.kernel.theorem import require
from chalkcheck.terms import (
    BASE_LAW,
    INFINITE,
    INTEGER,
    LIMITING,
    MOMENTS,
    OVER_A_RANGE,
    QUANTIFIERS,
    TRUE,
    Op,
    Term,
    all_of,
    between,
    bind,
    build,
    cos,
    equal,
    expectation,
    forall,
    rational,
    surely,
    unbind,
    unequal,
    whole,
)


def _power(base: Term, exponent: Term) -> Term:
    value = rational(exponent)
    if value is not None and value.denominator == 1:
        return TRUE if value >= 0 else unequal(base, 0)
    if value is not None:
        return base >= 0 if value > 0 else base > 0
    as_whole = unequal(base, 0) | (exponent >= 0)
    if exponent.sort == INTEGER:
        return as_whole
    return build(Op.OR, base > 0, equal(base, 0) & (exponent > 0), whole(exponent) & as_whole)


DOMAINS: dict[Op, Callable[..., Term]] = {
    Op.DIV: lambda _, divisor: TRUE if rational(divisor) else unequal(divisor, 0),
    Op.POW: _power,
    Op.LN: lambda x: x > 0,
    Op.LOG: lambda x, base: all_of([x > 0, base > 0, unequal(base, 1)]),
    Op.TAN: lambda x: unequal(cos(x), 0),
    Op.ARCSIN: lambda x: between(-1, x, 1),
    Op.FACTORIAL: lambda n: whole(n) & (n >= 0),
    Op.BINOMIAL: lambda _, k: whole(k),
    Op.GAMMA: lambda x: (x > 0) | ~whole(x),
    Op.ZETA: lambda x: x > 1,
    **dict.fromkeys((Op.MAXIMUM, Op.MINIMUM), lambda low, high, _: low <= high),
    Op.DERIVATIVE: lambda f, point: build(Op.DIFFERENTIABLE, f, point),
    Op.TILT: lambda w: all_of(
        [surely(w >= 0), build(Op.INTEGRABLE, w, BASE_LAW), expectation(w).spelled("probability") > 0]
    ),
    Op.INVERSE: lambda matrix: build(Op.INVERTIBLE, matrix),
}


@lru_cache(maxsize=50_000)
def defined(term: Term) -> Term:
    """The proposition that the term has a value, a finite one if it is a number.

    A connective guards what stands to its right, as in "x > 0 and ln x < 1".
    """
    if term.op in LIMITING:
        return all_of([in_the_parts(term, defined), finiteness(term)])
    if term.op in MOMENTS:
        return all_of([surely(in_the_parts(term, defined)), _moment(term)])
    if term.op is Op.ENTRY:
        array, *indices = term.args
        sizes = (array.sort.rows, array.sort.columns)  # type: ignore[union-attr]
        ranges = (between(1, index, size) for index, size in zip(indices, sizes, strict=False))
        return all_of([in_the_parts(term, defined), *ranges])
    parts = in_the_parts(term, defined)
    parts = parts if term.random else surely(parts)
    return all_of([parts, DOMAINS[term.op](*term.args)]) if term.op in DOMAINS else parts


def _moment(term: Term) -> Term:
    *_, law, known = term.args
    conditions = [finiteness(term)]
    if law != BASE_LAW and term.random:
        require(law.op is Op.TILT, "a conditional expectation needs the density of its law")
        conditions.append(expectation(law.args[0], known) > 0)
    return all_of(conditions)


def given(condition: Term, obligation: Term) -> Term:
    return TRUE if obligation == TRUE else build(Op.IMPLIES, condition, obligation)


def in_the_parts(term: Term, need: Callable[[Term], Term]) -> Term:
    """What is needed of each part holds wherever the term looks at that part."""
    if term.op is Op.LAMBDA:
        return _throughout(term, lambda _: TRUE, need)
    if binds(term):
        return all_of([*map(need, outer_parts(term)), in_the_body(term, need)])
    match term:
        case Term(Op.AND | Op.IMPLIES | Op.OR, parts):
            guards = [~part if term.op is Op.OR else part for part in parts]
            later = (given(all_of(guards[:i]), need(parts[i])) for i in range(1, len(parts)))
            return all_of([*map(need, parts[:1]), *later])
        case Term(Op.IF | Op.INDICATOR | Op.MEASURABLE, (event, *_)) if _quantifies_reals(event):
            require(False, "an event may quantify over integers only")
        case Term(Op.IF, (test, then, otherwise)):
            return all_of([need(test), given(test, need(then)), given(~test, need(otherwise))])
        case Term(Op.CONVERGES, (limit,)):
            return in_the_parts(limit, need)
    return all_of(map(need, term.args))


def _quantifies_reals(event: Term) -> bool:
    if event.op in QUANTIFIERS and event.random and unbind(event.args[0])[0].sort != INTEGER:
        return True
    return event.random and any(map(_quantifies_reals, event.args))


def binds(term: Term) -> bool:
    return term.op not in (Op.EQ, Op.NE, Op.GENERATED) and any(arg.op is Op.LAMBDA for arg in term.args)


def outer_parts(binder: Term) -> list[Term]:
    """All but the body: the ends, the point, or the condition that picks out the members."""
    if binder.op in (Op.SUPREMUM, Op.INFIMUM):
        return [binder.args[0]]
    return [arg for arg in binder.args if arg.op is not Op.LAMBDA]


def in_the_body(binder: Term, need: Callable[[Term], Term]) -> Term:
    """What is needed of the body holds wherever the binder looks at it."""
    match binder:
        case Term(Op.APPLY):
            return TRUE  # notation that is not understood, and so has no known domain
        case Term(Op.FORALL | Op.EXISTS, (f,)):
            x, body = unbind(f)
            return TRUE if need(body) == TRUE else forall(x, need(body))
        case Term(op, (low, high, f)) if op in OVER_A_RANGE or op is Op.HISTORY:
            return _throughout(f, lambda k: between(low, k, high), need, binder)
        case Term(Op.SERIES, (low, f)):
            return _throughout(f, lambda k: low <= k, need, binder)
    f = next(arg for arg in binder.args if arg.op is Op.LAMBDA)
    countable = unbind(f)[0].sort == INTEGER
    require(countable or not binder.random, "calculus applies to functions that are not random")
    match binder:
        case Term(Op.SUPREMUM | Op.INFIMUM, (condition, f)):
            return _throughout(f, condition, need, binder)
        case Term(Op.INTEGRAL, (low, high, f)):
            return _throughout(f, lambda x: strictly_between(low, x, high), need, binder)
        case Term(Op.DERIVATIVE | Op.DIFFERENTIABLE | Op.CONTINUOUS, (f, point)):
            return all_of([need(f(point)), _near(f, point, 0, need)])
    return _near(f, binder.args[1], binder.data, need)


def _throughout(f: Term, where: Callable[[Term], Term], need: Callable[[Term], Term], *avoid: Term) -> Term:
    x, body = unbind(f, avoid)
    return TRUE if (needed := need(body)) == TRUE else forall(x, given(where(x), needed))


def _near(f: Term, point: Term, side: object, need: Callable[[Term], Term]) -> Term:
    x, body = unbind(f)
    assert isinstance(side, int)
    return TRUE if (needed := need(body)) == TRUE else build(Op.NEAR, bind(x, needed), point, data=side)


def strictly_between(one: Term, x: Term, other: Term) -> Term:
    """x lies between the two ends, in whichever order they come; they may be infinite."""
    rising, falling = (one < x) & (x < other), (other < x) & (x < one)
    if INFINITE not in (one.sort, other.sort):
        return rising | falling
    return falling if one.op is Op.INFINITY or (other.sort == INFINITE and other.op is Op.NEG) else rising
