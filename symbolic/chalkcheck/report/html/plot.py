"""The coordinates of a plot of both sides through a counterexample. The template draws it in SVG."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import ceil, floor, log10
from statistics import quantiles

from chalkcheck.remarks import Example

_LEFT, _RIGHT, _TOP, _BOTTOM = 58, 410, 12, 196  # of the frame, in pixels


@dataclass(frozen=True)
class Axis:
    low: float
    high: float
    start: int  # the pixels at which they stand
    end: int

    @staticmethod
    def over(values: Sequence[float], start: int, end: int) -> "Axis":
        low, high = min(values), max(values)
        margin = max((high - low) * 0.06, abs(high) * 1e-9) if high - low > 1e-300 else abs(high) / 2 + 1
        return Axis(low - margin, high + margin, start, end)

    def __call__(self, value: float) -> float:
        share = min(max((value - self.low) / (self.high - self.low), -10), 10)
        return round(self.start + share * (self.end - self.start), 1)

    @property
    def ticks(self) -> list[tuple[float, str]]:
        """Round values, with their places."""
        rough = (self.high - self.low) / 6
        step = next(each for digit in (1, 2, 5, 10) if (each := digit * 10.0 ** floor(log10(rough))) >= rough)
        values = [count * step for count in range(ceil(self.low / step), floor(self.high / step) + 1)]
        digits = next((n for n in range(4, 17) if len({f"{x:.{n}g}" for x in values}) == len(values)), 17)
        return [(self(value), f"{value:.{digits}g}".replace("-", "−")) for value in values]


@dataclass(frozen=True)
class Plot:
    x: Axis
    y: Axis
    paths: tuple[str, str]  # of the left side and of the right
    point: tuple[float, float, float]  # the counterexample: its place, and the heights of its sides


def plot_of(example: Example) -> Plot | None:
    if not example.profile:
        return None
    here, *samples = example.profile
    x = Axis.over([sample[0] for sample in example.profile], _LEFT, _RIGHT)
    y = Axis.over([*here[1:], *_in_view([side for sample in samples for side in sample[1:]])], _BOTTOM, _TOP)
    step = min((after[0] - before[0] for before, after in pairwise(samples)), default=0)

    def path(side: int) -> str:
        """It is lifted where the assumptions fail, or a side has no value."""
        return " ".join(
            f"{'L' if before and sample[0] - before[0] < 1.5 * step else 'M'}{x(sample[0])},{y(sample[side])}"
            for before, sample in zip([None, *samples], samples, strict=False)
        )

    return Plot(x, y, (path(1), path(2)), (x(here[0]), y(here[1]), y(here[2])))


def _in_view(heights: list[float]) -> list[float]:
    """The few values near a pole would flatten all the others."""
    if len(heights) < 2:
        return heights
    low, *_, high = quantiles(heights, n=8, method="inclusive")
    return [each for each in heights if 2 * low - high <= each <= 2 * high - low]
