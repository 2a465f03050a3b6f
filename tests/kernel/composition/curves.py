"""Exact reasoning about all values of one variable, for formulas that are rational piece by piece.

The variable is put just beside a point, and the formula is worked out as a quotient of polynomials. That
answer holds up to the next root of any polynomial whose sign was asked, so a few pieces cover the line.
"""

from fractions import Fraction
from functools import reduce
from itertools import zip_longest
from math import ceil, inf, isqrt
from typing import NamedTuple


class Unknown(Exception):
    """The method does not reach this far."""


def _trimmed(coefficients):
    """A polynomial is its coefficients from the constant up, with no zero at the end."""
    coefficients = list(coefficients)
    while coefficients and not coefficients[-1]:
        coefficients.pop()
    if len(coefficients) > 9:
        raise Unknown
    return tuple(coefficients)


def _plus(p, q):
    return _trimmed(a + b for a, b in zip_longest(p, q, fillvalue=0))


def _times(p, q):
    total = [0] * (len(p) + len(q))
    for i, a in enumerate(p):
        for j, b in enumerate(q):
            total[i + j] += a * b
    return _trimmed(total)


def _slope(p):
    return tuple(i * a for i, a in enumerate(p))[1:]


def _value(p, x):
    return reduce(lambda total, a: total * x + a, reversed(p))


def _leading(p, point, side):
    """(c, n), where p is about c·εⁿ at the point + side·ε. At ±∞ the variable is ±1/ε."""
    if abs(point) == inf:
        return p[-1] * (1 if point > 0 else -1) ** (len(p) - 1), 1 - len(p)
    order = 0
    while not _value(p, point):
        order += 1
        p = tuple(Fraction(a * side, order) for a in _slope(p))
    return _value(p, point), order


def _roots(p):
    if len(p) < 2:
        return []
    if not p[0]:
        return [Fraction(0), *_roots(p[1:])]
    if len(p) == 2:
        return [Fraction(-p[0], p[1])]
    if len(p) == 3:
        square = Fraction(p[1] ** 2 - 4 * p[0] * p[2])
        if square < 0:
            return []
        root = Fraction(isqrt(square.numerator), isqrt(square.denominator))
        if root**2 == square:
            return [(sign * root - p[1]) / (2 * p[2]) for sign in (1, -1)]
    raise Unknown


class Probe:
    """A variable just beside a point. It remembers the polynomials whose signs were asked."""

    def __init__(self, point, side):
        self.point, self.side, self.asked = point, side, set()
        self.variable = Curve(self, (Fraction(0), Fraction(1)), (Fraction(1),))

    def sign(self, polynomial):
        self.asked.add(polynomial)
        return 0 if not polynomial else 1 if _leading(polynomial, self.point, self.side)[0] > 0 else -1

    def reach(self):
        """The answers hold from the point up to here."""
        return min((root for p in self.asked for root in _roots(p) if root > self.point), default=inf)

    def owns(self, value):
        """Does the value vary? One that varies with some other variable is beyond the method."""
        if isinstance(value, Curve) and value.probe is not self:
            raise Unknown
        return isinstance(value, Curve)


class Curve:
    """A quotient of polynomials in the variable of a probe, which is not constant."""

    def __init__(self, probe, top, bottom):
        self.probe, self.top, self.bottom = probe, top, bottom

    def _parts(self, other):
        if isinstance(other, float):
            raise Unknown
        return (other.top, other.bottom) if self.probe.owns(other) else (_trimmed([other]), (Fraction(1),))

    def _quotient(self, top, bottom):
        ratio = Fraction(top[-1], bottom[-1]) if top else Fraction(0)
        return ratio if top == _times(bottom, (ratio,)) else Curve(self.probe, top, bottom)

    def __add__(self, other):
        top, bottom = self._parts(other)
        if bottom == self.bottom:
            return self._quotient(_plus(self.top, top), bottom)
        return self._quotient(
            _plus(_times(self.top, bottom), _times(top, self.bottom)), _times(self.bottom, bottom)
        )

    def __mul__(self, other):
        top, bottom = self._parts(other)
        return self._quotient(_times(self.top, top), _times(self.bottom, bottom))

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self):
        return self * -1

    def __sub__(self, other):
        return self + -other

    def __rsub__(self, other):
        return -self + other

    def reciprocal(self):
        return Curve(self.probe, self.bottom, self.top)

    def sign(self):
        return self.probe.sign(self.top) * self.probe.sign(self.bottom)

    def slope(self):
        top = _plus(
            _times(_slope(self.top), self.bottom), _times(_times(self.top, _slope(self.bottom)), (-1,))
        )
        return self._quotient(top, _times(self.bottom, self.bottom))

    def limit(self, point, side):
        (a, m), (b, n) = (_leading(p, point, side) for p in (self.top, self.bottom))
        return Fraction(a, b) if m == n else Fraction(0) if m > n else inf if a * b > 0 else -inf


def area(value, low, high):
    """Under a polynomial. It is NaN if the two ends give opposite infinities."""
    if isinstance(value, float) or (isinstance(value, Curve) and len(value.bottom) > 1):
        raise Unknown
    p = _times(value.top, (1 / value.bottom[0],)) if isinstance(value, Curve) else _trimmed([value])
    primitive = _trimmed([0, *(Fraction(a, i + 1) for i, a in enumerate(p))])

    def at(end):
        return _leading(primitive, end, 1)[0] * inf if isinstance(end, float) else _value(primitive, end)

    return at(high) - at(low) if primitive else Fraction(0)


def order(left, right):
    """−1, 0 or 1, as the left is below, at or above the right."""
    if isinstance(left, float) or isinstance(right, float):
        left, right = (each if isinstance(each, float) else 0 for each in (left, right))
    elif isinstance(gap := left - right, Curve):
        return gap.sign()
    else:
        left, right = gap, 0
    return (left > right) - (left < right)


def limit(function, point, side):
    probe = Probe(point, side)
    value = function(probe.variable)
    return value.limit(point, side) if probe.owns(value) else value


class Piece(NamedTuple):
    """One point, the reals strictly between two, or the integers from one to the other."""

    low: object
    high: object
    value: object


def pieces(function, whole):
    """The function on all integers, or on all reals, from left to right."""
    start = -inf
    for _ in range(16):
        probe = Probe(start, 1)
        value = function(probe.variable)
        probe.owns(value)
        end = probe.reach()
        if whole:
            end = end if end == inf else Fraction(ceil(end))
            if start + 1 <= end - 1:
                yield Piece(start + 1, end - 1, value)
        else:
            yield Piece(start, end, value)
        if end == inf:
            return
        probe.owns(value := function(end))
        yield Piece(end, end, value)
        start = end
    raise Unknown
