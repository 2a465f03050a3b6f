"""What a rule of reasoning finds."""

from collections.abc import Callable
from dataclasses import dataclass

from chalkcheck.kernel.evaluation import Counterexample
from chalkcheck.terms import Term


@dataclass(frozen=True)
class Correction:
    message: str
    claim: Term | None = None  # as corrected
    facts: tuple[Term, ...] = ()  # under which the step fails as it is written
    failure: Counterexample | None = None
    uses: tuple[str, ...] = ()  # the keys of the earlier formulas among the facts
    letters: frozenset[str] | None = None  # a hypothesis on one of these might excuse it; None if any might
    is_a_misprint: bool = False  # no context could excuse it
    fails: Callable[[Term, tuple[Term, ...]], bool] | None = (
        None  # tries another reading, if the kernel did not try this one
    )
