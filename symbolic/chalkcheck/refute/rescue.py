"""Plain assumptions that would save a refuted claim."""

from collections.abc import Iterator
from itertools import islice, permutations

from chalkcheck.kernel.evaluation import Counterexample, World
from chalkcheck.kernel.sequent import Sequent
from chalkcheck.refute.gauge import Gauge
from chalkcheck.refute.search import find_counterexample
from chalkcheck.terms import INTEGER, REAL, Op, Term, all_of, conjuncts, fits, free_variables, unequal

_MOST_TRIALS = 12
_MOST_PARTS = 3
_MOST_RESULTS = 2
_QUICK, _CAREFUL = 0.15, 0.3


def rescuing_assumptions(sequent: Sequent, counterexample: Counterexample) -> list[Term]:
    """Extra assumptions, best first, under which a search finds no counterexample. They are not proved.

    One that fails is extended by a range that excludes the new counterexample, as a ≥ 0 is by b ≥ 0.
    """
    if counterexample.meaningless is not None:
        return []
    gauge, worlds = Gauge(100_000), [counterexample.world]
    plain = list(islice(_plain_assumptions(sequent), 80))

    def excludes(extra: Term, world: World) -> bool:
        return gauge.holds(extra, world) is False

    queue = [each for each in plain if excludes(each, worlds[0])]
    rescues: list[Term] = []
    trials = 0
    while queue and trials < _MOST_TRIALS and len(rescues) < _MOST_RESULTS and gauge.left > 0:
        extra = queue.pop(0)
        spoiler = next((world for world in worlds if not excludes(extra, world)), None)
        if spoiler is None:
            trials += 1
            spoiler, worthwhile = _trial(sequent, extra)
            rescues += [extra] * worthwhile
            worlds += [spoiler] if spoiler else []
        if spoiler and not rescues and len(conjuncts(extra)) < _MOST_PARTS:
            queue += [each for each in _alike(extra, plain) if each not in queue and excludes(each, spoiler)]
    return rescues


def _trial(sequent: Sequent, extra: Term) -> tuple[World | None, bool]:
    """A counterexample that remains; and whether none does, though the assumption leaves some room."""
    narrower = Sequent((*sequent.assumptions, extra), sequent.claim)
    for effort in (_QUICK, _CAREFUL):
        search = find_counterexample(narrower, effort=effort, simple=False)
        if search.counterexample or not search.tested:
            return search.counterexample.world if search.counterexample else None, False
    strict = [_strict(each) for each in conjuncts(extra)]
    roomy = Sequent((*sequent.assumptions, *strict), sequent.claim)
    return None, find_counterexample(roomy, effort=_QUICK, simple=False).tested > 0


def _strict(relation: Term) -> Term:
    left, right = relation.args
    return left < right if relation.op is Op.LE else left > right if relation.op is Op.GE else relation


def _alike(extra: Term, plain: list[Term]) -> list[Term]:
    """The extra assumption with the same range for another variable, or the unit interval's other end."""
    parts = conjuncts(extra)
    first = parts[0]
    more = [each for each in plain if each.op is first.op and each.args[1] == first.args[1]]
    more += [each for each in plain if first.op in (Op.GE, Op.GT) and each == (first.args[0] <= 1)]
    return [all_of(sorted([*parts, each], key=plain.index)) for each in more if each not in parts]


def _plain_assumptions(sequent: Sequent) -> Iterator[Term]:
    """Those that ask least come first."""
    numbers = [x for x in free_variables(sequent.claim) if fits(x.sort, REAL)]
    reals = [x for x in numbers if x.sort != INTEGER]
    yield from (unequal(x, 0) for x in reals if not x.random)
    yield from (x >= 0 for x in numbers)
    yield from (x >= 1 if x.sort == INTEGER else x > 0 for x in numbers)
    yield from (x <= 1 for x in reals)
    yield from (x < 1 for x in reals)
    yield from (x >= 2 if x.sort == INTEGER else x >= 1 for x in numbers)
    yield from (x > 1 for x in reals)
    yield from (x <= 0 for x in reals)
    yield from (x <= y for x, y in permutations(numbers, 2))
