"""Adversarial numbers, built from small integers that Hypothesis can climb along and shrink.

The integers stay below 100. Hypothesis mixes larger constants from the modules that happen to be imported
into its draws, and a run would then depend on more than its seed.
"""

from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum
from fractions import Fraction
from math import ceil, floor
from random import Random

Choose = Callable[[int, int], int]  # an integer between two others; the nearer to 0, the simpler

_DECADES = 30
_MOST_CHOICES = 400  # past these, Hypothesis is slow and climbs badly, so it gives only a seed
_SHARES = tuple(map(Fraction, ("1/2", "1/2", "1/4", "3/4", "1/3", "1/10")))
_LENGTHS = tuple(map(Fraction, ("1", "2", "1/2", "3", "1/10", "10")))


class Style(IntEnum):
    LOW_END = 0
    HIGH_END = 1
    SIMPLE = 2
    NEAR_LOW = 3
    NEAR_HIGH = 4
    MODERATE = 5
    ANY_SCALE = 6
    ECHO = 7  # at or beside a number that was drawn before


@dataclass(frozen=True)
class Interval:
    low: Fraction | None = None
    high: Fraction | None = None
    excluded: frozenset[Fraction] = frozenset()  # the ends that are open

    def __contains__(self, x: Fraction) -> bool:
        above, below = self.low is None or self.low <= x, self.high is None or x <= self.high
        return above and below and x not in self.excluded


class Choices:
    def __init__(self, choose: Choose) -> None:
        self._choose = choose
        self._count = 0
        self._earlier = [Fraction(1)]

    def integer(self, low: int, high: int) -> int:
        self._count += 1
        if self._count == _MOST_CHOICES:
            self._choose = Random(self._choose(0, 99)).randint
        return self._choose(low, high)

    def real(self, interval: Interval, style: Style | None = None) -> Fraction:
        """Every style takes the same choices, so that changing one leaves the later numbers alone."""
        drawn = Style(self.integer(0, len(Style) - 1))
        fine, coarse, decade = self.integer(0, 99), self.integer(0, 89), self.integer(-_DECADES, _DECADES)
        mantissa = 1 + Fraction(100 * coarse + fine, 1000)
        for attempt in (drawn if style is None else style, Style.NEAR_LOW):
            if (x := self._styled(attempt, interval, mantissa, coarse, decade)) in interval:
                break
        self._earlier.append(x)
        return x

    def _styled(
        self, style: Style, interval: Interval, mantissa: Fraction, pick: int, decade: int
    ) -> Fraction:
        low, high = interval.low, interval.high
        side, length = -1 if pick % 2 else 1, mantissa * Fraction(10) ** decade
        if style is Style.ANY_SCALE:
            return side * length
        if style is Style.ECHO:
            return self._earlier[pick // 2 % len(self._earlier)] + (side * length if decade < -15 else 0)
        if low is not None and high is not None:
            small = mantissa / 10 ** (abs(decade) + 1)
            shares = (0, 1, _SHARES[pick % len(_SHARES)], small, 1 - small, (mantissa - 1) / 9)
            return low + (high - low) * Fraction(shares[style])
        moderate = mantissa * Fraction(10) ** ((decade + 2) % 4 - 2)
        length = (Fraction(0), Fraction(1), _LENGTHS[pick % len(_LENGTHS)], length, length, moderate)[style]
        if low is not None:
            return low + length
        if high is not None:
            return high - length
        if style in (Style.SIMPLE, Style.MODERATE):
            return -length if decade < 0 else length
        return -length if style is Style.NEAR_HIGH else length

    def whole(self, interval: Interval, reach: int) -> Fraction:
        """Mostly near an end, and at most `reach` from it."""
        far, step, decade = self.integer(0, 3) == 3, self.integer(0, 99), self.integer(0, 12)
        distance = min(step * 10**decade if far else step % 7, reach)
        low = None if interval.low is None else ceil(interval.low) + (ceil(interval.low) in interval.excluded)
        high = (
            None
            if interval.high is None
            else floor(interval.high) - (floor(interval.high) in interval.excluded)
        )
        if low is not None:
            return Fraction(low + (distance if high is None else distance % max(high - low + 1, 1)))
        return Fraction(distance * (-1) ** decade if high is None else high - distance)

    def weights(self, count: int) -> tuple[Fraction, ...]:
        """A law with no null outcome: uniform, or with masses down to 10^-30."""
        if count == 1 or not self.integer(0, 1):
            return (Fraction(1, count),) * count
        masses = [
            self.real(Interval(Fraction(0), Fraction(1), frozenset({Fraction(0)}))) for _ in range(count)
        ]
        return tuple(mass / sum(masses) for mass in masses)
