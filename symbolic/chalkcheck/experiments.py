"""Stressing inequalities from Python, and declaring a course's experiments."""

from collections.abc import Iterable, Mapping
from typing import Any

from mpmath import mp

from chalkcheck.check.stress import experiment, latex_sequent
from chalkcheck.refute.stress.arithmetic import Float, rounded
from chalkcheck.refute.stress.estimates import Estimate, average, binomial_law, compare, frequency
from chalkcheck.refute.stress.findings import Curve, Figure, Finding, Status
from chalkcheck.refute.stress.harness import EXAMPLES, Stress, stress_sequent
from chalkcheck.refute.stress.oracle import DIGITS, evaluate
from chalkcheck.refute.stress.point import Point
from chalkcheck.script.errors import UsageError
from chalkcheck.script.stress import sequent_of, term_of, values_of
from chalkcheck.terms import free_variables

__all__ = [
    "Curve",
    "Estimate",
    "Figure",
    "Finding",
    "Status",
    "Stress",
    "average",
    "binomial_law",
    "compare",
    "experiment",
    "frequency",
    "stress",
    "value",
]


def stress(
    claim: object,
    assume: object = (),
    *,
    at: Iterable[Mapping[Any, object]] = (),
    examples: int = EXAMPLES,
    seed: int = 0,
) -> Stress:
    """Search for the point at which a claim is tightest, or false.

    The claim is a fact of a script, a SymPy relation, or LaTeX; `assume` is a list in the same notation.
    The points `at`, which map SymPy symbols to exact numbers, are tried first.
    """
    assumptions = list(assume) if isinstance(assume, list | tuple) else [assume]
    texts = [each for each in assumptions if isinstance(each, str)]
    if len(texts) != len(assumptions) * isinstance(claim, str):
        raise UsageError("write the claim and its assumptions all in LaTeX, or all in SymPy")
    if examples < 1:
        raise UsageError("`examples` must be at least 1")
    sequent = latex_sequent(claim, texts) if isinstance(claim, str) else sequent_of(claim, assumptions)
    points = list(map(values_of, at))
    known = set(free_variables(sequent.claim, *sequent.assumptions))
    if strangers := [x.name for point in points for x in point if x not in known]:
        raise UsageError(f"`at` gives a value to {strangers[0]}, which the claim does not have")
    return stress_sequent(sequent, examples=examples, seed=seed, at=points)


def value(expression: object, at: Mapping[Any, object] | None = None) -> Float:
    """A SymPy expression at exact values of its symbols, as an mpmath number, however its terms cancel."""
    term, values = term_of(expression), values_of(at or {})
    if missing := [x.name for x in free_variables(term) if x not in values]:
        raise UsageError(f"give a value to {', '.join(missing)}")
    with mp.workdps(DIGITS[0]):
        return rounded(evaluate(term, Point(values))).value
