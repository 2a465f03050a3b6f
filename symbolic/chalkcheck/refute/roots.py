"""Solving one equation for one number: exactly if the solution is short, else between two rationals."""

from fractions import Fraction
from itertools import pairwise

from chalkcheck.kernel.evaluation import Root, World
from chalkcheck.refute.draws import Interval, closed_forms
from chalkcheck.refute.facts import Fact
from chalkcheck.refute.gauge import Gauge
from chalkcheck.terms import Term

_GRID = [
    sign * Fraction(size)
    for size in (0, "1/100", "1/4", "1/2", 1, 2, 3, 5, 10, 100, 10**6)
    for sign in (1, -1)
]
_HALVINGS = 48


def find_root(
    gauge: Gauge, world: World, x: Term, equation: Fact, interval: Interval, near: Fraction | Term
) -> Fraction | Term | Root | None:
    gap = equation.body.args[0] - equation.body.args[1]
    near = near if isinstance(near, Fraction) else Fraction(0)

    def at(value: Fraction | Term) -> World:
        return World({**world.values, x: value}, world.weights)

    def sign(value: Fraction) -> int | None:
        ends = gauge.enclosure(gap, at(value))
        return (ends[0] > 0) - (ends[1] < 0) if ends else None

    gauge.left -= 1000  # for the grid and the closed forms
    grid = sorted({place(each) for each in (*_GRID, near) for place in (interval.place, interval.clamp)})
    signs = [(value, found) for value in grid if (found := sign(value)) is not None]
    brackets = [(a, a, 0) for a, found in signs if not found]
    brackets += [(a, b, first) for (a, first), (b, second) in pairwise(signs) if first * second < 0]
    if not brackets:
        return None
    low, high, first = min(brackets, key=lambda bracket: abs(bracket[0] + bracket[1] - 2 * near))
    for _ in range(_HALVINGS if low < high else 0):
        middle = (low + high) / 2
        if not (found := sign(middle)):
            return middle if found == 0 else None
        low, high = (middle, high) if found == first else (low, middle)
    for exact in closed_forms(low, max(high - low, Fraction(1, 10**12))):
        if gauge.holds(equation.body, at(exact)):
            return exact
    return Root(x, equation.written, low, high) if low < high else None
