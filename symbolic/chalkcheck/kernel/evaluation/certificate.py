"""The only way to a Counterexample: evaluate the sequent, as it was written, in a world that was proposed."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import InitVar, dataclass
from fractions import Fraction

from chalkcheck.kernel.evaluation.duals import derivative
from chalkcheck.kernel.evaluation.evaluator import TOP, WORK, Evaluator, arithmetic, keeps_invariant
from chalkcheck.kernel.evaluation.logic import ALLOWED, almost_surely, side
from chalkcheck.kernel.evaluation.matrices import shape
from chalkcheck.kernel.evaluation.numbers import (
    ENDLESS,
    NONPOSITIVE,
    Number,
    Span,
    Undefined,
    Unsure,
    between,
    from_fraction,
    signs,
)
from chalkcheck.kernel.evaluation.probability import masses
from chalkcheck.kernel.evaluation.symbolic import unknown
from chalkcheck.kernel.evaluation.world import (
    OUTCOME,
    Density,
    Iterated,
    Listed,
    Matrix,
    Partition,
    Random,
    Range,
    Value,
    World,
)
from chalkcheck.kernel.sequent import Sequent
from chalkcheck.terms import (
    INTEGER,
    LAW,
    LIMITING,
    PROPOSITION,
    REAL,
    RELATIONS,
    SIGMA_ALGEBRA,
    Array,
    Function,
    Op,
    Sort,
    Term,
    all_of,
    conjuncts,
    fits,
    rational,
    unbind,
)

_SEAL = object()
_PASSES = ((128, False), (128, True), (1024, False), (16384, False))  # a precision, and whether symbolic


@dataclass(frozen=True)
class Counterexample:
    """In `world` the assumptions are defined and hold, and the `instance` of the claim is defined and fails.

    Or else `meaningless` is a side of the claim that has no value wherever the assumptions hold.
    """

    sequent: Sequent
    world: World
    meaningless: Term | None
    seal: InitVar[object]

    def __post_init__(self, seal: object) -> None:
        if seal is not _SEAL:
            raise TypeError("only `certify` makes a Counterexample")


def instance(sequent: Sequent) -> Term:
    """The claim with its leading universal quantifiers dropped, and fresh variables in their place."""
    claim = sequent.claim
    while claim.op is Op.FORALL:
        _, claim = unbind(claim.args[0], [*sequent.assumptions, sequent.claim, OUTCOME])
    return claim


def admits(assumptions: Sequence[Term], world: World, work: int = WORK, *, extended: bool = False) -> bool:
    """Is it certain that the assumptions are defined and hold almost surely in this world?"""
    parts = conjuncts(all_of(assumptions))
    return _is_sound(world, work) and all(_truth(each, world, work, extended) for each in parts)


def certify(sequent: Sequent, world: World, work: int = WORK) -> Counterexample | None:
    world = World(dict(world.values), world.weights, world.root)
    admissible = admits(sequent.assumptions, world, work, extended=True)
    if admissible and _truth(instance(sequent), world, work, extended=True) is False:
        return Counterexample(sequent, world, None, _SEAL)
    return None


def certify_meaningless(sequent: Sequent, world: World, work: int = WORK) -> Counterexample | None:
    """The assumptions hold in the world, and a side has no value in a box around all admissible points.

    That does not refute "lim aₙ ≠ 0", which is often meant to deny that the limit exists and is 0.
    """
    claim = sequent.claim
    if claim.op not in RELATIONS or (claim.op is Op.NE and any(part.op in LIMITING for part in claim.args)):
        return None
    for part in claim.args:
        try:
            with arithmetic(128, symbolic=True):
                numbers = [x for x in part.free if fits(x.sort, REAL)]
                run = Evaluator({x: unknown(_range(x, sequent.assumptions)) for x in numbers}, None, work)
                run.extended = True
                side(run, part, TOP)
        except Unsure:
            continue
        except Undefined:
            return (
                Counterexample(sequent, world, part, _SEAL)
                if admits(sequent.assumptions, world, work)
                else None
            )
    return None


def _range(x: Term, assumptions: Iterable[Term]) -> Span:
    """What follows for x from the assumptions that compare it with a literal."""
    low, high, nonzero = -ENDLESS, ENDLESS, False
    for fact in conjuncts(all_of(assumptions)):
        if fact.op in RELATIONS and x in fact.args:
            way = 1 if fact.args[0] == x else -1
            if (edge := rational(fact.args[way > 0])) is not None:
                allowed, point = {way * sign for sign in ALLOWED[fact.op]}, Span(*[from_fraction(edge)] * 2)
                low = low if -1 in allowed else max(low, point.low)
                high = high if 1 in allowed else min(high, point.high)
                nonzero = nonzero or (edge == 0 and 0 not in allowed)
    return Span(low, high, nonzero)


def evaluator(world: World, work: int) -> Evaluator:
    """An evaluator for a world whose root, if any, is taken on trust."""
    root = world.root
    values = {**world.values, root.variable: Range(root.low, root.high)} if root else world.values
    run = Evaluator(values, world.weights, work)
    run.equal, run.extended = {root.equation.args, root.equation.args[::-1]} if root else set(), True
    return run


def _truth(proposition: Term, world: World, work: int, extended: bool) -> bool | None:
    """Each pass is certain by itself. All of them share the one allowance of work."""
    for precision, symbolic in _PASSES:
        run, dearness = evaluator(world, work), 1 + precision // 512 + 3 * symbolic
        run.work = allowed = work // dearness
        run.extended = extended
        try:
            with suppress(Unsure), arithmetic(precision, symbolic=symbolic):
                if (truth := almost_surely(run, proposition)) is not None:
                    return truth
        except Undefined:
            return None
        work -= (allowed - run.work) * dearness // 2
    return None


def _is_sound(world: World, work: int) -> bool:
    """Is it a probability space, with a value of the right sort for each variable?"""
    if not (all(type(w) is Fraction and w > 0 for w in world.weights) and sum(world.weights) == 1):
        return False
    run = evaluator(world, work)
    with suppress(Undefined, Unsure), arithmetic(256):
        for x, value in world.values.items():
            if x.op is not Op.VARIABLE or not _is_of_sort(run, value, x.sort, x.random):
                return False
            if x.sort == LAW:
                masses(run, x, TOP)
        return world.root is None or _has_root(world, work)
    return False


def _is_of_sort(run: Evaluator, value: Value, sort: Sort, random: bool) -> bool:
    outcomes = len(run.weights or ())
    match value, sort:
        case Term(), _:
            return value.closed and fits(value.sort, sort) and (random or not value.random)
        case bool(), _:
            return sort == PROPOSITION
        case Fraction() | int(), _:
            return sort == REAL or (sort == INTEGER and value.denominator == 1)
        case Random(values), _ if random and len(values) == outcomes:
            return all(_is_of_sort(run, each, sort, True) for each in values)
        case Listed(_, entries), Function(argument, result) if argument == INTEGER and entries:
            return all(_is_of_sort(run, each, result, random) for each in entries)
        case Iterated(), _:
            return sort == Function(INTEGER, REAL) and keeps_invariant(run, value)
        case Matrix(rows), Array():
            sized = {(len(rows), len(row)) for row in rows} == {shape(run, sort)}
            return sized and all(_is_of_sort(run, entry, REAL, random) for row in rows for entry in row)
        case Partition(labels), _:
            return sort == SIGMA_ALGEBRA and len(labels) == outcomes
        case Density(values), _ if sort == LAW and len(values) == outcomes:
            return all(_is_of_sort(run, each, REAL, False) for each in values)
    return False


def _has_root(world: World, work: int) -> bool:
    """The intermediate value theorem, for a gap that is smooth on the range and changes its sign."""
    root = world.root
    assert root is not None
    x, equation = root.variable, root.equation
    if x.op is not Op.VARIABLE or x.sort != REAL or x.random or equation.op is not Op.EQ or equation.random:
        return False
    if not (root.low < root.high and all(fits(part.sort, REAL) for part in equation.args)):
        return False

    def gap(point: Number) -> Number:
        return Evaluator({**world.values, x: point}, world.weights, work).value(
            equation.args[0] - equation.args[1]
        )

    low, high = from_fraction(root.low), from_fraction(root.high)
    derivative(gap, between(low, high))
    return signs(gap(low) * gap(high)) <= NONPOSITIVE
