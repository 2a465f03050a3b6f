"""The walk over a term. Each theory gives the meaning of its own operators, with `@meaning`."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from fractions import Fraction
from functools import lru_cache, reduce
from typing import NamedTuple, TypeAlias

from flint import arb, ctx, fmpq

from chalkcheck.kernel.evaluation import functions
from chalkcheck.kernel.evaluation.numbers import (
    NONNEGATIVE,
    NONPOSITIVE,
    UNIT,
    Number,
    Span,
    Undefined,
    Unsure,
    between,
    from_fraction,
    is_integer,
    signs,
    span,
    tidy,
)
from chalkcheck.kernel.evaluation.symbolic import Symbolic, lift, unknown
from chalkcheck.kernel.evaluation.world import OUTCOME, Iterated, Listed, Matrix, Random, Range, Value
from chalkcheck.terms import INTEGER, REAL, Function, Op, Term, fits

WORK = 200_000  # the default allowance, in operators evaluated


class Scope(NamedTuple):
    bound: tuple[Value, ...] = ()  # the values of the bound variables, innermost first
    outcome: int | None = None


Rule: TypeAlias = Callable[["Evaluator", Term, Scope], Value]
TOP = Scope()
_RULES: dict[Op, Rule] = {}
_MISSING = object()


def meaning(*ops: Op) -> Callable[[Rule], Rule]:
    def register(rule: Rule) -> Rule:
        _RULES.update(dict.fromkeys(ops, rule))
        return rule

    return register


class Evaluator:
    """Evaluates terms at one point, inside `with arithmetic(...)`.

    The value of a number is a `Number`; of a proposition, True, False, or None if it is defined but
    undecided; of a function, a Python function. Without `weights` nothing is known of the probability space.
    """

    def __init__(
        self, values: Mapping[Term, Value], weights: Sequence[Fraction] | None = None, work: int = WORK
    ) -> None:
        self.given, self.work = values, work
        self.weights = None if weights is None else [from_fraction(weight) for weight in weights]
        self.equal: set[tuple[Term, ...]] = set()  # pairs of terms that are known to be equal
        # A refutation reads more generously than `kernel.definedness`: a side may diverge to ±∞, an integrand
        # may have a pole inside the range, and one instance settles a quantifier.
        self.extended = False
        self._known: dict[object, Value] = {}

    def spend(self, work: int) -> None:
        self.work -= work
        if self.work < 0:
            raise Unsure("it takes too much work")

    def value(self, term: Term, scope: Scope = TOP) -> Value:
        self.work -= 1
        if self.work < 0:
            raise Unsure("it takes too much work")
        if not term.closed:
            return tidy(_RULES.get(term.op, _no_rule)(self, term, scope))
        key = (term, scope.outcome) if term.random else term
        result = self._known.get(key, _MISSING)
        if result is _MISSING:
            given = self.given.get(term, _MISSING)
            if given is _MISSING:
                result = _RULES.get(term.op, _no_rule)(self, term, scope)
            else:
                result = self.read(given, scope.outcome if term.random else None)
            self._known[key] = result = tidy(result)
        return result

    def values(self, term: Term, scope: Scope) -> list[Value]:
        return [self.value(arg, scope) for arg in term.args]

    def remembered(self, term: Term, scope: Scope, compute: Callable[[], Value]) -> Value:
        """Compute something costly once for each value of the bound variables that the term mentions."""
        used = [scope.bound[index] for index in sorted(loose(term))]
        key = ("costly", term, scope.outcome, *(x.p if is_integer(x) else (id(x),) for x in used))
        if key not in self._known:
            self._known[key] = compute(), used  # while they live, nothing else has their ids
        return self._known[key][0]

    def read(self, given: Value, outcome: int | None) -> Value:
        """Turn a value of a `World` into one of ours."""
        match given:
            case bool():
                return given
            case Fraction() | int():
                return from_fraction(given)
            case arb():
                return given if given.rel_accuracy_bits() > 20 else Span(given, given)
            case Term() if given.closed:
                return _as_given(lambda: self.value(given, Scope((), outcome)))
            case Range(low, high) if low is None or high is None or low <= high:
                return between(*(None if end is None else from_fraction(end) for end in (low, high)))
            case Random(values) if outcome is not None:
                return self.read(values[outcome], outcome)
            case Listed():
                return lambda index: self.read(_entry(given, index), outcome)
            case Iterated() if keeps_invariant(self, given):
                return _iteration(self, given)
            case Matrix(rows):
                return Matrix(tuple(tuple(self.read(entry, outcome) for entry in row) for row in rows))
            case Term() | Range() | Iterated() | Random() | float():
                raise Unsure("a value is not of the right kind")
        return given


@contextmanager
def arithmetic(precision: int, *, symbolic: bool = False) -> Iterator[None]:
    """Set Arb's precision, which is global, and say whether irrational numbers are kept exact."""
    before, ctx.prec = ctx.prec, precision
    token = functions.inexact.set(lift if symbolic else arb)
    try:
        yield
    except RecursionError as error:
        raise Unsure("a term is too deep, or a value refers to itself") from error
    finally:
        ctx.prec = before
        functions.inexact.reset(token)


