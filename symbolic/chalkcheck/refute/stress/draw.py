"""Points that are built to meet the assumptions.

A value is drawn when it is first needed, within the bounds that the values before it set, so a sequence is
infinite. The probability space is a product of coins: independent variables read one coin each, and at time
t a filtration has seen the first t.
"""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import product
from math import prod
from typing import Any, TypeAlias

from mpmath import mp

from chalkcheck.kernel.sequent import Sequent
from chalkcheck.refute.stress import arithmetic as real
from chalkcheck.refute.stress.arithmetic import Number, Undefined, Unsure
from chalkcheck.refute.stress.choices import Choices, Interval, Style
from chalkcheck.refute.stress.constraints import Constraint, Kind, constraints, independent_groups, is_index
from chalkcheck.refute.stress.evaluator import Evaluator, Truth, Unsupported
from chalkcheck.refute.stress.point import INDICES, Partition, Point, Random
from chalkcheck.terms import (
    INTEGER,
    LAW,
    OVER_A_RANGE,
    PROPOSITION,
    REAL,
    SIGMA_ALGEBRA,
    Function,
    Op,
    Sort,
    Term,
    conjuncts,
    fits,
    free_variables,
    number,
    substitute,
)
from chalkcheck.terms.opaque import template_of
from chalkcheck.terms.printing import latex

Entry: TypeAlias = tuple[Term, tuple[Fraction, ...]]  # a variable, and its indices if it is a sequence

_ROUNDS = 3  # the coins that a random sequence reads
_MOST_COINS = 5
_MOST_ATOMS = 6
_LONGEST_REGRESS = 12  # of entries that are each bounded by the one before
DEGREE = 3  # of the polynomial that stands for a function; its coefficients are entries, by one more index


class _Circular(Exception):
    """A bound speaks of a value that is itself waiting for this one, or lies too far back."""


def _result(sort: Sort) -> Sort:
    return _result(sort.result) if isinstance(sort, Function) else sort


def _has_range(term: Term) -> bool:
    return term.op in OVER_A_RANGE or term.op in (Op.BINOMIAL, Op.SERIES) or any(map(_has_range, term.args))


@dataclass(frozen=True)
class Plan:
    """What all the points for one sequent have in common."""

    variables: list[Term]
    constraints: dict[Term, list[Constraint]]
    random: bool
    coins: int  # 0 for a space with no structure
    coin_of: dict[Term, int]  # a sequence that is listed reads the coin of its index
    reach: int  # how far an integer goes from its bound

    @staticmethod
    def of(sequent: Sequent) -> "Plan":
        variables = free_variables(sequent.claim, *sequent.assumptions)
        random = [x for x in variables if x.random or _result(x.sort) in (SIGMA_ALGEBRA, LAW)]
        coins = _ROUNDS if any(isinstance(x.sort, Function) for x in random) else 0
        coin_of: dict[Term, int] = {}
        for group in independent_groups(sequent.assumptions):
            new = group - coin_of.keys()
            coin_of |= dict.fromkeys(new, coins)
            coins += any(not isinstance(x.sort, Function) for x in new)
        sequences = any(isinstance(x.sort, Function) and x.sort.argument == INTEGER for x in variables)
        ranges = any(map(_has_range, (sequent.claim, *sequent.assumptions)))
        reach = _ROUNDS if sequences and random else 6 if sequences else 200 if ranges else 10**15
        table = constraints(sequent.assumptions)
        return Plan(variables, table, bool(random), min(coins, _MOST_COINS), coin_of, reach)


@dataclass(frozen=True)
class Given:
    """What is not to be drawn: values in the forms that a Point allows, and perhaps the probability space."""

    values: Mapping[Term, Any] = field(default_factory=dict)
    coins: tuple[tuple[Fraction, ...], ...] = ()  # the law of each
    entries: Mapping[Entry, Any] = field(default_factory=dict)  # of an earlier draw


