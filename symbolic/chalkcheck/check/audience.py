"""Whoever waits for a check: what it wants to hear on the way, and whether it still wants the result."""

from collections.abc import Callable, Container, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from chalkcheck.check.findings import Finding, Progress

if TYPE_CHECKING:
    from chalkcheck.read.notes import Notes


class Stale(BaseException):
    """A newer edit has overtaken the check. Like Ctrl-C, it passes whatever guards against faults."""


@dataclass(frozen=True)
class Audience:
    progress: Progress | None = None
    is_stale: Callable[[], bool] = lambda: False
    # The files that are judged first, each with the lines that are judged before the rest is even read.
    watched: Mapping[str, Container[int]] = field(default_factory=dict)
    # It hears of their alarms at once, from any thread, and then of their verdicts. An alarm may yet go.
    found: Callable[[Sequence[Finding]], None] = lambda _: None
    read: Callable[["Notes"], None] = lambda _: None

    def attend(self) -> None:
        if self.is_stale():
            raise Stale