@lru_cache(maxsize=4096)
def loose(term: Term) -> frozenset[int]:
    """The enclosing binders that a term refers to."""
    if term.closed:
        return frozenset()
    if term.op is Op.BOUND:
        assert isinstance(term.data, int)
        return frozenset({term.data})
    indices = frozenset().union(*map(loose, term.args))
    return frozenset(index - 1 for index in indices if index) if term.op is Op.LAMBDA else indices


def _as_given(compute: Callable[[], Value]) -> Value:
    """Variables are total, so a gap in the formula for one leaves its value open, not undefined."""
    try:
        return compute()
    except Undefined as error:
        raise Unsure("the formula for a variable has no value") from error


def _entry(sequence: Listed, index: Number) -> Value:
    last = len(sequence.entries) - 1
    if is_integer(index):
        return sequence.entries[min(max(int(index.p) - sequence.start, 0), last)]
    if not last or signs(index - fmpq(sequence.start + last)) <= NONNEGATIVE:
        return sequence.entries[last]
    if signs(index - fmpq(sequence.start)) <= NONPOSITIVE:
        return sequence.entries[0]
    raise Unsure("an index is not known exactly")


def keeps_invariant(run: Evaluator, sequence: Iterated) -> bool:
    """By induction, are all the terms defined, and within the invariant?"""
    step, invariant = sequence.step, sequence.invariant
    if step.free or not step.closed or not fits(step.sort, Function(INTEGER, Function(REAL, REAL))):
        return False
    index, before = between(fmpq(sequence.start), None), run.read(invariant, None)
    edges = ((invariant.low, NONNEGATIVE), (invariant.high, NONPOSITIVE))
    return all(
        edge is None or signs(x - from_fraction(edge)) <= allowed
        for x in (from_fraction(sequence.first), _as_given(lambda: run.value(step)(index)(before)))
        for edge, allowed in edges
    )


def _iteration(run: Evaluator, sequence: Iterated) -> Callable[[Number], Number]:
    """A term whose index is not known is a new unknown, unless it certainly follows from the one before."""
    terms, unknowns = [from_fraction(sequence.first)], dict[Symbolic, Number]()
    step, invariant = run.value(sequence.step), span(run.read(sequence.invariant, None))

    def term(index: Number) -> Number:
        if is_integer(index):
            position = max(int(index.p) - sequence.start, 0)
            while len(terms) <= position:
                terms.append(step(fmpq(sequence.start + len(terms) - 1))(terms[-1]))
            return terms[position]
        if type(index) is Span:
            return span(run.read(sequence.invariant, None))
        if type(index) is not Symbolic:
            raise Unsure("a recurrence has no formula")
        if index not in unknowns:
            follows = sequence.start + 1 <= span(index).low < sequence.start + 20
            unknowns[index] = step(index - UNIT)(term(index - UNIT)) if follows else unknown(invariant)
        return unknowns[index]

    return term


