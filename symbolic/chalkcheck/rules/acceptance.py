"""Whether what a rule has found becomes an alarm. An alarm fails the author's CI, so doubt is for silence."""

from typing import TYPE_CHECKING

from chalkcheck.read.scope.symbols import stem
from chalkcheck.rules.page import Flaw
from chalkcheck.steps import Outcome, Role, Step, Verdict

if TYPE_CHECKING:
    from chalkcheck.rules.corrections import Correction


def objection(rule: str, finding: "Flaw | Correction", step: Step) -> Outcome | None:
    """What to say in place of the alarm. If there is no objection, the alarm is raised."""
    reading = step.reading
    if rule in reading.ignored or step.role is Role.CITATION:
        return Outcome(Verdict.OPEN, f"The rule {rule} finds fault with it, but is turned off here.")
    if reading.disowned or (
        reading.hedge and not finding.is_a_misprint and _may_be_excused(finding.letters, step)
    ):
        return Outcome(Verdict.OPEN, f"It does not follow from the context that was read; {reading.hedge}.")
    if isinstance(finding, Flaw):
        return None
    from chalkcheck.rules.readings import another_reading  # It brings in the solver.

    return another_reading(step, finding)


def _may_be_excused(letters: frozenset[str] | None, step: Step) -> bool:
    """A hypothesis that was not understood excuses only what is wrong with the symbols that it speaks of."""
    doubted = step.reading.doubted
    return letters is None or not doubted or not {*letters, *map(stem, letters)}.isdisjoint(doubted)
