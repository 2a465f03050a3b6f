"""Relations and connectives. Connectives read from left to right, so a guard protects what follows it."""

from collections.abc import Callable, Iterable
from functools import partial
from math import inf

from flint import fmpq

from chalkcheck.kernel.evaluation.evaluator import TOP, Evaluator, Rule, Scope, meaning
from chalkcheck.kernel.evaluation.functions import is_whole
from chalkcheck.kernel.evaluation.numbers import (
    NEGATIVE,
    NONNEGATIVE,
    NONPOSITIVE,
    NONZERO,
    NOUGHT,
    NULL,
    POSITIVE,
    UNIT,
    Signs,
    Undefined,
    Unsure,
    hull,
    signs,
)
from chalkcheck.kernel.evaluation.world import Matrix, Partition, Value
from chalkcheck.terms import INFINITE, INTEGER, LAW, Function, Op, Term

Truth = bool | None

ALLOWED: dict[Op, Signs] = {  # the signs of left − right
    Op.EQ: NULL,
    Op.NE: NONZERO,
    Op.LT: NEGATIVE,
    Op.LE: NONPOSITIVE,
    Op.GT: POSITIVE,
    Op.GE: NONNEGATIVE,
}
_MAY_DIVERGE: dict[Op, Rule] = {}


def may_diverge(*ops: Op) -> Callable[[Rule], Rule]:
    """Like `meaning`, for a rule that may return ±math.inf. No arithmetic is ever done on that."""

    def register(rule: Rule) -> Rule:
        _MAY_DIVERGE.update(dict.fromkeys(ops, rule))

        @meaning(*ops)
        def finite(run: Evaluator, term: Term, scope: Scope) -> Value:
            result = rule(run, term, scope)
            if type(result) is float:
                raise Unsure("it diverges")
            return result

        return rule

    return register


def side(run: Evaluator, term: Term, scope: Scope) -> Value:
    """The value of a term in a place where ±∞ may stand."""
    if term.sort == INFINITE:
        return inf if term.op is Op.INFINITY else -inf
    return extended_value(run, term, scope) if run.extended else run.value(term, scope)


def extended_value(run: Evaluator, term: Term, scope: Scope) -> Value:
    if term.op not in _MAY_DIVERGE:
        return run.value(term, scope)
    if term in run.given:
        raise Unsure("an atom may diverge")
    return run.remembered(term, scope, lambda: _MAY_DIVERGE[term.op](run, term, scope))


def negation(truth: Truth) -> Truth:
    return None if truth is None else not truth


def conjunction(parts: Iterable[Callable[[], Truth]]) -> Truth:
    result: Truth = True
    for part in parts:
        truth = part() if result else perhaps(part)
        if truth is False:
            return False
        result = result and truth
    return result


def almost_surely(run: Evaluator, proposition: Term, scope: Scope = TOP) -> Truth:
    """It must be defined at every outcome, even if it is false at the first."""
    outcomes = range(len(run.weights)) if run.weights and proposition.random else [None]
    return all_true([run.value(proposition, Scope(scope.bound, outcome)) for outcome in outcomes])


def all_true(truths: list[Truth]) -> Truth:
    return False if False in truths else None if None in truths else True


def perhaps(compute: Callable[[], Value]) -> Value:
    """Evaluate a branch that may not be the one taken."""
    try:
        return compute()
    except Undefined as error:
        raise Unsure("a branch that may be taken has no value") from error


def compare(op: Op, left: Value, right: Value) -> Truth:
    if type(left) is float or type(right) is float:
        left, right = (fmpq(int(x > 0) * 2 - 1) if type(x) is float else NOUGHT for x in (left, right))
    if type(left) is Matrix:
        pairs = (pair for rows in zip(left.rows, right.rows, strict=True) for pair in zip(*rows, strict=True))
        same = conjunction(partial(compare, Op.EQ, *pair) for pair in pairs)
        return same if op is Op.EQ else negation(same)
    possible = signs(left - right)
    return True if possible <= ALLOWED[op] else None if possible & ALLOWED[op] else False


@meaning(*ALLOWED)
def _relation(run: Evaluator, term: Term, scope: Scope) -> Truth:
    first, second = term.args
    left, right = side(run, first, scope), side(run, second, scope)
    if first == second or (run.equal and term.args in run.equal):
        return 0 in ALLOWED[term.op]
    if type(left) is Partition:
        pairs = set(zip(left.labels, right.labels, strict=True))
        return (len(pairs) == len(set(left.labels)) == len(set(right.labels))) == (term.op is Op.EQ)
    if first.sort == LAW or isinstance(first.sort, Function):
        raise Unsure("laws and functions cannot be compared")
    truth = compare(term.op, left, right)
    if truth and (_is_against_custom(first, left, right) or _is_against_custom(second, right, left)):
        raise Unsure("the relation may be meant to say that a side is finite")
    return truth


def _is_against_custom(term: Term, value: Value, other: Value) -> bool:
    """Nobody who assumes "Σ aₖ ≤ 1" or "lim aₙ < ∞" has −∞ in mind, so it refutes nothing."""
    if type(value) is not float or term.sort == INFINITE or (type(other) is float and other == value):
        return False
    return type(other) is float if term.op is Op.LIMIT else value < 0


@meaning(Op.NOT)
def _not(run: Evaluator, term: Term, scope: Scope) -> Truth:
    return negation(run.value(term.args[0], scope))


@meaning(Op.AND)
def _and(run: Evaluator, term: Term, scope: Scope) -> Truth:
    return conjunction(partial(run.value, part, scope) for part in term.args)


@meaning(Op.OR)
def _or(run: Evaluator, term: Term, scope: Scope) -> Truth:
    return negation(conjunction(partial(_fails, run, part, scope) for part in term.args))


@meaning(Op.IMPLIES)
def _implies(run: Evaluator, term: Term, scope: Scope) -> Truth:
    condition, conclusion = term.args
    return negation(
        conjunction([partial(run.value, condition, scope), partial(_fails, run, conclusion, scope)])
    )


def _fails(run: Evaluator, term: Term, scope: Scope) -> Truth:
    return negation(run.value(term, scope))


@meaning(Op.IFF)
def _iff(run: Evaluator, term: Term, scope: Scope) -> Truth:
    left, right = run.values(term, scope)
    return None if left is None or right is None else left == right


@meaning(Op.WHOLE)
def _whole(run: Evaluator, term: Term, scope: Scope) -> Truth:
    x = run.value(term.args[0], scope)
    return True if term.args[0].sort == INTEGER and type(x) is not fmpq else is_whole(x)


@meaning(Op.INDICATOR)
def _indicator(run: Evaluator, term: Term, scope: Scope) -> Value:
    truth = run.value(term.args[0], scope)
    return hull(NOUGHT, UNIT) if truth is None else UNIT if truth else NOUGHT


@meaning(Op.IF)
def _if(run: Evaluator, term: Term, scope: Scope) -> Value:
    condition, *branches = term.args
    truth = run.value(condition, scope)
    if truth is not None:
        return run.value(branches[not truth], scope)
    then, otherwise = (perhaps(partial(run.value, branch, scope)) for branch in branches)
    if type(then) is Matrix:
        raise Unsure("a choice between arrays is undecided")
    return hull(then, otherwise)