def _no_rule(_: Evaluator, term: Term, __: Scope) -> Value:
    raise Unsure(f"'{term.op}' cannot be evaluated")


@meaning(Op.VARIABLE)
def _variable(_: Evaluator, term: Term, scope: Scope) -> Value:
    if term == OUTCOME and scope.outcome is not None:
        return fmpq(scope.outcome + 1)
    raise Unsure(f"{term.name} has no value")


@meaning(Op.BOUND)
def _bound(_: Evaluator, term: Term, scope: Scope) -> Value:
    assert isinstance(term.data, int)
    return scope.bound[term.data]


@meaning(Op.LAMBDA)
def _lambda(run: Evaluator, term: Term, scope: Scope) -> Value:
    return lambda x: run.value(term.args[0], Scope((x, *scope.bound), scope.outcome))


@meaning(Op.APPLY)
def _apply(run: Evaluator, term: Term, scope: Scope) -> Value:
    function, argument = run.values(term, scope)
    return _as_given(lambda: function(argument))


@meaning(Op.NUMBER)
def _number(_: Evaluator, term: Term, __: Scope) -> Value:
    return from_fraction(term.value)


@meaning(Op.PI)
def _pi(_: Evaluator, __: Term, ___: Scope) -> Value:
    return functions.pi()


def add(x: Value, y: Value) -> Value:
    if type(x) is Matrix:
        return Matrix(tuple(tuple(map(add, *rows)) for rows in zip(x.rows, y.rows, strict=True)))
    return tidy(x + y)


def scale(factor: Number, x: Value) -> Value:
    if type(x) is Matrix:
        return Matrix(tuple(tuple(scale(factor, entry) for entry in row) for row in x.rows))
    return tidy(factor * x)


COMBINE: dict[Op, Callable[[Value, Value], Value]] = {
    **dict.fromkeys((Op.ADD, Op.SUM), add),
    **dict.fromkeys((Op.MUL, Op.SCALE, Op.PRODUCT), scale),
    **dict.fromkeys((Op.MAX, Op.MAXIMUM), functions.maximum),
    **dict.fromkeys((Op.MIN, Op.MINIMUM), functions.minimum),
    Op.DIV: functions.divide,
    Op.LOG: lambda x, base: functions.divide(functions.ln(x), functions.ln(base)),
}


@meaning(Op.ADD, Op.MUL, Op.SCALE, Op.MAX, Op.MIN, Op.DIV, Op.LOG)
def _combination(run: Evaluator, term: Term, scope: Scope) -> Value:
    return reduce(COMBINE[term.op], run.values(term, scope))


@meaning(Op.NEG)
def _negative(run: Evaluator, term: Term, scope: Scope) -> Value:
    x = run.value(term.args[0], scope)
    return scale(fmpq(-1), x) if type(x) is Matrix else -x


@meaning(Op.POW)
def _power(run: Evaluator, term: Term, scope: Scope) -> Value:
    base, exponent = run.values(term, scope)
    return functions.power(base, exponent, whole=term.args[1].sort == INTEGER)


@meaning(*functions.OF_ONE_NUMBER)
def _function(run: Evaluator, term: Term, scope: Scope) -> Value:
    return functions.OF_ONE_NUMBER[term.op](run.value(term.args[0], scope))


@meaning(Op.FACTORIAL, Op.BINOMIAL)
def _counting(run: Evaluator, term: Term, scope: Scope) -> Value:
    arguments = run.values(term, scope)
    if term.args[-1].sort != INTEGER or type(arguments[-1]) is fmpq:
        functions.require_whole(arguments[-1])
    run.spend(10)
    return functions.factorial(*arguments) if term.op is Op.FACTORIAL else functions.binomial(*arguments)
