"""Finding the formulas of the notes that a script names, and taking note of what they say."""

from collections.abc import Sequence

from chalkcheck.check.digests import digest_of_meaning
from chalkcheck.check.findings import Finding, Pin
from chalkcheck.steps import Role


def is_named(finding: Finding, label: str, text: str) -> bool:
    """A theorem's label names its conclusions, and not its hypotheses and definitions."""
    if label and (finding.label != label or finding.role in (Role.HYPOTHESIS, Role.DEFINITION)):
        return False
    return "".join(text.split()) in "".join(finding.written.split())


def pin_of(notes: str, label: str, text: str, named: Sequence[Finding]) -> Pin:
    meaning = digest_of_meaning(sorted(finding.meaning for finding in named))
    return Pin(notes, label, text, ", ".join(dict.fromkeys(finding.claim for finding in named)), meaning)
