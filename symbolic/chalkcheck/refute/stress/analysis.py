"""Derivatives, integrals, series and limits, numerically.

mpmath answers even where there is no answer (it sums 2^k to -1), so each is computed in two ways, and
is Unsure unless they agree.
"""

from collections.abc import Callable
from fractions import Fraction

from mpmath import mp

from chalkcheck.refute.stress import arithmetic as real
from chalkcheck.refute.stress.arithmetic import Float, Imprecise, Number, Rounded, Undefined, Unsure

RealFunction = Callable[[Number], Number]

_TARGET = 35  # the digits asked of an integral or a series; the terms keep the full precision
_AGREEMENT = mp.mpf("1e-25")


def derivative(function: RealFunction, point: Number) -> Number:
    """The quotients on the two sides differ at a kink, and two on one side at a point of inflection."""
    step = Fraction(1, 10**mp.dps)
    with mp.workdps(2 * mp.dps):
        if isinstance(point, Rounded):
            # Rounding would swamp a step that is as fine as the point's own error.
            step = Fraction(1, 10 ** (mp.dps // 4))
        middle = function(point)
        after, *others = (
            real.divide(real.subtract(function(real.add(point, shift * step)), middle), shift * step)
            for shift in (1, -1, 2)
        )
        return max((_agreed(after, other) for other in others), key=lambda each: real.rounded(each).error)


def _agreed(first: Number, second: Number) -> Number:
    if isinstance(first, Fraction) and first == second:
        return first
    x, y = real.rounded(first), real.rounded(second)
    error = abs(x.value - y.value) + x.error + y.error
    if error > _AGREEMENT * max(1, abs(x.value)):
        raise Imprecise("a derivative or a limit does not settle")
    return real.inexact((x.value + y.value) / 2, error)


def _sampled(function: RealFunction) -> Callable[[Float], Float]:
    """The function as mpmath calls it: at a lower precision, and at points that are not the author's."""
    digits = mp.dps

    def sample(x: Float) -> Float:
        with mp.workdps(max(digits, mp.dps)):
            try:
                y = real.rounded(function(Fraction(int(x)) if mp.isint(x) else real.inexact(x)))
            except Undefined as gap:
                raise Unsure("an integrand or a summand has no value somewhere") from gap
            if y.error > _AGREEMENT * max(1, abs(y.value)):
                raise Unsure("an integrand or a summand has lost its digits")
            return y.value

    return sample


def _confirmed(whole: Float, parts: list[Float], what: str) -> Number:
    error = _AGREEMENT * sum(map(abs, parts))
    if not abs(whole - sum(parts)) <= error:
        raise Unsure(f"{what} does not converge numerically")
    return real.inexact(mp.mpf(whole), error)


def integral(function: RealFunction, low: Float, high: Float) -> Number:
    """Over the whole interval, and again in two unequal parts. The ends may be infinite."""
    if low == high:
        return Fraction(0)
    if low > high:
        return real.negate(integral(function, high, low))
    if mp.isinf(low) and mp.isinf(high):  # each half must converge
        return real.add(integral(function, low, mp.zero), integral(function, mp.zero, high))
    if mp.isinf(low) or mp.isinf(high):
        cut = high - mp.euler if mp.isfinite(high) else low + mp.euler
    elif high - low < max(abs(low), abs(high)) * 1e-6:
        raise Unsure("an interval of integration is too short for where it lies")
    else:
        cut = low + (high - low) * mp.euler
    sample = _sampled(function)
    with mp.workdps(_TARGET):
        ranges = [low, high], [low, cut], [cut, high]
        (whole, *parts), errors = zip(
            *(mp.quad(sample, ends, maxdegree=6, error=True) for ends in ranges), strict=True
        )
    if max(errors) > _AGREEMENT * max(1, *map(abs, parts)):
        raise Unsure("an integral does not converge numerically")
    return _confirmed(whole, parts, "an integral")


def series(function: RealFunction, low: int) -> Number:
    """Extrapolated from the first term, and again from a later one, if the far terms are small."""
    sample = _sampled(function)
    with mp.workdps(_TARGET):
        head = [sample(mp.mpf(low + k)) for k in range(11)]
        if abs(sample(mp.mpf(low + 1000))) * 100 > max(map(abs, head)):
            raise Unsure("the terms of a series do not fall quickly enough")
        whole, tail = (mp.nsum(sample, [start, mp.inf], maxterms=120) for start in (low, low + len(head)))
    return _confirmed(whole, [*head, tail], "a series")


def limit(function: RealFunction, approach: Callable[[int], list[Number]]) -> Number:
    """`approach(n)` lists points, one on each side that counts, which tend to the limit point with n."""
    with mp.workdps(mp.dps + 300):
        near, nearer, nearest = (list(map(function, approach(n))) for n in (10**40, 10**60 + 1, 10**80 + 3))
        for x, y, z in zip(near, nearer, nearest, strict=True):
            # Agreement is not enough: x^-ε drifts too slowly for it to show.
            early, late = (real.rounded(real.subtract(*pair)) for pair in ((x, y), (y, z)))
            if abs(late.value) > abs(early.value) / 1000 + late.error:
                raise Unsure("a limit does not settle")
        estimates = [_agreed(nearest[0], other) for other in nearer + nearest]
    return max(estimates, key=lambda estimate: real.rounded(estimate).error)
