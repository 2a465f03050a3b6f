"""What keeps a formula inside the domains of its operators, and so what a sequent asserts."""

from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache

from chalkcheck.kernel.infinities import finiteness, in_real_terms, restated, with_infinite_cases
from chalkcheck.kernel.sequent import Sequent
from chalkcheck.kernel.theorem import Refusal, require
from chalkcheck.terms import (
    BASE_LAW,
    INFINITE,
    INTEGER,
    LIMITING,
    MOMENTS,
    OVER_A_RANGE,
    QUANTIFIERS,
    RELATIONS,
    TRUE,
    Op,
    Term,
    all_of,
    between,
    bind,
    build,
    conjuncts,
    cos,
    equal,
    exists,
    expectation,
    forall,
    implies,
    rational,
    sin,
    surely,
    unbind,
    unequal,
    whole,
)


def hypotheses_of(sequent: Sequent) -> list[Term]:
    """What the assumptions give to a proof. If one cannot be stated exactly, it gives less."""
    return [surely(part) for part in conjuncts(all_of(map(_given_by, sequent.assumptions)))]


def conditions_of(sequent: Sequent) -> list[Term]:
    """What must hold for the sequent to be used. If an assumption cannot be stated exactly, it asks more."""
    return [
        surely(part)
        for each in map(_as_meant, sequent.assumptions)
        for part in conjuncts(defined(each) & each)
    ]


@lru_cache(maxsize=5000)
def _as_meant(assumption: Term) -> Term:
    """An assumption is taken to be defined, but only so far as it needs to be in order to hold."""
    return restated(in_real_terms(with_infinite_cases(assumption)), _guarded)


@lru_cache(maxsize=5000)
def _given_by(assumption: Term) -> Term:
    with suppress(Refusal):
        meant = _as_meant(assumption)
        return implies(defined(meant), meant) if _compares_a_limit(meant) else defined(meant) & meant
    return TRUE


def _compares_a_limit(term: Term, in_event: bool = False) -> bool:
    """To give "Σ Xₖ < ∞" or "lim Xₙ = 0" a probability is not to say that it always converges."""
    if in_event and term.op in RELATIONS and any(side.op in LIMITING for side in term.args):
        return True
    events = term.args[:1] if term.op in (Op.INDICATOR, Op.IF) else ()
    return any(_compares_a_limit(arg, in_event or arg in events) for arg in term.args)


def _guarded(proposition: Term, _: bool) -> Term:
    """Neither "1/x > 1 or x = 0" nor "1/aₙ > 1 for some n" says that no divisor is zero."""

    def guard(part: Term) -> Term:
        return part if defined(part) == TRUE else all_of([defined(part), part])

    if proposition.op is Op.EXISTS:
        x, body = unbind(proposition.args[0])
        return proposition if guard(body) == body else exists(x, guard(body))
    return proposition.with_args(*map(guard, proposition.args)) if proposition.op is Op.OR else proposition


def conclusion_of(sequent: Sequent) -> Term:
    claim = in_real_terms(sequent.claim)
    return surely(all_of([defined(claim), claim]))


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
    **dict.fromkeys((Op.TAN, Op.SEC), lambda x: unequal(cos(x), 0)),
    **dict.fromkeys((Op.COT, Op.CSC), lambda x: unequal(sin(x), 0)),
    **dict.fromkeys((Op.COTH, Op.CSCH), lambda x: unequal(x, 0)),
    **dict.fromkeys((Op.ARCSIN, Op.ARCCOS), lambda x: between(-1, x, 1)),
    Op.ARCOSH: lambda x: x >= 1,
    Op.ARTANH: lambda x: (x > -1) & (x < 1),
    Op.FACTORIAL: lambda n: whole(n) & (n >= 0),
    Op.BINOMIAL: lambda _, k: whole(k),
    Op.GAMMA: lambda x: (x > 0) | ~whole(x),
    Op.ZETA: lambda x: x > 1,
    **dict.fromkeys((Op.MAXIMUM, Op.MINIMUM), lambda low, high, _: low <= high),
    Op.DERIVATIVE: lambda f, point: build(Op.DIFFERENTIABLE, f, point),
    Op.TILT: lambda w: all_of([surely(w >= 0), build(Op.INTEGRABLE, w, BASE_LAW), expectation(w) > 0]),
    Op.INVERSE: lambda matrix: build(Op.INVERTIBLE, matrix),
}


