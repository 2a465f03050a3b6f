"""A computed or simulated quantity against its bound, with exact binomial confidence limits."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from math import isfinite

import numpy as np
from numpy.typing import ArrayLike, NDArray

from chalkcheck.refute.stress.findings import Finding, Status

RISK = 1e-4  # the chance that one confidence limit is on the wrong side of the truth
_LEVELS = 60
_ROUNDING = 1e-9  # relative: what floating point may add to a value that is computed and not simulated


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float
    high: float


def binomial_law(trials: int, p: float) -> NDArray[np.float64]:
    """The chances of 0, …, `trials` successes."""
    k = np.arange(trials + 1)
    if p in (0, 1):
        return np.asarray(k == trials * p, dtype=np.float64)
    log_factorial = np.concatenate([[0], np.cumsum(np.log(k[1:]))])
    log_ways = log_factorial[-1] - log_factorial - log_factorial[::-1]
    return np.asarray(np.exp(log_ways + k * np.log(p) + (trials - k) * np.log1p(-p)))


@lru_cache(maxsize=4096)
def _upper_limit(successes: int, trials: int, risk: float) -> float:
    """Clopper and Pearson's: the chance of success under which so few successes have probability `risk`."""
    low, high = successes / trials, 1.0
    for _ in range(30):
        middle = (low + high) / 2
        too_low = binomial_law(trials, middle)[: successes + 1].sum() > risk
        low, high = (middle, high) if too_low else (low, middle)
    return high


def frequency(events: ArrayLike, risk: float = RISK) -> Estimate:
    """A probability, from whether the event happened in each of some independent runs."""
    happened = np.asarray(events)
    if happened.dtype != bool or happened.ndim != 1 or not happened.size:
        raise ValueError("a frequency needs one truth value for each run")
    count, runs = int(happened.sum()), happened.size
    return Estimate(count / runs, 1 - _upper_limit(runs - count, runs, risk), _upper_limit(count, runs, risk))


def average(samples: ArrayLike, ceiling: float) -> Estimate:
    """The mean of a variable in [0, `ceiling`], from independent runs.

    The mean is the integral of the tail, which binomial limits bound at fixed levels, all at once.
    """
    values = np.asarray(samples, dtype=float)
    if not np.all((values >= 0) & (values <= ceiling)):
        raise ValueError(f"the samples must lie between 0 and the ceiling, {ceiling}")
    levels = np.concatenate([[0], np.geomspace(ceiling / 1000, ceiling, _LEVELS)])
    tails = [frequency(values > level, RISK / len(levels)) for level in levels]
    widths = np.diff(levels)
    low, high = widths @ [tail.low for tail in tails[1:]], widths @ [tail.high for tail in tails[:-1]]
    return Estimate(float(values.mean()), float(low), float(high))


def compare(
    statement: str,
    method: str,
    trials: Iterable[tuple[str, Estimate | float, float]],
    *,
    tightened: bool = False,
) -> Finding:
    """Each trial is a case in words, what is bounded, and its positive bound. The worst is reported.

    A simulated bound holds if every upper limit is within it, and is broken if a lower limit is not.
    """
    ranked = []
    for case, quantity, bound in trials:
        simulated = isinstance(quantity, Estimate)
        found = quantity if isinstance(quantity, Estimate) else Estimate(*[float(quantity)] * 3)
        if not (bound > 0 and isfinite(bound) and isfinite(found.value)):
            raise ValueError(
                f"{case}: {found.value} against {bound} is not a number against a positive bound"
            )
        allowed = bound * (1 + _ROUNDING)
        limits = f" (confidence limits {found.low:.3g} and {found.high:.3g})" if simulated else ""
        text = f"{case}: {found.value:.4g}{limits} against {bound:.4g}"
        ranked.append((found.low > allowed, found.high > allowed, float(found.value / bound), text))
    if not ranked:
        return Finding(statement, method, Status.INCONCLUSIVE, "there was no trial", None, tightened)
    broken, doubtful, ratio, text = max(ranked, key=lambda trial: trial[:3])
    status = Status.BROKEN if broken else Status.INCONCLUSIVE if doubtful else Status.HELD
    return Finding(statement, method, status, text, 1 - ratio, tightened)
