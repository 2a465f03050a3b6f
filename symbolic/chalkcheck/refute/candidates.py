"""From genes to a world that tries to meet the assumptions.

A gene is one number or choice. Genes that are missing are drawn, and those out of bounds are moved inside,
so a search may change any gene and still keep to the bounds and equations.
"""

from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import product

from chalkcheck.kernel.evaluation import OUTCOME, Root, Value, World
from chalkcheck.kernel.evaluation.matrices import shape
from chalkcheck.refute.draws import Draws, Interval, Style, simplest
from chalkcheck.refute.facts import Bound, Fact, applied, is_comparison
from chalkcheck.refute.gauge import Gauge, margin
from chalkcheck.refute.plan import Plan, Turn, is_scalar
from chalkcheck.refute.roots import find_root
from chalkcheck.refute.structures import SPACES, Key, Space, Structure
from chalkcheck.terms import (
    INTEGER,
    OVER_A_RANGE,
    REAL,
    TRUE,
    Array,
    Op,
    Term,
    fits,
    free_variables,
    rational,
)

Genes = Mapping[Key, Fraction | Term | int]  # an int is a choice
_TRIES = 5
_PROPERTY_WORK = 5000
_LONGEST_SEQUENCE = 6


@dataclass(frozen=True)
class Candidate:
    genes: Genes
    world: World
    violation: float  # 0 if the assumptions hold


class Builder:
    def __init__(self, plan: Plan, gauge: Gauge) -> None:
        self.plan, self.gauge, self.draws = plan, gauge, Draws(plan.terms)
        self.first_index = 0 if any(map(_reaches_zero, plan.terms)) else 1
        self.edges: dict[Term, tuple[Fraction, Fraction] | None] = {}  # of the bounds that are constants
        self.properties: dict[Hashable, bool] = {}

    def draw(self, style: Style, genes: Genes | None = None) -> Candidate:
        self.draws.style = style
        return _Draft(self, genes or {}).candidate()

    def change(self, candidate: Candidate, genes: Genes) -> Candidate:
        return self.draw(Style.LEAST, {**candidate.genes, **genes})


def _reaches_zero(term: Term) -> bool:
    """Might a sequence be needed at the index 0?"""
    if term.op in (Op.APPLY, Op.SERIES, *OVER_A_RANGE):
        index = term.args[term.op is Op.APPLY]
        if index.sort == INTEGER and (rational(index) == 0 or any(arg.op is Op.NEG for arg in index.args)):
            return True
    return any(map(_reaches_zero, term.args))


