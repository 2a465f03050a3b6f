"""The value of a number at a point, by the kernel's evaluator, to guide a search or a rule.

The arguments are those of `kernel.evaluation.holds`.
"""

from collections.abc import Mapping, Sequence
from fractions import Fraction

from flint import arb, fmpq

from chalkcheck.kernel.evaluation import Unsure, Value
from chalkcheck.kernel.evaluation.evaluator import WORK, Evaluator, Scope, arithmetic
from chalkcheck.kernel.evaluation.numbers import Span, bounds, enclose, tidy, to_fraction
from chalkcheck.terms import REAL, Term, fits


def evaluate(
    term: Term,
    values: Mapping[Term, Value],
    precision: int = 64,
    *,
    weights: Sequence[Fraction] | None = None,
    outcome: int | None = None,
    symbolic: bool = False,
    work: int = WORK,
) -> Fraction | arb:
    """The value of a number: exact where possible, else a finite ball. Raises `Undefined` or `Unsure`."""
    with arithmetic(precision, symbolic=symbolic):
        result = _number(Evaluator(values, weights, work), term, outcome)
        if type(result) is fmpq:
            return to_fraction(result)
        ball = result.ball() if type(result) is Span else result
        if not ball.is_finite():
            raise Unsure("no bound was found")
        return ball


def enclosure(
    term: Term,
    values: Mapping[Term, Value],
    precision: int = 64,
    *,
    weights: Sequence[Fraction] | None = None,
    work: int = WORK,
) -> tuple[Fraction, Fraction]:
    """Rationals below and above a number. Over ranges they are tighter than the ball from `evaluate`."""
    with arithmetic(precision):
        low, high = bounds(_number(Evaluator(values, weights, work), term, None))
    if low is None or high is None:
        raise Unsure("no bound of moderate length was found")
    return to_fraction(low), to_fraction(high)


def _number(run: Evaluator, term: Term, outcome: int | None) -> Value:
    if not (term.closed and fits(term.sort, REAL)):
        raise Unsure(f"a {term.sort} is not a number")
    return tidy(enclose(run.value(term, Scope((), outcome))))
