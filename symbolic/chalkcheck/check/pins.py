"""Finding the formulas of the notes that a script names, and taking note of what they say."""

from collections.abc import Sequence

from chalkcheck.check.digests import digest_of_meaning
from chalkcheck.check.findings import Finding, Pin
from chalkcheck.steps import Role


def named_among(findings: Sequence[Finding], label: str, text: str) -> list[int]:
    """Their positions. A theorem's label names its conclusions, and not its hypotheses and definitions."""
    labelled = {
        position: finding
        for position, finding in enumerate(findings)
        if not label or (finding.label == label and finding.role not in (Role.HYPOTHESIS, Role.DEFINITION))
    }
    in_the_link = [position for position, finding in labelled.items() if _contains(finding.written, text)]
    # A link has its macros written out, so a text with one is found only in the line as it was typed.
    return in_the_link or [position for position, each in labelled.items() if _contains(each.source, text)]


def _contains(whole: str, part: str) -> bool:
    return "".join(part.split()) in "".join(whole.split())


def pin_of(notes: str, label: str, text: str, named: Sequence[Finding]) -> Pin:
    meaning = digest_of_meaning(sorted(finding.meaning for finding in named))
    return Pin(notes, label, text, ", ".join(dict.fromkeys(finding.claim for finding in named)), meaning)
