"""Cut the range of a variable, so that each piece is tight at one place at most, or nowhere."""

from collections.abc import Iterator
from fractions import Fraction
from math import ceil, floor

from chalkcheck.kernel.numerics import subdivision
from chalkcheck.kernel.theorem import Theorem
from chalkcheck.prove.calculus.anchors import anchors
from chalkcheck.prove.calculus.monotonicity import is_transcendental
from chalkcheck.prove.calculus.segments import Curve, bounds
from chalkcheck.prove.context import Context
from chalkcheck.prove.polynomials import factors, gap, is_inequality, is_strict
from chalkcheck.prove.samples import is_numerical, value_at
from chalkcheck.prove.theory import attempt, require
from chalkcheck.terms import Op, Term, equal, free_variables, number

_GRID = 2**20
_MOST_PIECES = 600
_RADII = [Fraction(2) ** n for n in range(4, -8, -1)]


def numerical_range(context: Context, x: Term) -> tuple[Fraction | None, Fraction | None]:
    """The tightest numbers that obviously lie below and above x."""
    values = [
        value for each in bounds(context, x) if not each.free and (value := value_at(each, {})) is not None
    ]
    lows = [v if v.denominator < _GRID else Fraction(floor(v * _GRID), _GRID) for v in sorted(values)[::-1]]
    highs = [v if v.denominator < _GRID else Fraction(ceil(v * _GRID), _GRID) for v in sorted(values)]
    low = next((each for each in lows if context.find(x >= each)), None)
    return low, next((each for each in highs if context.find(x <= each)), None)


def by_subdivision(context: Context, goal: Term, _: int) -> Theorem | None:
    """On a box where the goal holds with room to spare, ball arithmetic shows it."""
    require(is_inequality(goal) and is_numerical(goal) and is_transcendental(goal) and len(goal.free) <= 2)
    return context.once(("subdivision", goal), lambda: attempt(_on_box, context, goal))


def _on_box(context: Context, goal: Term) -> Theorem | None:
    box = {}
    for x in free_variables(goal):
        low, high = numerical_range(context, x)
        if low is None or high is None:
            return None
        box[x] = (low, high)
    corners = [
        {x: low + share * (high - low) for x, (low, high) in box.items()} for share in (0, Fraction(1, 2), 1)
    ]
    require(all(value_at(gap(goal), corner) for corner in corners))
    context.search.spend(_MOST_PIECES * goal.size / 300)
    theorem = context.granted(subdivision(goal, box, _MOST_PIECES))
    return context.remark(theorem, "Ball arithmetic shows {} on the whole range.", goal)


def _rises(curve: Curve, start: Fraction, end: Fraction) -> bool:
    places = (start + (end - start) * Fraction(i, 16) for i in range(1, 18))
    slopes = [value_at(curve.slope(curve.y), {curve.y: place}) for place in places]
    return all(slope is not None and slope * (end - start) >= 0 for slope in slopes)


def _cuts(context: Context, curve: Curve, longest: int) -> Iterator[Term]:
    """Just far enough from a tight place that the gap still grows, or so far out that it grows for ever."""
    low, high = numerical_range(context, curve.x)

    def inner(place: Fraction) -> bool:
        return (low is None or low < place) and (high is None or place < high)

    for anchor in anchors(context, curve):
        place = value_at(anchor, {})
        if (
            place is None
            or value_at(curve.f(anchor), {}) != 0
            or not (inner(place) or place in (low, high) or anchor in bounds(context, curve.x))
        ):
            continue
        if (
            inner(place)
            and context.find(curve.x >= anchor) is None
            and context.find(curve.x <= anchor) is None
        ):
            yield anchor
        for direction in (1, -1):
            ends = (
                Fraction(round((place + direction * radius) * 256), 256)
                for radius in _RADII
                if radius <= longest
            )
            end = next((each for each in ends if inner(each) and _rises(curve, place, each)), None)
            if end is not None:
                yield number(end)
    for direction, limit in ((1, high), (-1, low)):
        for start in (direction * Fraction(2) ** n for n in range(-1, 12) if limit is None):
            if inner(start) and all(_rises(curve, start, reach * start) for reach in (4, 100)):
                yield number(start)
                break


def by_sign_of_a_factor(context: Context, goal: Term, depth: int) -> Theorem | None:
    """With several variables, cut where a variable that multiplies a function changes its sign."""
    require(depth > 2 and is_inequality(goal) and is_numerical(goal) and len(goal.free) > 1)
    for side in goal.args:
        bases = [base for base, n in factors(side)[1] if n % 2]
        for x in (base for base in bases if base.op is Op.VARIABLE and any(map(is_transcendental, bases))):
            if not context.sign(x, strict=False):
                theorem = context.by_cases(goal, [x <= 0, x > 0], depth - 1)
                return context.remark(theorem, "Split the range at {}.", equal(x, 0))
    return None


def splitting(context: Context, goal: Term, depth: int) -> Theorem | None:
    require(depth > 1 and is_inequality(goal) and is_numerical(goal) and is_transcendental(goal))
    require(len(goal.free) == 1)
    (x,) = goal.free
    context.search.spend(10)
    longest = 1 if is_strict(goal) else 16  # a strict inequality needs a slope that is never zero
    cut = next(_cuts(context, Curve.of(context, gap(goal), x), longest), None)
    if cut is None:
        return None
    theorem = context.by_cases(goal, [x <= cut, x >= cut], depth - 1)
    return context.remark(theorem, "Split the range at {}.", equal(x, cut))
