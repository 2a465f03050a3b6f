"""Probability on a finite space. Every outcome has positive weight, so "almost surely" is "surely"."""

from collections.abc import Hashable, Iterable, Sequence
from functools import partial, reduce

from flint import fmpq

from chalkcheck.kernel.evaluation.evaluator import Evaluator, Scope, add, meaning, scale
from chalkcheck.kernel.evaluation.functions import reciprocal, square
from chalkcheck.kernel.evaluation.logic import almost_surely, compare, perhaps
from chalkcheck.kernel.evaluation.numbers import (
    NONNEGATIVE,
    NOUGHT,
    POSITIVE,
    UNIT,
    Number,
    Unsure,
    between,
    bounds,
    is_integer,
    require,
    signs,
)
from chalkcheck.kernel.evaluation.world import Density, Partition, Value
from chalkcheck.terms import Op, Term


def _weights(run: Evaluator) -> list[fmpq]:
    if run.weights is None:
        raise Unsure("no probability space is given")
    run.spend(len(run.weights))
    return run.weights


def _everywhere(run: Evaluator, term: Term, scope: Scope) -> list[Value]:
    count = len(_weights(run))
    if not term.random:
        return [run.value(term, scope)] * count
    return [run.value(term, Scope(scope.bound, outcome)) for outcome in range(count)]


def _numbered(labels: Iterable[Hashable]) -> Partition:
    numbers: dict[Hashable, int] = {}
    return Partition(tuple(numbers.setdefault(label, len(numbers)) for label in labels))


def _join(first: Partition, second: Partition) -> Partition:
    return _numbered(zip(first.labels, second.labels, strict=True))


def _is_coarser(first: Partition, second: Partition) -> bool:
    return len(set(_join(first, second).labels)) == len(set(second.labels))


def _level_sets(run: Evaluator, values: Sequence[Value]) -> Partition:
    if type(values[0]) is Partition:
        return values[0]
    if all(type(x) is bool for x in values):
        return _numbered(values)
    if all(type(x) is fmpq for x in values):
        return _numbered((x.p, x.q) for x in values)
    if len(values) > 1 and any(x is None or callable(x) for x in values):
        raise Unsure("the level sets are not known")
    levels: list[Value] = []
    labels = []
    for x in values:
        run.spend(len(levels))
        same = [x is level or compare(Op.EQ, x, level) for level in levels]
        if None in same:
            raise Unsure("two values may or may not be equal")
        labels.append(same.index(True) if True in same else len(levels))
        if True not in same:
            levels.append(x)
    return Partition(tuple(labels))


def _algebra_of(run: Evaluator, term: Term, scope: Scope) -> Partition:
    values = _everywhere(run, term, scope)
    return _level_sets(run, values) if term.random or type(values[0]) is Partition else _trivial(run)


def _trivial(run: Evaluator) -> Partition:
    return Partition((0,) * len(_weights(run)))


@meaning(Op.TRIVIAL, Op.GENERATED)
def _generated(run: Evaluator, term: Term, scope: Scope) -> Value:
    def compute() -> Partition:
        return reduce(_join, (_algebra_of(run, arg, scope) for arg in term.args), _trivial(run))

    return run.remembered(term, Scope(scope.bound), compute)


@meaning(Op.HISTORY)
def _history(run: Evaluator, term: Term, scope: Scope) -> Value:
    """If the last index is known only to lie in a range, then nothing new may happen within that range."""

    def at(index: Number) -> Partition:
        return _algebra_of(run, term.args[2].args[0], Scope((index, *scope.bound)))

    def compute() -> Partition:
        low, (least, most) = run.value(term.args[0], scope), bounds(run.value(term.args[1], scope))
        if not is_integer(low):
            raise Unsure("the start of a history is not known exactly")
        sure = low - 1 if least is None else max(low - 1, fmpq(least.ceil()))
        past = reduce(_join, (at(fmpq(t)) for t in range(int(low.p), int(sure.p) + 1)), _trivial(run))
        more = most is None or most >= sure + 1
        if more and not _is_coarser(perhaps(lambda: at(between(sure + 1, most))), past):
            raise Unsure("the end of a history is not known exactly")
        return past

    return run.remembered(term, Scope(scope.bound), compute)


