"""Hypothesis steers towards the worst ratio of the two sides of a claim, and shrinks a violation."""

from collections import Counter
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cache
from itertools import product
from math import floor
from tempfile import TemporaryDirectory

import hypothesis
from hypothesis import HealthCheck, Phase, Verbosity, strategies
from hypothesis.configuration import set_hypothesis_home_dir
from hypothesis.errors import Flaky, Unsatisfiable
from mpmath import mp

from chalkcheck.kernel.sequent import Sequent
from chalkcheck.refute.stress import describe
from chalkcheck.refute.stress.arithmetic import Float, Undefined, Unsure
from chalkcheck.refute.stress.choices import Choices, Choose
from chalkcheck.refute.stress.draw import Draw, Given, Plan
from chalkcheck.refute.stress.evaluator import Unsupported
from chalkcheck.refute.stress.findings import Finding, Status
from chalkcheck.refute.stress.oracle import Reading, Sides, Standing, evaluate, examine
from chalkcheck.refute.stress.point import INDICES, Point, Random
from chalkcheck.terms import BASE_LAW, INTEGER, REAL, Op, Term, unbind, variable
from chalkcheck.terms.printing import latex

EXAMPLES = 1000
_WORK_PER_EXAMPLE = 1500  # operators evaluated, on average, before a run stops early
_WORK_TO_DRAW = 300
_POLISHED = 1e-12  # a margin that is not worth narrowing
_LOOSEST = -1000.0  # the score of a case that says nothing about tightness

_OUTCOME = variable(r"\omega", INTEGER, random=True)  # as in Step.example

_integers = cache(strategies.integers)


@dataclass(frozen=True, repr=False)
class Case:
    """A point that was tried. It prints as prose, with mathematics between $ signs."""

    sides: Sides | None
    _draw: Draw
    _claim: Term

    @property
    def numbers(self) -> dict[str, Fraction]:
        """The variables that have rational values, by name."""
        entries = self._draw.entries.items()
        return {x.name: value for (x, index), value in entries if not index and isinstance(value, Fraction)}

    def __repr__(self) -> str:
        parts = describe.values(self._draw, self._claim), describe.sides(self.sides) if self.sides else ""
        return "; ".join(filter(None, parts))


@dataclass
class Stress:
    """What a run found."""

    claim: Term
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

    def finding(self, statement: str = "", *, tightened: bool = False) -> Finding:
        statement = statement or f"${latex(self.claim)}$"
        method = f"{_points(self.admissible)} that met the assumptions, at up to {self.digits} digits"
        if not self.admissible:
            cause = max(self.obstacles, key=self.obstacles.__getitem__, default="none met the assumptions")
            return Finding(statement, "no point was decided", self.status, cause, None, tightened)
        worst = self.violation or self.tightest
        remarks = [str(worst)] if worst else []
        if not self.violation:
            remarks += [f"equality at {_points(self.equalities)}"] if self.equalities else []
            remarks += [f"not decided at {_points(self.obstacles.total())} more"] if self.obstacles else []
            remarks += [f"the claim has no value at {self.undefined}"] if self.undefined else []
        slack = _float(worst.sides.slack) if worst and worst.sides else 0.0 if self.equalities else None
        return Finding(statement, method, self.status, "; ".join(remarks), slack, tightened)


def _points(count: int) -> str:
    return f"{count} point{'s' * (count != 1)}"


def _float(x: Float) -> float:
    """Finite, and 0 only for 0."""
    return float(mp.sign(x) * min(max(abs(x), 1e-300), 1e300))


class _Violation(Exception):
    """Tells Hypothesis to shrink."""


class _Stop(BaseException):
    """Passes through Hypothesis, and ends the run."""


def _opened(sequent: Sequent) -> Sequent:
    """A claim's leading quantifiers and conditions, as variables to draw and assumptions to meet."""
    match sequent.claim:
        case Term(Op.FORALL, (function,)):
            return _opened(Sequent(sequent.assumptions, unbind(function, sequent.assumptions)[1]))
        case Term(Op.IMPLIES, (condition, conclusion)) if not condition.random:
            return _opened(Sequent((*sequent.assumptions, condition), conclusion))
    return sequent


