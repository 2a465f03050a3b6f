"""Quantifiers, suprema and infima, by covering all values of the bound variable with finitely many pieces.

On a piece that is not a single point the variable is a symbolic unknown, so x − x is 0 there.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import nullcontext, suppress
from functools import partial, reduce
from itertools import product
from math import inf
from typing import NamedTuple

from flint import arb, ctx, fmpq

from chalkcheck.kernel.evaluation.evaluator import Evaluator, Scope, arithmetic, loose, meaning
from chalkcheck.kernel.evaluation.functions import maximum
from chalkcheck.kernel.evaluation.logic import may_diverge
from chalkcheck.kernel.evaluation.matrices import shape
from chalkcheck.kernel.evaluation.numbers import (
    ENDLESS,
    NOUGHT,
    UNIT,
    Number,
    Span,
    Undefined,
    Unsure,
    between,
    rank,
    span,
)
from chalkcheck.kernel.evaluation.quadrature import End, cut
from chalkcheck.kernel.evaluation.symbolic import Symbolic, unknown
from chalkcheck.kernel.evaluation.world import Matrix, Value
from chalkcheck.terms import (
    CONNECTIVES,
    INTEGER,
    QUANTIFIERS,
    REAL,
    RELATIONS,
    Array,
    Function,
    Op,
    Sort,
    Term,
)

_FAILED = object()  # what is got where the body may have no value
_MOST_SPLITS = 40
_FEW = 12  # so few integers are taken one by one


class Piece(NamedTuple):
    """The integers from low to high, or the reals strictly between them, or the one point low = high."""

    low: End
    high: End
    whole: bool

    @property
    def is_point(self) -> bool:
        return self.low is not None and self.high is not None and bool(self.low == self.high)

    @property
    def is_finite(self) -> bool:
        return self.is_point or (self.whole and self.low is not None and self.high is not None)

    @property
    def has_two_open_ends(self) -> bool:
        return not (self.whole or self.low is None or self.high is None or self.is_point)

    def member(self, upper: bool = False) -> Number:
        """Any member. A real is written as a distance from an end, so that it is known to differ from it."""
        if self.is_point:
            return self.low
        if self.whole or (self.low is None and self.high is None):
            return unknown(between(self.low, self.high))
        length = ENDLESS if self.low is None or self.high is None else self.high - self.low
        distance = unknown(Span(0, length, nonzero=True))
        return (
            self.high - distance
            if self.low is None or (upper and self.high is not None)
            else self.low + distance
        )

    def split(self, at: list[fmpq] | None = None) -> list["Piece"]:
        """`at` lists points inside, in order."""
        points = at or [cut(self.low, self.high, whole=self.whole, simple=True)]
        if not at and self.whole and self.is_finite and self.high - self.low < _FEW:
            points = [self.low + k for k in range(int((self.high - self.low).p) + 1)]
        step = fmpq(self.whole)
        lows, highs = [self.low, *(x + step for x in points)], [*(x - step for x in points), self.high]
        gaps = [
            Piece(a, b, self.whole)
            for a, b in zip(lows, highs, strict=True)
            if a is None or b is None or a <= b
        ]
        return [Piece(x, x, self.whole) for x in points] + gaps


def _argument_sort(function: Term) -> Sort:
    assert isinstance(function.sort, Function)
    return function.sort.argument


def _landmarks(run: Evaluator, body: Term, scope: Scope, depth: int = 0) -> Iterator[Number]:
    """Numbers with which this bound variable, or an inner index, is compared. They only guide the cover."""
    if body.op in CONNECTIVES or body.op is Op.SURELY:
        for part in body.args:
            yield from _landmarks(run, part, scope, depth)
    elif body.op in QUANTIFIERS and _argument_sort(body.args[0]) == INTEGER:
        yield from _landmarks(run, body.args[0].args[0], scope, depth + 1)
    elif body.op in RELATIONS:
        for one, other in (body.args, body.args[::-1]):
            if one.op is Op.BOUND and min(loose(one)) <= depth < min(loose(other), default=depth + 1):
                with suppress(Undefined, Unsure):
                    yield run.value(other, Scope((None,) * (depth + 1) + scope.bound, scope.outcome))


def _cover(landmarks: Iterable[Number], whole: bool) -> deque[Piece]:
    points = {fmpq(x.floor()) if whole else x for x in landmarks if type(x) is fmpq}
    everything = Piece(None, None, whole)
    return deque(everything.split(sorted(points)) if points else [everything])


def _around(x: Number) -> list[Number]:
    """A cover of the reals by x itself, what lies above it, and what lies below."""
    return [x, *(x + way * unknown(Span(0, ENDLESS, nonzero=True)) for way in (UNIT, -UNIT))]


def _require_constant(run: Evaluator, term: Term, scope: Scope) -> None:
    """What holds at each of infinitely many values need not persist when an outer variable moves."""
    outer = [*run.given.values(), *(scope.bound[index] for index in loose(term))]
    if any(rank(x) > Symbolic.rank for x in outer):
        raise Unsure("a quantifier inside a limit or a derivative")


def _attempt(run: Evaluator, function: Term, x: Value, scope: Scope) -> Value:
    run.spend(1 if type(x) is fmpq else 5 * function.size)
    with (
        suppress(Undefined, Unsure),
        nullcontext() if type(x) is fmpq else arithmetic(ctx.prec, symbolic=True),
    ):
        return run.value(function.args[0], Scope((x, *scope.bound), scope.outcome))
    return _FAILED


@meaning(Op.FORALL, Op.EXISTS)
def _quantifier(run: Evaluator, term: Term, scope: Scope) -> Value:
    """The body must be decided on a whole cover; or just defined there, once an instance settles it."""
    [function], usual = term.args, term.op is Op.FORALL
    sort = _argument_sort(function)
    _require_constant(run, term, scope)
    if function.data or not (sort in (INTEGER, REAL) or isinstance(sort, Array)):
        raise Unsure(f"a quantifier over every {'random ' * bool(function.data)}{sort}")
    attempt = partial(_attempt, run, function, scope=scope)
    if isinstance(sort, Array):
        return _over_arrays(attempt, shape(run, sort), usual)
    landmarks = list(_landmarks(run, function.args[0], scope))
    anchor = next((x for x in landmarks if type(x) is Symbolic), None)
    if sort == REAL and anchor is not None and all(attempt(x) is usual for x in _around(anchor)):
        return usual
    pieces, splits, complete, settled = _cover(landmarks, sort == INTEGER), 0, True, False
    # Under an unknown, failure is likelier to be its fault, and the outer quantifier will split it.
    patience = 4 if any(rank(scope.bound[index]) for index in loose(term)) else _MOST_SPLITS
    while pieces and not (settled and run.extended):
        piece = pieces.popleft()
        truth = attempt(piece.member())
        if type(truth) is not bool and piece.has_two_open_ends:
            truth = attempt(piece.member(upper=True))
        settled = settled or truth is (not usual)
        if truth is _FAILED or (truth is None and not settled):
            splits += not piece.is_finite
            if piece.is_point or splits > patience:
                complete = False
            else:
                pieces.extend(piece.split())
    if not (complete or (settled and run.extended)):
        raise Unsure("a quantifier is undecided")
    return usual != settled


def _over_arrays(attempt: Callable[[Matrix], Value], size: tuple[int, int], usual: bool) -> Value:
    """All arrays at once; or else some plain ones, and a cover by the signs of the entries."""
    rows, columns = size

    def at(entries: Sequence[Number]) -> Value:
        return attempt(Matrix(tuple(tuple(entries[i * columns :][:columns]) for i in range(rows))))

    truth = at([unknown(between(None, None)) for _ in range(rows * columns)])
    if truth is _FAILED:
        raise Unsure("a quantifier over arrays is undecided")
    if truth is not None:
        return truth
    if any(at([fmpq(entry)] * (rows * columns)) is (not usual) for entry in (0, 1, -1)):
        return not usual
    orthants = product(*(_around(NOUGHT) for _ in range(rows * columns)))
    return usual if rows * columns <= 3 and all(at(each) is usual for each in orthants) else None


@may_diverge(Op.SUPREMUM, Op.INFIMUM)
def _supremum(run: Evaluator, term: Term, scope: Scope) -> Value:
    """Branch and bound: values attained lie below it, and the ranges on a cover above."""
    condition, function = term.args
    if (sort := _argument_sort(function)) not in (INTEGER, REAL):
        raise Unsure(f"an extremum over every {sort}")
    _require_constant(run, term, scope)
    direction = UNIT if term.op is Op.SUPREMUM else -UNIT
    attained: list[Number] = []
    ceilings: list[tuple[arb, Piece]] = []

    def visit(piece: Piece) -> None:
        for upper in (False, True):
            x = piece.member(upper)
            if (inside := _attempt(run, condition, x, scope)) is False:
                return
        value = _FAILED if inside is _FAILED else _attempt(run, function, x, scope)
        if value is _FAILED:
            ceilings.append((ENDLESS, piece))
            return
        if inside:
            attained.append(direction * value if piece.is_point else span(direction * value).low)
        if not (inside and piece.is_point):
            ceilings.append((span(direction * value).high, piece))

    for piece in _cover(_landmarks(run, condition.args[0], scope), sort == INTEGER):
        visit(piece)
    for _ in range(ctx.prec):
        ceilings.sort(key=lambda entry: entry[0])
        if not ceilings or ceilings[-1][1].is_point:
            break
        for piece in ceilings.pop()[1].split():
            visit(piece)
    if not attained and not ceilings:
        return -inf if term.op is Op.SUPREMUM else inf
    attained = [x for x in attained if type(x) is not arb or x.is_finite()]
    top = max((ceiling for ceiling, _ in ceilings), default=-ENDLESS)
    if not attained or top == ENDLESS:
        raise Unsure("an extremum could not be bounded")
    best = reduce(maximum, attained)
    return direction * (best if top <= span(best).low else Span(span(best).low, max(top, span(best).high)))
