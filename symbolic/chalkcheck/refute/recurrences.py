"""Sequences that an assumption defines step by step, as a(k + 1) = √(2 + a(k)) does."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction

from chalkcheck.kernel.evaluation import Iterated, Range, World
from chalkcheck.kernel.evaluation.evaluator import keeps_invariant
from chalkcheck.refute.facts import Fact, is_comparison
from chalkcheck.refute.gauge import Gauge
from chalkcheck.terms import INTEGER, REAL, Function, Op, SortError, Term, bind, fresh, number, substitute


@dataclass(frozen=True)
class Recurrence:
    fact: Fact
    lag: int  # 1 if it gives the term k from the term k − 1, and 0 if it gives the term k + 1
    step: Term  # from an index and the term there, to the next term

    def start(self, gauge: Gauge, world: World) -> int | None:
        """The index of the term from which all later ones follow."""
        [k] = self.fact.indices
        guarded = (gauge.holds(self.fact.guard, World({**world.values, k: each})) for each in range(-1, 4))
        first = next((each for each, truth in enumerate(guarded, -1) if truth), -1)
        return first - self.lag if first >= 0 else None

    def solution(self, gauge: Gauge, world: World, start: int, first: Fraction) -> Iterated | None:
        values = {x: world.values.get(x) for x in self.step.free}
        known = {x: number(v) if isinstance(v, Fraction) else v for x, v in values.items()}
        with suppress(SortError):
            step = substitute(self.step, {x: v for x, v in known.items() if isinstance(v, Term)})
            for invariant in _invariants(first) if not step.free else ():
                sequence = Iterated(start, first, step, invariant)
                if gauge.run(World(), lambda run, each=sequence: keeps_invariant(run, each)):  # type: ignore[misc]
                    return sequence
        return None


def _invariants(first: Fraction) -> Iterator[Range]:
    """Ranges that the terms might never leave, those that say most first."""
    for low in (Fraction(1), Fraction(0), Fraction(-1)):
        yield from (Range(low, high) for high in (Fraction(1), Fraction(2), max(first, Fraction(4)), None))
    yield Range(None, None)


def recurrence_of(x: Term, fact: Fact) -> Recurrence | None:
    plain = x.sort == Function(INTEGER, REAL) and not x.random and [k.sort for k in fact.indices] == [INTEGER]
    if not (plain and fact.body.op is Op.EQ and is_comparison(fact.body)):
        return None
    [k] = fact.indices
    previous = fresh("u", [fact.body])
    for new, formula in (fact.body.args, fact.body.args[::-1]):
        for lag, later, earlier in ((0, k + 1, k), (1, k, k - 1), (1, k, k + -1)):
            step = substitute(formula, {x(earlier): previous})
            if new == x(later) and x not in step.free and not step.random:
                return Recurrence(
                    fact, lag, bind(k, bind(previous, substitute(step, {k: k + 1} if lag else {})))
                )
    return None
