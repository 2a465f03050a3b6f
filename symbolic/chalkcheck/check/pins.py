"""Finding the formulas of the notes that a script names, and taking note of what they say."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from chalkcheck.check.digests import digest_of_meaning
from chalkcheck.check.findings import Finding
from chalkcheck.check.lock.editions import digest
from chalkcheck.check.lock.entries import Formula, Pin, Prose, Snapshot
from chalkcheck.check.lock.tokens import names_in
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


def pinned(blank: Pin, findings: Sequence[Finding], snapshot: Snapshot) -> Pin:
    """The pin as it stands among these findings."""
    named = [findings[position] for position in named_among(findings, blank)]
    return replace(
        blank,
        formula=", ".join(dict.fromkeys(finding.claim for finding in named)),
        meaning=digest_of_meaning(sorted(each.meaning for each in named)),
        wording=digest(*_wording(named, snapshot)),
        edition=snapshot.edition,
        spots=tuple(_spot(each, findings, snapshot) for each in named if each.entry is not None),
    )


def _spot(finding: Finding, findings: Sequence[Finding], snapshot: Snapshot) -> tuple[int, int]:
    formulas = sum(isinstance(x, Formula) and not x.nested for x in snapshot.entries[: finding.entry])
    return formulas, [each for each in findings if each.entry == finding.entry].index(finding)


def _wording(named: Sequence[Finding], snapshot: Snapshot) -> Iterator[str]:
    """The formulas as they are typed, with what is said before them that may bear on their symbols."""
    own = {each.entry for each in named if each.entry is not None}
    names = names_in(*(text for each in named for text in (each.written, *each.definitions)))
    for position, entry in enumerate(snapshot.entries[: max(own, default=-1) + 1]):
        if isinstance(entry, Prose) and not names.isdisjoint(entry.names):
            yield entry.prose
        elif isinstance(entry, Formula) and (
            position in own or (entry.held and names & names_in(entry.text))
        ):
            yield "".join(entry.typed.split())