@meaning(Op.BASE_LAW, Op.TILT)
def _law(run: Evaluator, term: Term, scope: Scope) -> Value:
    return Density(tuple(_everywhere(run, term.args[0], scope) if term.args else [UNIT] * len(_weights(run))))


def masses(run: Evaluator, law: Term, scope: Scope) -> list[Number]:
    """Numbers proportional to the probabilities of the outcomes."""
    weights = _weights(run)
    if law.op is Op.BASE_LAW:
        return weights
    densities = [x if law.op is Op.TILT else run.read(x, None) for x in run.value(law, scope).values]
    for density in densities:
        require(density, NONNEGATIVE, "a density is negative")
    require(sum(densities, NOUGHT), POSITIVE, "a law has no mass")
    return [weight * density for weight, density in zip(weights, densities, strict=True)]


@meaning(Op.EXPECTATION, Op.VARIANCE, Op.COVARIANCE)
def _moment(run: Evaluator, term: Term, scope: Scope) -> Value:
    *arguments, law, algebra = term.args

    def on_cell(cell: dict[int, Number], everywhere: list[list[Value]]) -> Value:
        if signs(total := sum(cell.values(), NOUGHT)) != POSITIVE:
            raise Unsure("the law may give no mass to what is known")

        def mean(values: Iterable[Value]) -> Value:
            return scale(reciprocal(total), reduce(add, map(scale, cell.values(), values)))

        columns = [[values[outcome] for outcome in cell] for values in everywhere]
        if term.op is Op.EXPECTATION:
            return columns[0][0] if len(cell) == 1 else mean(columns[0])
        centred = [[x - m for x in column] for column in columns for m in [mean(column)]]
        return mean(map(square, centred[0]) if term.op is Op.VARIANCE else map(scale, *centred))

    def compute() -> list[Value]:
        labels = run.value(algebra, scope).labels
        cells: dict[Hashable, dict[int, Number]] = {label: {} for label in labels}
        for outcome, (label, mass) in enumerate(zip(labels, masses(run, law, scope), strict=True)):
            cells[label][outcome] = mass
        read = partial(_everywhere, run, scope=scope)
        # Under another law, an author may rightly ignore the outcomes that it gives no mass.
        everywhere = [read(x) if law.op is Op.BASE_LAW else perhaps(partial(read, x)) for x in arguments]
        results = {label: on_cell(cell, everywhere) for label, cell in cells.items()}
        return [results[label] for label in labels]

    if term.random and scope.outcome is None:
        raise Unsure("a conditional moment depends on the outcome")
    return run.remembered(term, Scope(scope.bound), compute)[scope.outcome or 0]


@meaning(Op.SURELY)
def _surely(run: Evaluator, term: Term, scope: Scope) -> Value:
    _weights(run)
    return run.remembered(term, Scope(scope.bound), lambda: almost_surely(run, term.args[0], scope))


@meaning(Op.BOUNDED, Op.INTEGRABLE)
def _bounded(run: Evaluator, term: Term, scope: Scope) -> Value:
    _everywhere(run, term.args[0], scope)
    if term.op is Op.INTEGRABLE:
        masses(run, term.args[1], scope)
    return True


@meaning(Op.MEASURABLE, Op.COARSER)
def _coarser(run: Evaluator, term: Term, scope: Scope) -> Value:
    return _is_coarser(*(_algebra_of(run, arg, scope) for arg in term.args))


@meaning(Op.INDEPENDENT)
def _independent(run: Evaluator, term: Term, scope: Scope) -> Value:
    """Each is independent of all those before it together."""

    def chances(labels: Iterable[Hashable]) -> dict[Hashable, fmpq]:
        totals: dict[Hashable, fmpq] = {}
        for label, weight in zip(labels, _weights(run), strict=True):
            totals[label] = totals.get(label, NOUGHT) + weight
        return totals

    past, *others = run.values(term, scope)
    for new in others:
        pairs = list(zip(past.labels, new.labels, strict=True))
        left, right, both = chances(past.labels), chances(new.labels), chances(pairs)
        # The products over all pairs sum to 1, so if those that occur are right, none is missing.
        if any(both[a, b] != left[a] * right[b] for a, b in pairs):
            return False
        past = _join(past, new)
    return True
