"""Evaluation on a budget, and how far a proposition is from failing."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import TypeVar

from flint import arb, fmpq

from chalkcheck.kernel.evaluation import Undefined, Unsure, World
from chalkcheck.kernel.evaluation.certificate import evaluator
from chalkcheck.kernel.evaluation.evaluator import WORK, Evaluator, Scope, arithmetic
from chalkcheck.kernel.evaluation.logic import almost_surely, side
from chalkcheck.kernel.evaluation.numbers import Number, bounds, enclose, span, to_fraction
from chalkcheck.refute.facts import is_comparison
from chalkcheck.terms import Op, Term

T = TypeVar("T")
PRECISION = 128


class Gauge:
    """Counts the work of a search, which ends when `left` runs out."""

    def __init__(self, work: float) -> None:
        self.left = int(work)
        self.most = WORK  # for one evaluation

    def run(
        self,
        world: World,
        question: Callable[[Evaluator], T],
        precision: int = PRECISION,
        *,
        symbolic: bool = False,
        most: int | None = None,
    ) -> T | None:
        """The answer, or None if a term is undefined or unsure."""
        allowed = min(max(self.left, 1000), most or self.most)
        run = evaluator(world, allowed)
        try:
            with arithmetic(precision, symbolic=symbolic):
                return question(run)
        except (Undefined, Unsure):
            return None
        finally:
            dearness = 1 + precision // 512 + 4 * symbolic + 2 * bool(world.root)
            self.left -= (5 + allowed - max(run.work, 0)) * dearness

    def holds(self, proposition: Term, world: World, most: int | None = None) -> bool | None:
        def question(run: Evaluator) -> tuple[bool | None]:
            return (almost_surely(run, proposition),)

        answer = self.run(world, question, most=most)
        if answer == (None,):
            answer = self.run(world, question, symbolic=True, most=most)
        return answer[0] if answer else None

    def enclosure(
        self, term: Term, world: World, outcome: int | None = None
    ) -> tuple[Fraction, Fraction] | None:
        low, high = self.run(world, lambda run: bounds(run.value(term, Scope((), outcome)))) or (None, None)
        if low is None or high is None or high.height_bits() > 4000:
            return None
        return to_fraction(low), to_fraction(high)


def sides(run: Evaluator, comparison: Term) -> Iterator[tuple[Number, Number]]:
    """At each outcome. An infinite side counts as a very large one."""
    for outcome in range(len(run.weights or ())) if comparison.random else [None]:
        left, right = (side(run, part, Scope((), outcome)) for part in comparison.args)
        yield _finite(left), _finite(right)


def _finite(x: Number) -> Number:
    if type(x) is float:
        return arb(10**100 if x > 0 else -(10**100))
    x = enclose(x)
    return arb(x) if type(x) is fmpq else x if type(x) is arb else span(x).ball()


def margin(run: Evaluator, proposition: Term, *, relative: bool = True) -> arb:
    """Positive where it holds with room to spare, and negative where it fails.

    Measured against the size of the sides, the margin shows a constant that is just past sharp even where
    both sides are tiny.
    """
    op, parts = proposition.op, proposition.args
    if op in (Op.AND, Op.OR, Op.SURELY) and parts:
        return (max if op is Op.OR else min)(margin(run, part, relative=relative) for part in parts)
    if not is_comparison(proposition):
        return arb({True: 1, None: 0, False: -1}[almost_surely(run, proposition)])
    margins = []
    for left, right in sides(run, proposition):
        gap = left - right if op in (Op.GT, Op.GE) else right - left
        gap = abs(gap) if op is Op.NE else -abs(gap) if op is Op.EQ else gap
        size = (abs(left) + abs(right)).upper() if relative else arb(1)
        margins.append((gap.mid() / size).mid() if (gap > 0 or gap < 0) and size.is_finite() else arb(0))
    return min(margins)


def sides_agree(run: Evaluator, comparison: Term, digits: int) -> bool:
    return is_comparison(comparison) and all(
        abs(left - right) * 10**digits < 1 + abs(left.mid()) for left, right in sides(run, comparison)
    )