@lru_cache(maxsize=50_000)
def defined(term: Term) -> Term:
    """The proposition that the term has a value, a finite one if it is a number.

    A connective guards what stands to its right, as in "x > 0 and ln x < 1".
    """
    if term.op in LIMITING:
        return all_of([_parts_defined(term), finiteness(term)])
    if term.op in MOMENTS:
        return all_of([surely(_parts_defined(term)), _moment(term)])
    if term.op is Op.ENTRY:
        array, *indices = term.args
        sizes = (array.sort.rows, array.sort.columns)  # type: ignore[union-attr]
        ranges = (between(1, index, size) for index, size in zip(indices, sizes, strict=False))
        return all_of([_parts_defined(term), *ranges])
    parts = _parts_defined(term)
    parts = parts if term.random else surely(parts)
    return all_of([parts, DOMAINS[term.op](*term.args)]) if term.op in DOMAINS else parts


def _moment(term: Term) -> Term:
    *_, law, given = term.args
    conditions = [finiteness(term)]
    if law != BASE_LAW and term.random:
        require(law.op is Op.TILT, "a conditional expectation needs the density of its law")
        conditions.append(expectation(law.args[0], given) > 0)
    return all_of(conditions)


def _given(condition: Term, obligation: Term) -> Term:
    return TRUE if obligation == TRUE else build(Op.IMPLIES, condition, obligation)


def _throughout(function: Term, where: Callable[[Term], Term], *avoid: Term) -> Term:
    x, body = unbind(function, avoid)
    return TRUE if defined(body) == TRUE else forall(x, _given(where(x), defined(body)))


def _near(function: Term, point: Term, side: object) -> Term:
    x, body = unbind(function)
    assert isinstance(side, int)
    return TRUE if defined(body) == TRUE else build(Op.NEAR, bind(x, defined(body)), point, data=side)


def _parts_defined(term: Term) -> Term:
    if term.op is Op.LAMBDA:
        return _throughout(term, lambda _: TRUE)
    if term.op not in (Op.EQ, Op.NE, Op.GENERATED) and any(arg.op is Op.LAMBDA for arg in term.args):
        return all_of([*(defined(arg) for arg in term.args if arg.op is not Op.LAMBDA), _body_defined(term)])
    match term:
        case Term(Op.AND | Op.IMPLIES | Op.OR, parts):
            guards = [~part if term.op is Op.OR else part for part in parts]
            later = (_given(all_of(guards[:i]), defined(parts[i])) for i in range(1, len(parts)))
            return all_of([*map(defined, parts[:1]), *later])
        case Term(Op.IF | Op.INDICATOR | Op.MEASURABLE, (event, *_)) if _quantifies_reals(event):
            require(False, "an event may quantify over integers only")
        case Term(Op.IF, (test, then, otherwise)):
            return all_of([defined(test), _given(test, defined(then)), _given(~test, defined(otherwise))])
        case Term(Op.CONVERGES, (limit,)):
            return _parts_defined(limit)
    return all_of(map(defined, term.args))


def _quantifies_reals(event: Term) -> bool:
    if event.op in QUANTIFIERS and event.random and unbind(event.args[0])[0].sort != INTEGER:
        return True
    return event.random and any(map(_quantifies_reals, event.args))


def _body_defined(term: Term) -> Term:
    """Where the body of a binder must be defined."""
    match term:
        case Term(Op.APPLY):
            return TRUE  # notation that is not understood, and so has no known domain
        case Term(Op.FORALL | Op.EXISTS, (f,)):
            x, body = unbind(f)
            return TRUE if defined(body) == TRUE else forall(x, defined(body))
        case Term(op, (low, high, f)) if op in OVER_A_RANGE or op is Op.HISTORY:
            return _throughout(f, lambda k: between(low, k, high), term)
        case Term(Op.SERIES, (low, f)):
            return _throughout(f, lambda k: low <= k, term)
    f = next(arg for arg in term.args if arg.op is Op.LAMBDA)
    countable = unbind(f)[0].sort == INTEGER
    require(countable or not term.random, "calculus applies to functions that are not random")
    match term:
        case Term(Op.SUPREMUM | Op.INFIMUM, (condition, f)):
            return all_of([_throughout(condition, lambda _: TRUE), _throughout(f, condition, term)])
        case Term(Op.INTEGRAL, (low, high, f)):
            return _throughout(f, lambda x: strictly_between(low, x, high), term)
        case Term(Op.DERIVATIVE | Op.DIFFERENTIABLE | Op.CONTINUOUS, (f, point)):
            return all_of([defined(f(point)), _near(f, point, 0)])
    return _near(f, term.args[1], term.data)


def strictly_between(one: Term, x: Term, other: Term) -> Term:
    """x lies between the two ends, in whichever order they come; they may be infinite."""
    rising, falling = (one < x) & (x < other), (other < x) & (x < one)
    if INFINITE not in (one.sort, other.sort):
        return rising | falling
    return falling if one.op is Op.INFINITY or (other.sort == INFINITE and other.op is Op.NEG) else rising
