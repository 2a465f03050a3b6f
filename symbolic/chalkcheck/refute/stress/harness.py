"""Hypothesis steers towards the worst ratio of the two sides of a claim, and shrinks a violation."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cache
from tempfile import TemporaryDirectory

import hypothesis
from hypothesis import HealthCheck, Phase, Verbosity, strategies
from hypothesis.configuration import set_hypothesis_home_dir
from hypothesis.errors import Unsatisfiable
from mpmath import mp

from chalkcheck.kernel.sequent import Sequent
from chalkcheck.refute.stress import describe
from chalkcheck.refute.stress.arithmetic import Float, Undefined, Unsure
from chalkcheck.refute.stress.choices import Choices, Choose
from chalkcheck.refute.stress.draw import Draw, Plan
from chalkcheck.refute.stress.evaluator import Unsupported
from chalkcheck.refute.stress.findings import Finding, Status
from chalkcheck.refute.stress.oracle import Reading, Sides, Standing, examine
from chalkcheck.refute.stress.point import INDICES
from chalkcheck.terms import Term

EXAMPLES = 500
_WORK_PER_EXAMPLE = 1500  # operators evaluated, on average, before a run stops early
_LOOSEST = -1000.0  # the score of a case that says nothing about tightness

_integers = cache(strategies.integers)


@dataclass(frozen=True)
class Case:
    values: str  # prose, with mathematics between $ signs
    sides: Sides | None
    numbers: Mapping[str, Fraction]  # the rational variables, by name

    def __str__(self) -> str:
        return "; ".join(filter(None, [self.values, describe.sides(self.sides) if self.sides else ""]))


@dataclass
class Stress:
    """What a run found."""

    admissible: int = 0  # the points that met the assumptions, and at which the claim was decided
    equalities: int = 0  # those of them at which the sides were equal
    digits: int = 0  # the most that a point needed
    tightest: Case | None = None  # short of equality
    violation: Case | None = None
    undefined: Case | None = None  # an admissible point at which the claim has no value
    obstacles: Counter[str] = field(default_factory=Counter)  # why points were not decided

    @property
    def status(self) -> Status:
        return Status.BROKEN if self.violation else Status.HELD if self.admissible else Status.INCONCLUSIVE

    def finding(self, statement: str, *, tightened: bool = False) -> Finding:
        method = f"{self.admissible} admissible points, at up to {self.digits} digits"
        if not self.admissible:
            cause = max(self.obstacles, key=self.obstacles.__getitem__, default="none met the assumptions")
            return Finding(statement, "no point was decided", self.status, cause, None, tightened)
        worst = self.violation or self.tightest
        remarks = [str(worst)] if worst else []
        if not self.violation:
            remarks += [f"equality at {self.equalities} points"] if self.equalities else []
            remarks += [f"{self.obstacles.total()} more points were not decided"] if self.obstacles else []
            remarks += [f"the claim has no value at {self.undefined}"] if self.undefined else []
        slack = _float(worst.sides.slack) if worst and worst.sides else 0.0 if self.equalities else None
        return Finding(statement, method, self.status, "; ".join(remarks), slack, tightened)


def _float(x: Float) -> float:
    """Finite, and 0 only for 0."""
    return float(mp.sign(x) * min(max(abs(x), 1e-300), 1e300))


class _Violation(Exception):
    """Tells Hypothesis to shrink."""


class _Stop(BaseException):
    """Passes through Hypothesis, and ends the run."""


class _Run:
    def __init__(self, sequent: Sequent, budget: int) -> None:
        self.sequent, self.plan, self.budget = sequent, Plan.of(sequent), budget
        self.stress = Stress()

    def visit(self, choose: Choose, fixed: Mapping[Term, Fraction]) -> Reading:
        """Draw a point, examine it, and keep the record."""
        try:
            draw = Draw(self.plan, Choices(choose), fixed)
            reading = examine(self.sequent, draw.point)
            beyond = {index for _, indices in draw.entries for index in indices} - {*INDICES}
            if beyond and reading.standing is Standing.FAILS:
                reading = examine(self.sequent, replace(draw.point, indices=(*INDICES, *sorted(beyond))))
        except Unsupported as limit:
            self.stress.obstacles[f"the harness does not cover this: {limit}"] += 1
            raise _Stop from limit
        except (Undefined, Unsure) as problem:
            self.stress.obstacles[str(problem)] += 1
            return Reading(Standing.UNSURE)
        self.budget -= reading.work
        self._record(reading, lambda: self._case(draw, reading))
        return reading

    def _case(self, draw: Draw, reading: Reading) -> Case:
        numbers = {
            x.name: v for (x, index), v in draw.entries.items() if not index and isinstance(v, Fraction)
        }
        return Case(describe.values(draw, self.sequent.claim), reading.sides, numbers)

    def _record(self, reading: Reading, case: Callable[[], Case]) -> None:
        stress, sides = self.stress, reading.sides
        if reading.standing in (Standing.UNSURE, Standing.UNDEFINED):
            stress.obstacles[reading.reason] += 1
            if reading.standing is Standing.UNDEFINED and not stress.undefined:
                stress.undefined = case()
        elif reading.standing is not Standing.INADMISSIBLE:
            stress.admissible += not stress.violation  # those tried in shrinking do not count
            stress.digits = max(stress.digits, reading.digits)
            best = stress.tightest and stress.tightest.sides
            if reading.standing is Standing.FAILS:
                stress.violation = case()
            elif sides and not sides.slack:
                stress.equalities += 1
            elif sides and (not best or sides.slack < best.slack):
                stress.tightest = case()

    def test(self, data: strategies.DataObject) -> None:
        if self.budget < 0:
            raise _Stop
        reading = self.visit(lambda low, high: data.draw(_integers(low, high)), {})
        if reading.standing is Standing.FAILS:
            raise _Violation
        hypothesis.assume(reading.standing is Standing.HOLDS)
        if reading.sides:
            hypothesis.target(_score(reading.sides.slack), label="ratio")
            if reading.sides.margin != reading.sides.slack:
                hypothesis.target(_score(reading.sides.margin), label="margin")


def _score(slack: Float) -> float:
    """The digits to which the sides agree. Equality scores lowest, as it is mostly a degenerate case."""
    if slack <= 0:
        return _LOOSEST
    return float(max(min(-mp.log10(slack), 100), _LOOSEST))


def stress_sequent(
    sequent: Sequent,
    *,
    examples: int = EXAMPLES,
    seed: int = 0,
    shrink: bool = True,
    at: Iterable[Mapping[Term, Fraction]] = (),
) -> Stress:
    """Try the points `at`, each with its other variables at their simplest, and then search."""
    run = _Run(sequent, examples * _WORK_PER_EXAMPLE)
    settings = hypothesis.settings(
        hypothesis.settings.get_profile("default"),
        max_examples=examples,
        database=None,
        deadline=None,
        phases=[Phase.generate, Phase.target, *[Phase.shrink] * shrink],
        report_multiple_bugs=False,
        suppress_health_check=list(HealthCheck),
        verbosity=Verbosity.quiet,
    )

    @hypothesis.seed(seed)
    @settings
    @hypothesis.given(strategies.data())
    def search(data: strategies.DataObject) -> None:
        run.test(data)

    # Even with no database, Hypothesis writes caches into the working folder.
    with TemporaryDirectory() as home, suppress(_Violation, _Stop, Unsatisfiable):
        set_hypothesis_home_dir(home)
        try:
            for fixed in at:
                run.visit(lambda low, high: min(max(0, low), high), fixed)
            run.budget = examples * _WORK_PER_EXAMPLE
            search()
        finally:
            set_hypothesis_home_dir(None)
    return run.stress