class _Run:
    def __init__(self, sequent: Sequent) -> None:
        self.sequent = _opened(sequent)
        self.plan, self.budget, self.stress = Plan.of(self.sequent), 0, Stress(sequent.claim)
        self.nearest: tuple[Float, Draw] | None = None  # the least margin, and where

    def visit(self, choose: Choose, given: Given) -> Reading:
        """Draw a point, examine it, and keep the record."""
        self.budget -= _WORK_TO_DRAW
        try:
            draw = Draw(self.plan, Choices(choose), given)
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
        self._record(draw, reading)
        return reading

    def _record(self, draw: Draw, reading: Reading) -> None:
        stress, sides = self.stress, reading.sides
        case = Case(sides, draw, self.sequent.claim)
        if reading.standing in (Standing.UNSURE, Standing.UNDEFINED):
            stress.obstacles[reading.reason] += 1
            if reading.standing is Standing.UNDEFINED and not stress.undefined:
                stress.undefined = case
        elif reading.standing is not Standing.INADMISSIBLE:
            stress.admissible += not stress.violation  # those tried in shrinking do not count
            stress.digits = max(stress.digits, reading.digits)
            if reading.standing is Standing.FAILS:
                stress.violation = case
            elif sides and not sides.slack:
                stress.equalities += 1
            elif sides:
                if (
                    not stress.tightest
                    or not stress.tightest.sides
                    or sides.slack < stress.tightest.sides.slack
                ):
                    stress.tightest = case
                if not self.nearest or sides.margin < self.nearest[0]:
                    self.nearest = sides.margin, draw

    def polish(self, steps: int) -> None:
        """Slide the real numbers of the nearest miss, as Hypothesis climbs by digits and can stall."""
        stretch = Fraction(2)
        while self.nearest and self.nearest[0] > _POLISHED and stretch - 1 > _POLISHED**0.5:
            start = self.nearest
            movable = [x for x in self.plan.variables if x.sort == REAL and not x.random]
            for x, factor in product(movable, (stretch, 1 / stretch)):
                draw = self.nearest[1]
                if self.stress.violation or steps <= 0:
                    return
                if isinstance(value := draw.entries[x, ()], Fraction) and value:
                    steps -= 1
                    moved = describe.shortened(value * factor, 2 + len(str(floor(1 / (stretch - 1)))))
                    self.visit(_simplest, Given({x: moved}, draw.coins, draw.entries))
            if self.nearest is start:
                stretch = 1 + (stretch - 1) / 4

    def test(self, data: strategies.DataObject, given: Given) -> None:
        if self.budget < 0:
            raise _Stop
        reading = self.visit(lambda low, high: data.draw(_integers(low, high)), given)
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


def _search(run: _Run, given: Given, examples: int, seed: int, shrink: bool) -> None:
    @hypothesis.seed(seed)
    @hypothesis.settings(
        hypothesis.settings.get_profile("default"),
        max_examples=examples,
        database=None,
        deadline=None,
        phases=[Phase.generate, Phase.target, *[Phase.shrink] * shrink],
        report_multiple_bugs=False,
        suppress_health_check=list(HealthCheck),
        verbosity=Verbosity.quiet,
    )
    @hypothesis.given(strategies.data())
    def search(data: strategies.DataObject) -> None:
        run.test(data, given)

    run.budget = examples * _WORK_PER_EXAMPLE
    # Even with no database, Hypothesis writes caches into the working folder.
    with TemporaryDirectory() as home, suppress(_Violation, _Stop, Unsatisfiable):
        set_hypothesis_home_dir(home)
        try:
            search()
            run.polish(examples // 4)
        except Flaky as error:
            # So Hypothesis sees a stop that comes while it is repeating an earlier case.
            if not isinstance(error.__context__, _Stop):
                raise
        finally:
            set_hypothesis_home_dir(None)


def _simplest(low: int, high: int) -> int:
    return min(max(0, low), high)


def _from_example(example: Mapping[Term, Term]) -> Given:
    """An author's example gives its random values as terms in the number of the outcome."""
    values: dict[Term, object] = {x: value for x, value in example.items() if x != BASE_LAW}
    if _OUTCOME not in example:
        return Given(values)
    outcomes = range(1, int(example[_OUTCOME].value) + 1)
    values[_OUTCOME] = Random(tuple(outcomes))
    masses = [
        evaluate(example[BASE_LAW](k), Point({})) if BASE_LAW in example else Fraction(1) for k in outcomes
    ]
    weights = [mass for mass in masses if isinstance(mass, Fraction)]  # a script's are all rational
    return Given(values, (tuple(weight / sum(weights) for weight in weights),))


def stress_sequent(
    sequent: Sequent,
    *,
    examples: int = EXAMPLES,
    seed: int = 0,
    shrink: bool = True,
    at: Iterable[Mapping[Term, Fraction | Term]] = (),
    witness: Iterable[tuple[Term, Term]] = (),
) -> Stress:
    """Try the points `at`, each with its other variables at their simplest, and then search.

    If few of the points drawn meet the assumptions, the search is made again around the `witness`, an
    author's example in which they hold: its model is kept, and its real numbers are drawn.
    """
    run = _Run(sequent)
    with suppress(_Stop):
        for values in at:
            run.visit(_simplest, Given(values))
    _search(run, Given(), examples, seed, shrink)
    if run.stress.admissible * 10 < examples and not run.stress.violation and (example := dict(witness)):
        given = _from_example(example)
        model = {x: value for x, value in given.values.items() if x.random or x.sort != REAL}
        with suppress(_Stop):
            run.visit(_simplest, given)
        _search(run, Given(model, given.coins), examples, seed, shrink)
    return run.stress
