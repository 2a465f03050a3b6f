"""The search for a counterexample, and for a witness that assumptions can hold together.

Nothing here is trusted: what it finds goes to the kernel's `certify` or `admits`.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache, partial
from itertools import islice, permutations, zip_longest

from flint import arb

from chalkcheck.kernel.evaluation import OUTCOME, Counterexample, World, admits, certify, certify_meaningless
from chalkcheck.kernel.evaluation.certificate import instance
from chalkcheck.kernel.evaluation.evaluator import WORK, Evaluator
from chalkcheck.kernel.evaluation.logic import almost_surely
from chalkcheck.kernel.sequent import Sequent
from chalkcheck.refute.candidates import Builder, Candidate, Genes
from chalkcheck.refute.descent import Descent
from chalkcheck.refute.draws import Style, closed_forms, height
from chalkcheck.refute.facts import is_comparison
from chalkcheck.refute.gauge import PRECISION, Gauge, margin, sides_agree
from chalkcheck.refute.hints import Hint, given_weights
from chalkcheck.refute.plan import Plan, is_scalar
from chalkcheck.refute.points import admissible, from_solver
from chalkcheck.refute.simplify import awkwardness, cost, merged, simplify
from chalkcheck.refute.solver import is_algebraic
from chalkcheck.terms import (
    INTEGER,
    REAL,
    Function,
    Op,
    Term,
    bind,
    build,
    equal,
    in_order,
    number,
    subterms,
    variable,
)

_FULL_WORK = 300_000  # at effort 1. A unit is one operator evaluated, and takes about 4 µs.
_STEEPNESS = 2.3  # so that a tenth of the effort is a two-hundredth of the work
_EXAMPLE_WORK = 30_000_000  # for an author's own example, which may have thousands of outcomes
_WITNESS_WORK = 60_000
_HINTED_WORK = 2_000_000
_HINTED_SHARE = 0.25  # of a search, for the values that an author's example leaves open
_SIMPLIFYING_WORK = 40_000
_MEANINGLESS_WORK = 10_000  # at least, to show that a side has no value
_STYLES = (
    Style.GENERIC,
    Style.SIMPLE,
    Style.EDGES,
    Style.UNIT,
    Style.WILD,
    Style.POSITIVE,
    Style.SIMPLE,
    Style.EDGES,
)
_RANDOM_STYLES = tuple(each for style in _STYLES for each in (Style.COINS, style))
_WITNESS_STYLES = (
    Style.LEAST,
    Style.SIMPLE,
    Style.UNIT,
    Style.SIMPLE,
    Style.POSITIVE,
    Style.EDGES,
    Style.WILD,
)
_EXPONENTS = (2, 30, 3, 6, 1, 4, 12, 100, 1000, 10_000)  # far ones early, as a long sum costs much each time
_PAIRS_OF_SIZES = [
    (Fraction(10) ** first, Fraction(10) ** second)
    for first, second in ((1, 2), (1, 3), (1, -1), (1, -3), (3, -1), (-1, -3), (2, 2), (-2, -2), (2, 4))
]
_MOST_DESCENTS = 16
_ROUGH_PRECISION = 32
_BY_QUADRATURE = (Op.INTEGRAL, Op.SERIES, Op.SUPREMUM, Op.INFIMUM)


@dataclass(frozen=True)
class Search:
    counterexample: Counterexample | None
    tested: int  # how many admissible points certainly met the claim, or met an equation to full precision
    suspicions: tuple[dict[Term, Term], ...] = ()  # admissible numbers at which the claim was not evaluated


def find_counterexample(
    sequent: Sequent, *, effort: float = 1.0, hint: Hint = (), simple: bool = True
) -> Search:
    """With `simple` off, the first counterexample is returned as it was found."""
    work = _FULL_WORK * effort**_STEEPNESS
    hunts = [_Hunt(sequent, work * _HINTED_SHARE, hint)] if hint else []
    if hint and (found := hunts[0].as_given() or hunts[0].first(thorough=effort > 0.2)):
        return Search(found, len(hunts[0].met))
    hunt = _Hunt(sequent, work * (1 - _HINTED_SHARE * bool(hint)), ())
    found = hunt.first(thorough=effort > 0.2)
    if found and simple:
        hunt.gauge.left = _SIMPLIFYING_WORK
        world = simplify(hunt.builder, hunt.culprit, hunt.fails).world
        found = hunt.certified(merged(world)) or hunt.certified(world) or found
    if not found and not hunt.met and hunt.unsure:
        found = certify_meaningless(sequent, hunt.unsure[0].world, max(hunt.gauge.most, _MEANINGLESS_WORK))
    return Search(found, sum(len(each.met) for each in (*hunts, hunt)), hunt.suspicions())


def find_witness(assumptions: Sequence[Term], *, hint: Hint = ()) -> bool:
    """Has the kernel seen a world in which all the assumptions hold? False means only that none was found."""
    hints = dict.fromkeys([tuple(hint), (), _unit_masses(assumptions)])
    return any(all(_has_witness(group, each) for group in _unrelated(assumptions, each)) for each in hints)


def _unit_masses(assumptions: Sequence[Term]) -> tuple[tuple[Term, Term], ...]:
    """Each sequence in a series as 1, 0, 0, …: a draw seldom has a finite sum, and hardly ever the sum 1."""
    k = variable("k", INTEGER)
    series = (part for part in subterms(*assumptions) if part.op is Op.SERIES and not part.args[0].free)
    masses = {
        x: bind(k, build(Op.IF, k <= each.args[0], 1, 0))
        for each in series
        for x in in_order(each.free)
        if x.sort == Function(INTEGER, REAL)
    }
    return tuple(masses.items())


@lru_cache(maxsize=2048)
def _has_witness(assumptions: tuple[Term, ...], hint: Hint) -> bool:
    builder = _builder(Plan(assumptions, (), hint), _WITNESS_WORK)
    most = max(builder.gauge.most, _HINTED_WORK if hint else WORK)
    if not builder.plan.turns:
        return admits(assumptions, builder.plan.given, most)
    if builder.plan.weights:
        builder.gauge.left += builder.gauge.most
    candidates = islice(admissible(builder, assumptions, _WITNESS_STYLES), 4)
    return any(admits(assumptions, each.world, most) for each in candidates)


def _unrelated(assumptions: Sequence[Term], hint: Hint) -> list[tuple[Term, ...]]:
    """Groups that can be satisfied apart, as they share only values that the hint fixes.

    The steps of a script have most of their groups in common. All that is random and not fixed stays
    together, as it shares one space.
    """
    fixed = _fixed_by(hint)
    if any(value.free - fixed for _, value in hint):
        return [tuple(assumptions)]
    groups: list[tuple[set[Term | None], list[Term]]] = []
    for each in assumptions:
        names: set[Term | None] = {x if is_scalar(x) else None for x in each.free - fixed}
        related = [group for group in groups if group[0] & names]
        groups = [group for group in groups if not group[0] & names]
        members = [member for group in related for member in group[1]]
        groups.append((names.union(*(group[0] for group in related)), [*members, each]))
    return [tuple(members) for _, members in groups]


def _fixed_by(hint: Hint) -> set[Term]:
    """The variables that have the same value in every world that follows the hint."""
    has_space = given_weights(tuple(hint)) is not None
    fixed = {OUTCOME} if has_space else set()
    for x, value in hint:
        if value.free <= fixed and x != OUTCOME and (has_space or is_scalar(x)):
            fixed.add(x)
    return fixed


def _builder(plan: Plan, work: float) -> Builder:
    gauge = Gauge(work)
    gauge.most = min(WORK, max(int(work), 1000))
    if plan.weights:
        gauge.most = min(_EXAMPLE_WORK, WORK * len(plan.weights))
    return Builder(plan, gauge)


class _Hunt:
    def __init__(self, sequent: Sequent, work: float, hint: Hint) -> None:
        self.sequent, self.hint = sequent, hint
        self.assumptions, self.claim = list(sequent.assumptions), instance(sequent)
        while self.claim.op is Op.IMPLIES:
            self.assumptions.append(self.claim.args[0])
            self.claim = self.claim.args[1]
        self.builder = _builder(Plan(self.assumptions, [self.claim], hint), work)
        self.gauge = self.builder.gauge
        self.met: dict[tuple[object, ...], tuple[arb, Candidate]] = {}  # with the margin at each
        self.unsure: list[Candidate] = []
        self.found: Counterexample | None = None
        self.culprit: Candidate

        self.rough = _has(self.claim, _BY_QUADRATURE)  # then precision is dear, and few digits are known
        self.precision = _ROUGH_PRECISION if self.rough else PRECISION
        self.closer_looks = 2 if self.rough else 4  # at high precision, where the sides seem equal

    def as_given(self) -> Counterexample | None:
        """An author's example may be large. It gets the work that it needs, and more for a few variants."""
        if not self.builder.plan.turns:
            return certify(self.sequent, self.builder.plan.given, max(self.gauge.most, _HINTED_WORK))
        work, ample = self.gauge.left, 2 * self.gauge.most
        self.gauge.left = ample
        self.look(self.builder.draw(Style.LEAST))
        self.gauge.left = max(work, 3 * (ample - self.gauge.left))
        return self.found

    def first(self, *, thorough: bool) -> Counterexample | None:
        work = self.gauge.left * (1.4 if thorough and (self.rough or self.builder.plan.is_random) else 1)
        stages = [(self._sample, 0.25 if thorough else 1)]
        if thorough and self.builder.plan.turns:
            stages += [
                (self._scan, 0.2),
                (self._scan_pairs, 0.08),
                (self._descend, 0.42),
                (self._touch, 0.1),
                (self._solve, 0.05),
            ]
            if self.builder.plan.is_random and not self.builder.plan.has_functions:
                stages.append((self._sample, 0))  # with what is left, as no descent changes an event
        self.gauge.left = 0
        for stage, share in stages:
            self.gauge.left = max(self.gauge.left, 0) + int(work * (share if self.builder.plan.turns else 1))
            for candidate in stage():
                self.look(candidate)
                if self.found:
                    return self.found
                if self.gauge.left <= 0:
                    break
        return self.found

    def certified(self, world: World) -> Counterexample | None:
        return certify(self.sequent, world, max(self.gauge.most, WORK))

    def fails(self, candidate: Candidate) -> bool:
        if candidate.violation:
            return False
        self.gauge.left -= 20
        question = partial(almost_surely, proposition=self.claim)
        truth = self.gauge.run(candidate.world, question, self.precision)
        if truth is None and not self.rough:
            truth = self.gauge.run(candidate.world, question, 1024, symbolic=True)
        return truth is False

    def look(self, candidate: Candidate, *, relative: bool = True) -> arb | None:
        """Try the claim at a candidate. Returns its margin there."""

        def question(run: Evaluator) -> tuple[bool | None, arb, bool]:
            truth = almost_surely(run, self.claim)
            close = truth is None and sides_agree(run, self.claim, 3 if self.rough else 20)
            return truth, margin(run, self.claim, relative=relative), close

        if candidate.violation or self.found:
            return None
        truth, room, close = self.gauge.run(candidate.world, question, self.precision) or (None, None, False)
        if truth is None and room is not None and not self.rough and self.claim.op is not Op.EQ:
            truth = self.gauge.holds(self.claim, candidate.world)
        if truth is None and (room is not None or self.rough) and self.closer_looks and self.gauge.left > 0:
            self.closer_looks -= 1
            precision = self.precision * (4 if self.rough else 8 if self.builder.plan.turns else 32)
            truth, room, close = self.gauge.run(candidate.world, question, precision) or (None, room, close)
        if truth is False:
            self.found, self.culprit = self.certified(candidate.world), candidate
            self.gauge.left -= 0 if self.found else 2000
        elif truth or (close and self.claim.op is Op.EQ):
            self.met.setdefault(tuple(candidate.genes.items()), (room, candidate))
        else:
            self.unsure.append(candidate)
        return room

    def suspicions(self) -> tuple[dict[Term, Term], ...]:
        """The simplest first."""
        points: list[dict[Term, Term]] = []
        for candidate in sorted(self.unsure[:20], key=cost):
            values = candidate.world.values
            if not candidate.world.root and all(
                type(x) is Fraction and height(x) < 100 for x in values.values()
            ):
                point = {x: number(value) for x, value in values.items()}
                points += [point] * (point not in points)
        return tuple(points[:3])

    def _sample(self) -> Iterator[Candidate]:
        self.gauge.left, left = max(self.gauge.left, 1000), self.gauge.left
        yield self.builder.draw(Style.LEAST)
        if self.builder.plan.turns and left > 0:
            styles = _RANDOM_STYLES if self.builder.plan.is_random else _STYLES
            yield from islice(admissible(self.builder, self.assumptions, styles), 600)

    def _starts(self) -> list[Candidate]:
        """The points that came nearest to failing, in turn with others, but none where the claim is tight.

        A small margin may only be due to an extreme scale, so the points of moderate size compete apart.
        """
        loose = {float(room): candidate for room, candidate in reversed(self.met.values()) if room != 0}
        nearest = [loose[room] for room in sorted(loose)]
        moderate = [each for each in nearest if all(awkwardness(gene) < 3 for gene in each.genes.values())]
        rounds = zip_longest(moderate, nearest, reversed(loose.values()))
        return list({id(each): each for group in rounds for each in group if each}.values())

    def _scan(self) -> Iterator[Candidate]:
        """Move one number at a time to the claim's own constants, and to very large and very small sizes."""
        starts = self._starts()[:4] or [each for _, each in self.met.values()][:2] or self.unsure[:1]
        constants = [c + nudge for c in self.builder.draws.constants for nudge in (0, 1, -1)]
        sizes = [Fraction(10) ** (way * exponent) for exponent in _EXPONENTS for way in (1, -1)]
        for start in starts or [self.builder.draw(Style.POSITIVE)]:
            for value in (sign * each for each in constants + sizes for sign in (1, -1)):
                yield from self._moved(start, ({x: value} for x in self._numbers()))

    def _scan_pairs(self) -> Iterator[Candidate]:
        """Some claims fail only where two numbers are large or small, and far apart."""
        for start in self._starts()[:1]:
            for sizes in _PAIRS_OF_SIZES:
                pairs = permutations(self._numbers(), 2)
                yield from self._moved(start, (dict(zip(pair, sizes, strict=True)) for pair in pairs))

    def _numbers(self) -> list[Term]:
        return [turn.variable for turn in self.builder.plan.turns if is_scalar(turn.variable)]

    def _moved(self, start: Candidate, moves: Iterable[dict[Term, Fraction]]) -> Iterator[Candidate]:
        """The results of those moves that the bounds allow."""
        for move in moves:
            if self.gauge.left <= 0:
                return
            if not any(
                x.sort == INTEGER and (y.denominator > 1 or abs(y) > 10**100) for x, y in move.items()
            ):
                genes: Genes = {(x,): y for x, y in move.items()}
                moved = self.builder.change(start, genes)
                if genes.items() <= moved.genes.items():
                    yield moved

    def _score(self, candidate: Candidate, *, relative: bool) -> arb | None:
        """A point of equality, such as a = b, would be a minimum from which nothing is learnt."""
        room = self.look(candidate, relative=relative)
        return None if room is None or room == 0 else room

    def _descend(self) -> Iterator[Candidate]:
        """Minimise the margin, and then try the exact numbers that the minimum may stand for."""
        allowance = self.gauge.left // 6
        for turn, start in enumerate(self._starts()[:_MOST_DESCENTS]):
            descent = Descent(self.builder, partial(self._score, relative=turn % 4 < 3), start)
            best = descent.run(allowance, lambda: self.found is not None)
            yield best
            rounded: Genes = {
                key: next(closed_forms(x), x) for key, x in best.genes.items() if type(x) is Fraction
            }
            self.gauge.left -= 300 * len(rounded)
            yield self.builder.change(best, rounded)
            for key, x in best.genes.items():
                if (
                    len(key) == 1
                    and type(x) is Fraction
                    and isinstance(key[0], Term)
                    and key[0].sort != INTEGER
                ):
                    yield from (
                        self.builder.change(best, {**rounded, key: exact}) for exact in closed_forms(x)
                    )

    def _touch(self) -> Iterator[Candidate]:
        """A strict relation fails wherever its sides are equal."""
        if is_comparison(self.claim) and self.claim.op in (Op.NE, Op.LT, Op.GT):
            assumptions = [*self.assumptions, equal(*self.claim.args)]
            builder, self.builder = self.builder, Builder(Plan(assumptions, (), self.hint), self.gauge)
            yield from islice(admissible(self.builder, assumptions, _WITNESS_STYLES), 5)
            self.builder = builder

    def _solve(self) -> Iterator[Candidate]:
        if is_algebraic(self.claim) and (
            found := from_solver(self.builder, [*self.assumptions, ~self.claim])
        ):
            yield found


def _has(term: Term, ops: Sequence[Op]) -> bool:
    return term.op in ops or any(_has(arg, ops) for arg in term.args)
