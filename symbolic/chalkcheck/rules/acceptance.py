"""Whether what a rule has found becomes an alarm. An alarm fails the author's CI, so doubt is for silence."""

from chalkcheck.read.scope.symbols import stem
from chalkcheck.rules.page import Flaw
from chalkcheck.steps import Role, Step


def objection(rule: str, finding: Flaw, step: Step) -> str | None:
    """Why there is to be no alarm, in words that follow "It fails as it was read, but". None accepts it."""
    reading = step.reading
    if rule in reading.ignored or step.role is Role.CITATION:
        return f"the rule {rule} is turned off here"
    if reading.disowned:
        return reading.hedge
    if finding.letters is not None and reading.hedge:
        letters = {*finding.letters, *map(stem, finding.letters)}
        if not reading.doubted or not letters.isdisjoint(reading.doubted):
            return reading.hedge
    return None
