"""Finding the formulas of the notes that a script names, and taking note of what they say."""

from collections.abc import Sequence
from dataclasses import replace

from chalkcheck.check.digests import digest_of_meaning
from chalkcheck.check.findings import Finding, Pin
from chalkcheck.steps import Role

_GIVEN = (Role.HYPOTHESIS, Role.DEFINITION)


def named_among(findings: Sequence[Finding], pin: Pin) -> list[int]:
    """Their positions. A theorem's label names its conclusions, and not its hypotheses and definitions."""
    labelled = {
        position: finding
        for position, finding in enumerate(findings)
        if is_in_notes_of(pin, finding)
        and (not pin.label or (finding.label == pin.label and finding.role not in _GIVEN))
    }
    in_the_link = [position for position, each in labelled.items() if _contains(each.written, pin.text)]
    # A link has its macros written out, so a text with one is found only in the line as it was typed.
    return in_the_link or [
        position for position, each in labelled.items() if _contains(each.source, pin.text)
    ]


def is_in_notes_of(pin: Pin, finding: Finding) -> bool:
    return finding.document == pin.document and pin.notes in (finding.file, finding.document)


def _contains(whole: str, part: str) -> bool:
    return "".join(part.split()) in "".join(whole.split())


def pinned(blank: Pin, findings: Sequence[Finding]) -> Pin:
    """The pin as it stands among these findings."""
    named = [findings[position] for position in named_among(findings, blank)]
    formula = ", ".join(dict.fromkeys(finding.claim for finding in named))
    return replace(blank, formula=formula, meaning=digest_of_meaning(sorted(each.meaning for each in named)))
