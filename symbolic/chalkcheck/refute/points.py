"""Points that meet the assumptions."""

from collections.abc import Iterator, Sequence
from itertools import cycle

from flint import arb

from chalkcheck.kernel.evaluation import Value
from chalkcheck.refute import solver
from chalkcheck.refute.candidates import Builder, Candidate
from chalkcheck.refute.descent import Descent
from chalkcheck.refute.draws import Style
from chalkcheck.refute.gauge import Gauge
from chalkcheck.refute.plan import Plan
from chalkcheck.terms import Term, all_of, conjuncts

VARIED = (Style.GENERIC, Style.UNIT, Style.POSITIVE, Style.EDGES, Style.WILD, Style.SIMPLE)
_PATIENCE = 24  # failures in a row, after which sampling is taken to starve


def admissible_points(
    assumptions: Sequence[Term], variables: Sequence[Term], count: int
) -> list[dict[Term, Value]]:
    """Up to `count` distinct points, the same ones each time, with values for `evaluate` and `holds`.

    A variable that an equation determines has a term as its value. A random one is constant.
    """
    plan = Plan(assumptions, variables)
    plan.is_random = False
    builder = Builder(plan, Gauge((300 + 10 * sum(each.size for each in plan.terms)) * (count + 10)))
    points: list[dict[Term, Value]] = []
    for attempt, candidate in enumerate(admissible(builder, assumptions, VARIED)):
        if not candidate.world.root and candidate.world.values not in points:
            points.append(dict(candidate.world.values))
        if len(points) >= count or attempt > 3 * count:
            break
    return points[:count]


def admissible(builder: Builder, assumptions: Sequence[Term], styles: Sequence[Style]) -> Iterator[Candidate]:
    """Candidates that meet the assumptions, until the work runs out.

    When sampling starves, it varies the points already found; if there are none, it walks towards one, and
    then asks z3.
    """
    found: list[Candidate] = []
    failures: list[Candidate] = []
    asked = False
    for style in cycle(styles):
        if builder.gauge.left <= 0:
            return
        builder.gauge.left -= 10
        candidate, random = builder.draw(style), builder.draws.random
        if candidate.violation and found:
            kept = {key: gene for key, gene in random.choice(found).genes.items() if random.random() < 0.7}
            candidate = builder.draw(style, kept)
        if candidate.violation and not builder.plan.turns:
            return
        if candidate.violation and not found:
            failures.append(candidate)
            if len(failures) % _PATIENCE == _PATIENCE // 2:
                candidate = _walk(builder, min(failures[-_PATIENCE:], key=lambda each: each.violation))
            elif len(failures) % _PATIENCE == 0 and not asked:
                asked, candidate = True, from_solver(builder, assumptions) or candidate
        if not candidate.violation:
            found.append(candidate)
            yield candidate


def _walk(builder: Builder, start: Candidate) -> Candidate:
    descent = Descent(builder, lambda candidate: arb(candidate.violation), start)
    return descent.run(builder.gauge.left // 4, lambda: not descent.best.violation)


def from_solver(builder: Builder, propositions: Sequence[Term]) -> Candidate | None:
    algebraic = [each for each in conjuncts(all_of(propositions)) if solver.is_algebraic(each)]
    values = solver.model(algebraic) if algebraic else None
    return (
        None if values is None else builder.draw(Style.SIMPLE, {(x,): value for x, value in values.items()})
    )
