"""Values and truth at a point, with the precision raised until cancellation no longer decides them."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum, auto
from fractions import Fraction
from functools import partial
from typing import TypeVar

from mpmath import mp

from chalkcheck.kernel.sequent import Sequent
from chalkcheck.refute.stress import arithmetic as real
from chalkcheck.refute.stress.arithmetic import Float, Imprecise, Number, Undefined, Unsure
from chalkcheck.refute.stress.evaluator import Evaluator, Truth, Unsupported
from chalkcheck.refute.stress.point import Point
from chalkcheck.terms import INTEGER, QUANTIFIERS, REAL, Function, Op, Term, conjuncts, fits

DIGITS = (100, 300, 1000)
_ACCURACY = mp.mpf("1e-50")  # relative, of what `evaluate` returns

T = TypeVar("T")


class Standing(StrEnum):
    HOLDS = auto()  # best effort: sides that agree to all the digits count as equal
    FAILS = auto()  # by far more than the estimated error
    UNDEFINED = auto()  # the assumptions hold, and the claim has no value
    INADMISSIBLE = auto()
    UNSURE = auto()


@dataclass(frozen=True)
class Sides:
    """The two sides of a relation, at the outcome where it is worst."""

    left: Float
    right: Float
    slack: Float  # 1 − the ratio of the sides: 0 at equality, negative where an inequality is reversed
    # The gap over the least summand of the greater side. A term that both sides share brings their ratio
    # near 1 however loose the bound is, and this is not fooled by it.
    margin: Float


@dataclass(frozen=True)
class Reading:
    standing: Standing
    sides: Sides | None = None
    reason: str = ""  # why it is undefined or unsure
    digits: int = DIGITS[0]
    work: int = 0


def _refined(evaluator: Evaluator, compute: Callable[[], T], enough: Callable[[T], bool]) -> tuple[T, int]:
    for digits in DIGITS:
        evaluator.tied = evaluator.cancelled = False
        try:
            with mp.workdps(digits):
                result = compute()
                if evaluator.limited or enough(result):
                    break
        except Imprecise:
            if evaluator.limited or digits == DIGITS[-1]:
                raise
    return result, digits


def evaluate(term: Term, point: Point, outcome: int = 0) -> Number:
    """The value of a real term: a Fraction, or a Rounded. Raises Undefined or Unsure."""

    def accurate(x: Number) -> bool:
        return isinstance(x, Fraction) or bool(x.error <= _ACCURACY * abs(x.value))

    evaluator = Evaluator(point)
    value: Number = _refined(evaluator, lambda: evaluator.value(term, outcome), accurate)[0]
    return value


def truth(proposition: Term, point: Point) -> Truth:
    """Whether a proposition holds at every outcome. Raises Undefined or Unsure."""
    evaluator = Evaluator(point)
    return _refined(evaluator, lambda: evaluator.surely(proposition), lambda _: not evaluator.tied)[0]


def _undersampled(term: Term) -> bool:
    """Has it a quantifier that the few values tried say little about?

    They do for the indices of a sequence, and for the smoothness of a function that is a polynomial.
    """
    if term.op not in QUANTIFIERS:
        return any(map(_undersampled, term.args))
    function = term.args[0]
    assert isinstance(function.sort, Function)
    if function.sort.argument != INTEGER:
        return function.args[0].op not in (Op.DIFFERENTIABLE, Op.CONTINUOUS)
    return not any(isinstance(symbol.sort, Function) for symbol in term.free) or _undersampled(function)


def examine(sequent: Sequent, point: Point) -> Reading:
    """How a sequent stands at one point. Raises Unsupported if no point could do better."""
    evaluator, claim = Evaluator(point), sequent.claim
    assumptions = [part for each in sequent.assumptions for part in conjuncts(each)]
    doubtful = False

    def admissible() -> bool:
        nonlocal doubtful
        try:
            for assumption in assumptions:
                check = partial(evaluator.surely, assumption)
                result = _refined(evaluator, check, lambda _: not evaluator.tied)[0]
                if result < Truth.LIKELY:
                    return False
                doubtful |= result is Truth.LIKELY and _undersampled(assumption)
        except Undefined:
            return False
        return True

    def untied(_: Truth) -> bool:
        """An identity ties at every precision, so there it is enough that few digits were lost."""
        return not (evaluator.cancelled if claim.op is Op.EQ else evaluator.tied)

    try:
        if not admissible():
            return Reading(Standing.INADMISSIBLE, work=evaluator.work)
        result, digits = _refined(evaluator, partial(evaluator.surely, claim), untied)
        with mp.workdps(digits):
            sides = _sides(evaluator, claim)
    except Unsupported:
        raise
    except (Undefined, Unsure) as problem:
        standing = Standing.UNDEFINED if isinstance(problem, Undefined) and not doubtful else Standing.UNSURE
        return Reading(standing, reason=str(problem), work=evaluator.work)
    if result is Truth.UNLIKELY or (result is Truth.FALSE and doubtful):
        reason = "it rests on a tie, or on a quantifier that can only be sampled"
        return Reading(Standing.UNSURE, reason=reason, work=evaluator.work)
    return Reading(
        Standing.FAILS if result is Truth.FALSE else Standing.HOLDS, sides, "", digits, evaluator.work
    )


def _sides(evaluator: Evaluator, claim: Term) -> Sides | None:
    if claim.op in (Op.SURELY, Op.AND):
        # Of a chain, the worst link. A link after one that fails may have no value.
        links = []
        for link in claim.args:
            links.append(_sides(evaluator, link))
            if evaluator.surely(link) is Truth.FALSE:
                return links[-1]
        return min(filter(None, links), key=lambda sides: sides.slack, default=None)
    if claim.op not in (Op.EQ, Op.LT, Op.LE, Op.GT, Op.GE) or not all(fits(x.sort, REAL) for x in claim.args):
        return None
    low, high = claim.args if claim.op in (Op.EQ, Op.LT, Op.LE) else reversed(claim.args)

    def at(outcome: int) -> Sides:
        def value(term: Term) -> Float:
            return real.rounded(evaluator.value(term, outcome)).value

        left, right = map(value, claim.args)
        difference = real.subtract(evaluator.value(high, outcome), evaluator.value(low, outcome))
        try:
            gap = real.rounded(difference).value if real.sign(difference) else 0
        except Imprecise:
            gap = 0
        if not gap:
            return Sides(left, right, mp.zero, mp.zero)
        gap = -abs(gap) if claim.op is Op.EQ else gap
        # Between negative sides, the ratio is that of their sizes the other way up.
        size = abs(value(high) if value(high) > 0 else value(low)) or abs(gap)
        summands = [abs(x) for x in map(value, high.args) if x] if high.op is Op.ADD else []
        return Sides(left, right, gap / size, gap / min(summands, default=size))

    return min(map(at, evaluator.outcomes if claim.random else range(1)), key=lambda sides: sides.slack)
