"""Keeping the server's memory level, between checks and not in the middle of one."""

import gc
import sys

from chalkcheck.check.memos import forget_formulas

_MOST_GARBAGE = 300_000  # objects
_MOST_CHECKS = 40  # after which the formulas that were only half typed are forgotten


class Housekeeper:
    def __init__(self) -> None:
        self._checks = 0
        gc.freeze()
        sys.setswitchinterval(0.0005)  # An alarm passes through several threads while the rest is being read.
        gc.set_threshold(5 * _MOST_GARBAGE, 1, 1)

    def tidy(self) -> None:
        self._checks += 1
        if self._checks >= _MOST_CHECKS:
            self._checks = 0
            forget_formulas()
        if not self._checks or gc.get_count()[0] > _MOST_GARBAGE:
            gc.collect()