class Draw:
    """One point."""

    def __init__(self, plan: Plan, choices: Choices, given: Given) -> None:
        self._plan, self._choices = plan, choices
        self._waiting: list[Entry] = []
        self._read: set[Entry] = set()
        self.entries = dict(given.entries)
        self.entries.update(((symbol, ()), value) for symbol, value in given.values.items())
        self.coins = given.coins or tuple(map(choices.weights, self._sizes()))
        self._tosses = list(product(*(range(len(coin)) for coin in self.coins)))
        weights = tuple(prod(masses, start=Fraction(1)) for masses in product(*self.coins))
        self.point = Point(self._variable, weights)
        self._evaluator = Evaluator(self.point)
        for symbol in sorted(plan.variables, key=lambda x: x.random):
            self._variable(symbol)

    def _sizes(self) -> list[int]:
        """How many faces each coin has."""
        if coins := self._plan.coins:
            return [2 + (coins <= 2 and self._choices.integer(0, 1)) for _ in range(coins)]
        return [(self._choices.integer(0, _MOST_ATOMS) or 2) if self._plan.random else 1]

    def entries_in(self, term: Term) -> list[Entry]:
        """The plain variables, and those entries of the infinite sequences that a proposition reads."""
        self._read = {entry for entry in self.entries if not entry[1]}
        with mp.workdps(100), suppress(Undefined, Unsure):
            Evaluator(self.point).surely(term)
        return [entry for entry in self.entries if entry in self._read]

    def _variable(self, symbol: Term) -> Any:
        if (symbol, ()) in self.entries:
            return self.entries[symbol, ()]
        if template_of(symbol) is not None:  # An arbitrary meaning could break what is true.
            raise Unsupported(f"it has no value for the notation ${latex(symbol)}$")
        return self._applied(symbol, symbol.sort, (), ())

    def _applied(
        self, symbol: Term, sort: Sort, indices: tuple[Fraction, ...], reals: tuple[Number, ...]
    ) -> Any:
        if isinstance(sort, Function):
            if sort.argument == REAL:
                return lambda x: self._applied(symbol, sort.result, indices, (*reals, x))
            if sort.argument == INTEGER:
                return lambda n: self._applied(symbol, sort.result, (*indices, real.floor(n)), reals)
        elif not reals:
            return self._entry(symbol, indices)
        elif sort == REAL:
            return self._polynomial(symbol, indices, reals)
        raise Unsupported(f"it cannot draw a value for {symbol.name}")

    def _polynomial(self, symbol: Term, indices: tuple[Fraction, ...], reals: tuple[Number, ...]) -> Any:
        x = real.total(real.multiply(Fraction(i), each) for i, each in enumerate(reals, 1))
        coefficients = [self._entry(symbol, (*indices, Fraction(k)), free=True) for k in range(DEGREE + 1)]

        def at(column: Any) -> Number:
            return real.total(real.multiply(c, real.power(x, Fraction(k))) for k, c in enumerate(column))

        if symbol.random:
            return Random(tuple(map(at, zip(*(c.values for c in coefficients), strict=True))))
        return at(coefficients)

    def _entry(self, symbol: Term, indices: tuple[Fraction, ...], *, free: bool = False) -> Any:
        entry = symbol, indices
        self._read.add(entry)
        if entry not in self.entries:
            too_far = len(self._waiting) > _LONGEST_REGRESS or min(indices, default=0) < INDICES[0] - 1
            if entry in self._waiting or (self._waiting and too_far):
                raise _Circular
            self._waiting.append(entry)
            try:
                with mp.workdps(100):
                    self.entries[entry] = self._drawn(symbol, indices, [] if free else self._about(entry))
            finally:
                self._waiting.pop()
        return self.entries[entry]

    def _about(self, entry: Entry) -> list[Constraint]:
        """The constraints on an entry that can be evaluated by now, with their indices filled in."""
        return [
            each for general in self._plan.constraints.get(entry[0], ()) for each in self._at(general, entry)
        ]

    def _at(self, general: Constraint, entry: Entry) -> Iterator[Constraint]:
        indices = general.indices_at(entry[1])
        if indices is None or (general.kind in (Kind.AT_LEAST, Kind.AT_MOST) and self._too_soon(general)):
            return

        def filled(term: Term) -> Term:
            return substitute(term, {index: number(value) for index, value in indices.items()})

        other = filled(general.other)
        algebra = None if general.algebra is None else filled(general.algebra)
        guards = [part for part in conjuncts(filled(general.guard)) if not any(map(is_index, part.free))]
        if any(map(is_index, other.free)):
            return
        try:
            if any(self._evaluator.surely(guard) < Truth.LIKELY for guard in guards):
                return
            for term in (
                [] if general.kind is Kind.WHOLE else [other] if algebra is None else [other, algebra]
            ):
                self._everywhere(term)
        except (_Circular, Undefined):
            return
        yield Constraint(general.subject, general.kind, other, general.guard, general.strict, algebra)

    def _too_soon(self, bound: Constraint) -> bool:
        """Will the other side follow this one? Constants come before random variables, and a before b."""
        if bound.algebra is not None:
            return False
        if bound.other.random != bound.subject.random:
            return bound.other.random
        return (
            bound.other.op is Op.VARIABLE
            and not is_index(bound.other)
            and (bound.other, ()) not in self.entries
        )

    def _everywhere(self, term: Term) -> list[Any]:
        return [self._evaluator.value(term, outcome) for outcome in self._evaluator.outcomes]

    def _drawn(self, symbol: Term, indices: tuple[Fraction, ...], known: list[Constraint]) -> Any:
        sort = _result(symbol.sort)
        if sort == LAW:
            return self._choices.weights(len(self._tosses))
        if sort == SIGMA_ALGEBRA:
            return self._algebra(symbol, indices, known)
        if sort != PROPOSITION and not fits(sort, REAL):
            raise Unsupported(f"it cannot draw a {sort}")
        means = [each for each in known if each.algebra is not None]
        known = [each for each in known if each.algebra is None]
        for each in known:
            if each.kind is Kind.EQUALS and (symbol.random or not each.other.random):
                if sort == INTEGER and not all(map(real.is_whole, self._everywhere(each.other))):
                    break
                return each.other
        if not symbol.random:
            return self._scalar(sort, known, [0], None)
        # Bounds are tightest for the laws that live on the two ends of their range.
        extreme = self._choices.integer(0, 2) == 0
        values: dict[int, Any] = {}
        for i, block in enumerate(self._resolution(symbol, indices, known).blocks):
            values |= dict.fromkeys(
                block, self._scalar(sort, known, block, Style(i % 2) if extreme else None)
            )
        for each in means if sort == REAL else ():
            self._centre(values, each, known)
        return Random(tuple(values[outcome] for outcome in self._evaluator.outcomes))

    def _scalar(self, sort: Sort, known: list[Constraint], block: list[int], style: Style | None) -> Any:
        if sort == PROPOSITION:
            return bool(self._choices.integer(0, 1))
        interval = self._interval(known, block)
        if sort == INTEGER or any(each.kind is Kind.WHOLE for each in known):
            return self._choices.whole(interval, self._plan.reach)
        return self._choices.real(interval, style)

    def _interval(self, known: list[Constraint], block: list[int]) -> Interval:
        ends: dict[Kind, list[Fraction]] = {Kind.AT_LEAST: [], Kind.AT_MOST: []}
        excluded = set()
        for each in known:
            for outcome in block if each.kind in ends else ():
                end = _rational(self._evaluator.value(each.other, outcome), up=each.kind is Kind.AT_LEAST)
                ends[each.kind].append(end)
                if each.strict:
                    excluded.add(end)
        low, high = max(ends[Kind.AT_LEAST], default=None), min(ends[Kind.AT_MOST], default=None)
        return Interval(low, high, frozenset(excluded))

    def _centre(self, values: dict[int, Any], mean: Constraint, known: list[Constraint]) -> None:
        """Give the values their mean: by shrinking them towards a bound, or if there is none by a shift."""
        assert mean.algebra is not None
        weights = self.point.weights
        for block in self._evaluator.value(mean.algebra).blocks:
            wanted = _rational(self._evaluator.value(mean.other, block[0]), up=mean.kind is Kind.AT_LEAST)
            actual = sum(weights[i] * values[i] for i in block) / sum(weights[i] for i in block)
            if mean.kind is (Kind.AT_LEAST if actual > wanted else Kind.AT_MOST):
                continue
            interval = self._interval(known, block)
            end = interval.low if actual > wanted else interval.high
            for i in block:
                if end is None or end == actual:
                    values[i] += wanted - actual
                else:
                    values[i] = end + (values[i] - end) * (wanted - end) / (actual - end)

    def _resolution(self, symbol: Term, indices: tuple[Fraction, ...], known: list[Constraint]) -> Partition:
        """The σ-algebra of what a value may depend on."""
        if symbol in self._plan.coin_of:
            coin = int(indices[-1]) - 1 if indices else self._plan.coin_of[symbol]
            last = min(_ROUNDS if indices else _MOST_COINS, len(self._tosses[0]))
            return Partition.by(toss[coin] if 0 <= coin < last else 0 for toss in self._tosses)
        algebras = [self._evaluator.value(each.other) for each in known if each.kind is Kind.WITHIN]
        return min(algebras, key=lambda x: len(x.blocks), default=Partition.by(self._evaluator.outcomes))

    def _algebra(self, symbol: Term, indices: tuple[Fraction, ...], known: list[Constraint]) -> Partition:
        if indices:
            return Partition.by(toss[: min(max(int(indices[-1]), 0), _ROUNDS)] for toss in self._tosses)
        finest = self._resolution(symbol, indices, known)
        colours = {block[0]: self._choices.integer(0, 2) for block in finest.blocks}
        coarser = (self._evaluator.value(each.other) for each in known if each.kind is Kind.CONTAINS)
        return Partition.by(colours[label] for label in finest.labels).join(*coarser)


def _rational(x: Number, *, up: bool) -> Fraction:
    """x itself, or a short decimal just to one side of it."""
    if isinstance(x, Fraction):
        return x
    if x.value and abs(mp.mag(x.value)) > 3000:
        raise Unsure("a bound is too large or too small")
    near = Fraction(mp.nstr(x.value, 15))
    return near + abs(near) / (10**13 if up else -(10**13))