class _Draft:
    """One pass through the turns of the plan."""

    def __init__(self, builder: Builder, given: Genes) -> None:
        self.builder, self.given, self.gauge, self.draws = builder, given, builder.gauge, builder.draws
        self.genes: dict[Key, Fraction | Term | int] = {}
        self.values = dict(builder.plan.fixed)
        self.root: Root | None = None
        self.space = self._space()
        self.turn: Turn
        self.intervals: dict[object, Interval] = {}  # for the entries of the variable whose turn it is

    @property
    def world(self) -> World:
        return World(self.values, self.space.weights, self.root)

    def candidate(self) -> Candidate:
        plan = self.builder.plan
        violation = sum(map(self._violation, plan.closed_facts), 0.0)
        for self.turn in plan.turns:
            self.intervals.clear()
            violation += self._choose(tries=1 if violation else _TRIES)
        for x in plan.definitions:
            if fits(x.sort, REAL) and not violation:
                violation += self.gauge.holds(x <= x, self.world) is not True
        return Candidate(self.genes, self.world, violation)

    def _space(self) -> Space:
        plan = self.builder.plan
        if plan.weights or not plan.is_random:
            return Space((plan.weights,) if plan.weights else ())
        faces, alike = SPACES[self.choice(("space",), len(SPACES))], self.choice(("dice differ",), 2) == 0
        return Space(tuple(self._die(0 if alike else die, count) for die, count in enumerate(faces)))

    def _die(self, name: int, faces: int) -> tuple[Fraction, ...]:
        """Each face takes a share of the chance that is left."""
        chances, rest = [], Fraction(1)
        for face in range(faces - 1):
            key = ("chance", name, faces, face)
            if key not in self.given and key not in self.genes and self.draws.choice(2) == 0:
                self.genes[key] = Fraction(1, faces - face)
            share = self._number(key, Interval(Fraction(0), Fraction(1), excluded={Fraction(0), Fraction(1)}))
            chances.append(rest * share)
            rest -= chances[-1]
        return (*chances, rest)

    def _choose(self, tries: int) -> float:
        """Give the variable of this turn a value. Returns by how much its facts fail."""
        x, before, root = self.turn.variable, dict(self.genes), self.root
        for _ in range(tries):
            self.genes, self.root = dict(before), root
            if is_scalar(x):
                self._choose_number()
            elif not self._iterate():
                self._rebuild()
                self._repair()
            violation = sum(map(self._violation, self.turn.facts), 0.0)
            if not violation or self.gauge.left < 0 or self.genes.keys() - before.keys() <= self.given.keys():
                break
            if self.draws.style is Style.LEAST:
                self.draws.style = Style.SIMPLE
        return violation

    def _violation(self, fact: Fact) -> float:
        if self.root and fact.written == self.root.equation:
            return 0
        if fact.indices:
            return 0 if self._holds_throughout(fact) else 1
        if self.gauge.holds(fact.term, self.world):
            return 0
        self.gauge.left -= 20
        shortfall = self.gauge.run(self.world, lambda run: float(-margin(run, fact.term)))
        return 2 if shortfall is None else 1e-3 + max(shortfall, 0)

    def _holds_throughout(self, fact: Fact) -> bool:
        """A quantifier is costly to check, and the same few functions and filtrations keep coming up."""
        values = tuple(self.values.get(x) for x in free_variables(fact.term))
        formulas = [each for each in values if type(each) is Term]
        over_reals = any(index.sort != INTEGER for index in fact.indices)
        most = (
            _PROPERTY_WORK if over_reals and len(formulas) == len(values) and not fact.body.random else None
        )
        weights, known = self.space.weights, self.builder.properties
        key = (fact, values, weights if fact.weighs or formulas else len(weights))
        self.gauge.left -= 10 + 3 * len(weights) * len(values)
        if (truth := known.get(key)) is None:
            truth = bool(self.gauge.holds(fact.term, self.world, most))
            settled = truth or self.gauge.left > 0
            if settled and not self.root and not any(each.free - {OUTCOME} for each in formulas):
                known[key] = truth
        return truth

    def _choose_number(self) -> None:
        x, interval = self.turn.variable, self._interval(self.turn.variable.sort == INTEGER, (), None)
        if self.turn.dimension:
            interval.narrow(Fraction(1), upper=False, strict=False)
            interval.high = interval.high or max(Fraction(self.turn.dimension), interval.low or Fraction(1))
        self.values[x] = start = self._number((x,), interval)
        for fact in self.turn.facts:
            if fact.is_plain and fact.body.op is Op.EQ and is_comparison(fact.body) and x.sort == REAL:
                if self.root or fact.body.random or self.gauge.holds(fact.body, self.world):
                    continue
                found = find_root(self.gauge, self.world, x, fact, interval, start)
                self.root = found if isinstance(found, Root) else None
                self.values[x] = found.low if isinstance(found, Root) else start if found is None else found

    def _iterate(self) -> bool:
        """Follow the variable's recurrence, if it has one."""
        x, recurrence = self.turn.variable, self.turn.recurrence
        if recurrence is None or (start := recurrence.start(self.gauge, self.world)) is None:
            return False
        first = self.entry((x, "first"), False, (start,), None)
        self.values[x] = recurrence.solution(self.gauge, self.world, start, first)
        return self.values[x] is not None

    def _rebuild(self) -> None:
        self.values[self.turn.variable] = Structure(self, self.turn.variable).value()

    def _instances(self, fact: Fact) -> Iterator[tuple[dict[Term, Fraction], int | None]]:
        window = range(self.builder.first_index, self.window().stop)
        for indices in product(window, repeat=len(fact.indices)):
            at = dict(zip(fact.indices, map(Fraction, indices), strict=True))
            if fact.guard == TRUE or self.gauge.holds(fact.guard, self._with(at)):
                yield from (
                    (at, each) for each in (range(len(self.space.weights)) if fact.body.random else [None])
                )

    def _with(self, more: Mapping[Term, Value]) -> World:
        return World({**self.values, **more}, self.space.weights, self.root) if more else self.world

    def _repair(self) -> None:
        """Meet each equation, such as 𝔼X = 0, by solving it for one gene as if it were linear in it."""
        x = self.turn.variable
        free = [key for key, gene in self.genes.items() if key[0] is x and type(gene) is Fraction]
        for fact in self.turn.facts:
            if fact.body.op is not Op.EQ or not is_comparison(fact.body):
                continue
            if len(fact.indices) > 2 or any(index.sort != INTEGER for index in fact.indices):
                continue
            for at, outcome in self._instances(fact):
                gap = partial(self._gap, fact.body.args[0] - fact.body.args[1], at, outcome)
                if (missing := gap()) and self.gauge.left > 0:
                    solved = next((key for key in reversed(free) if self._solve(key, missing, gap)), None)
                    if solved is None:
                        return
                    free.remove(solved)

    def _gap(self, term: Term, at: Mapping[Term, Value], outcome: int | None) -> Fraction | None:
        ends = self.gauge.enclosure(term, self._with(at), outcome)
        return ends[0] if ends and ends[0] == ends[1] else None

    def _solve(self, key: Key, missing: Fraction, gap: "partial[Fraction | None]") -> bool:
        old = self.genes[key]
        assert isinstance(old, Fraction)

        def move(to: Fraction) -> Fraction:
            self.genes[key] = to
            self._rebuild()
            reached = self.genes[key]
            assert isinstance(reached, Fraction)
            return reached - old

        step = move(old + 1) or move(old - 1)
        if step and (then := gap()) is not None and then != missing:
            move(old + step * missing / (missing - then))
            if gap() == 0:
                return True
        move(old)
        return False

    def _interval(self, whole: bool, indices: tuple[int, ...], outcome: int | None) -> Interval:
        interval = Interval(whole=whole)
        for bound in self.turn.bounds:
            if (at := self._binding(bound, indices)) is None:
                continue
            slope, edge = (self._enclosure(part, at, outcome) for part in (bound.slope, bound.edge))
            if slope is None or edge is None or slope[0] <= 0 <= slope[1]:
                continue
            low, high = edge
            if low != high and bound.relation is not Op.LT and not whole and is_scalar(self.turn.variable):
                interval.edges.append(bound.edge)
            for upper in (True, False) if bound.relation is Op.EQ else (slope[0] > 0,):
                slack = 0 if low == high else (abs(low) + abs(high)) / 10**9
                inside = simplest(low - slack, low) if upper else simplest(high, high + slack)
                interval.narrow(inside, upper=upper, strict=bound.relation is Op.LT)
        return interval

    def _binding(self, bound: Bound, indices: tuple[int, ...]) -> dict[Term, Fraction] | None:
        """The values of the fact's indices at which it bounds this entry. None if it does not."""
        at = {}
        for argument, index in zip(applied(bound.atom)[1], indices, strict=False):
            if argument in bound.fact.indices:
                at[argument] = Fraction(index)
            elif (
                argument.op is not Op.VARIABLE
                and self._enclosure(argument, {}, None) != (Fraction(index),) * 2
            ):
                return None
        guard = bound.fact.guard
        return None if guard != TRUE and not at and self.gauge.holds(guard, self.world) is False else at

    def _enclosure(
        self, term: Term, at: Mapping[Term, Value], outcome: int | None
    ) -> tuple[Fraction, Fraction] | None:
        if term.free:
            return self.gauge.enclosure(term, self._with(at), outcome)
        if term not in self.builder.edges:
            self.builder.edges[term] = self.gauge.enclosure(term, self.world)
        return self.builder.edges[term]

    def _number(self, key: Key, interval: Interval, face: int | None = None) -> Value:
        self.gauge.left -= 5 if key in self.genes else 12
        gene = self.genes.get(key, self.given.get(key))
        if (
            interval.edges
            and interval.low is not None
            and interval.high is not None
            and interval.high < interval.low
        ):
            gene = interval.edges[0]
        elif gene is None:
            gene = self.draws.number(interval, face)
        self.genes[key] = gene = gene if isinstance(gene, Term) else interval.clamp(Fraction(gene))
        return gene

    # What a Structure asks for.

    def choice(self, key: Key, count: int) -> int:
        gene = self.genes.get(key, self.given.get(key))
        self.genes[key] = gene = gene % count if type(gene) is int else self.draws.choice(count)
        return gene

    def entry(self, key: Key, whole: bool, indices: tuple[int, ...], outcome: int | None) -> Value:
        # Bounds that are not random are the same at every outcome, and those with no index at every index.
        where = (indices if self.turn.indexed else (), outcome if self.turn.random else None)
        if where not in self.intervals:
            self.intervals[where] = self._interval(whole, indices, outcome)
        face = None if outcome is None or not isinstance(key[-1], tuple) else sum(key[-1]) % 2
        return self._number(key, self.intervals[where], face)

    def coefficient(self, key: Key, nonnegative: bool = False) -> Fraction:
        gene: Fraction = self._number(key, Interval(Fraction(0) if nonnegative else None))
        return gene

    def shape(self, sort: Array) -> tuple[int, int]:
        return self.gauge.run(self.world, lambda run: shape(run, sort)) or (1, 1)

    def window(self) -> range:
        """The indices at which a sequence has entries of its own: one more than the integers in play."""
        sizes = [int(n) for x, n in self.values.items() if x.sort == INTEGER and type(n) is Fraction]
        return range(self.builder.first_index, min(max([2, *sizes]) + 1, _LONGEST_SEQUENCE) + 1)
