"""Solving one equation for one number: exactly if the solution is short, else between two rationals."""

from collections.abc import Callable
from fractions import Fraction
from itertools import pairwise

from chalkcheck.kernel.evaluation import Root, World
from chalkcheck.refute.draws import Interval, closed_forms
from chalkcheck.refute.facts import Fact
from chalkcheck.refute.gauge import Gauge
from chalkcheck.terms import PI, Term, exp

_GRID = [
    sign * Fraction(size)
    for size in (0, "1/100", "1/4", "1/2", 1, 2, 3, 5, 10, 100, 10**6)
    for sign in (1, -1)
]
_SPECIAL = (PI / 2, PI, -PI / 2, PI / 4, exp(1))
_MOST_STEPS = 80
_ACCURACY = Fraction(1, 10**14)
Sample = tuple[Fraction, Fraction]  # a point, and the gap there


def find_root(
    gauge: Gauge, world: World, x: Term, equation: Fact, interval: Interval, near: Fraction | Term
) -> Fraction | Term | Root | None:
    gap = equation.body.args[0] - equation.body.args[1]
    near = near if isinstance(near, Fraction) else Fraction(0)

    def at(value: Fraction | Term) -> World:
        return World({**world.values, x: value}, world.weights)

    def size(value: Fraction) -> Fraction | None:
        """Roughly the gap, and 0 if its sign is not known."""
        ends = gauge.enclosure(gap, at(value))
        return None if ends is None else ends[0] if ends[0] > 0 or ends[1] < 0 else Fraction(0)

    grid = sorted(y for y in {interval.clamp(each) for each in (*_GRID, near)} if abs(y) < 10**100)
    samples = [(value, found) for value in grid if (found := size(value)) is not None]
    brackets = [(a, a) for a in samples if not a[1]] + [
        (a, b) for a, b in pairwise(samples) if a[1] * b[1] < 0
    ]
    if not brackets:  # it may touch 0 without crossing, as sin x − 1 does
        return next((each for each in _SPECIAL if gauge.holds(equation.body, at(each))), None)
    root = _narrow(size, *min(brackets, key=lambda ends: abs(ends[0][0] + ends[1][0] - 2 * near)))
    room = _ACCURACY * max(Fraction(1), abs(root))
    gauge.left -= 200
    for exact in closed_forms(root, 100 * _ACCURACY):
        if gauge.holds(equation.body, at(exact)):
            return exact
    below, above = size(root - room), size(root + room)
    return (
        Root(x, equation.written, root - room, root + room) if below and above and below * above < 0 else None
    )


def _narrow(gap: Callable[[Fraction], Fraction | None], old: Sample, new: Sample) -> Fraction:
    """The Illinois form of the method of false position. A step too short to tell becomes a halving."""
    for _ in range(_MOST_STEPS):
        (a, at_a), (b, at_b) = old, new
        if not at_b or abs(a - b) < _ACCURACY / 10 * max(abs(b), _ACCURACY):
            break
        share = at_b / (at_b - at_a)
        stuck = abs(a - b) > abs(b) / 100 and not Fraction(1, 100) < share < Fraction(99, 100)
        middle = Fraction(float(b + (a - b) * (Fraction(1, 2) if stuck else share)))
        if middle in (a, b) or (found := gap(middle)) is None:
            return middle
        old, new = new if found * at_b < 0 else (a, at_a / 2), (middle, found)
    return new[0]
