"""Results as text: all that the reports and the lock need, in a form that is quick to keep and to recall."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

from chalkcheck.messages import Message
from chalkcheck.steps import Example, Origin, Outcome, Role, Verdict

Progress: TypeAlias = Callable[[int, int], None]  # hears how many steps are judged, and of how many so far


@dataclass(frozen=True)
class Ground:
    """A cited result, or a stated formula of the notes, that a proof rests on."""

    file: str
    line: int
    label: str
    claim: str


@dataclass(frozen=True)
class Pin:
    """The formulas of the notes that a script's theorem names, as they stood when it was checked."""

    notes: str
    document: str  # the file that was read: `notes`, or a main document that includes it
    label: str
    text: str
    formula: str
    meaning: str  # a digest of their mathematics


@dataclass(frozen=True)
class Finding:
    """A step and its outcome. The mathematics is in LaTeX."""

    file: str
    line: int
    source: str  # the text of that line
    document: str  # the file that was read: `file`, or one that includes it
    origin: Origin
    role: Role
    label: str
    written: str
    claim: str  # as it was read, or as it was written if it could not be
    outcome: Outcome
    assumptions: tuple[str, ...] = ()
    definitions: tuple[str, ...] = ()
    rests_on: tuple[Ground, ...] = ()
    shape: str = ""  # a digest of the claim, whatever its variables are called
    context: str = ""  # the same of the claim with its assumptions and definitions
    premises: str = ""  # the same of all these with whatever else a proof may use
    meaning: str = ""  # a digest of the claim with the definitions and assumptions on its symbols
    pin: Pin | None = None
    grounds: tuple[str, ...] = ()  # in notes, a digest of each earlier formula that a proof may use
    offers: tuple[str, ...] = ()  # the digests by which this formula may be among the grounds of others


@dataclass(frozen=True)
class Account:
    """What was found in some scripts and notes."""

    sources: tuple[str, ...] = ()  # those that were read to the end
    findings: tuple[Finding, ...] = ()
    warnings: tuple[Message, ...] = ()
    errors: tuple[Message, ...] = ()
    files: tuple[str, ...] = ()  # every file whose change, or arrival, could change this account
    imports: tuple[str, ...] = ()  # the scripts that these scripts import
    included: tuple[str, ...] = ()  # the notes that these notes include
    preambles: tuple[str, ...] = ()  # the files whose macros were read before these notes
    repeatable: bool = True  # nothing but `files` could change it


def combined(accounts: Sequence[Account]) -> Account:
    findings: list[Finding] = []
    reported: set[str] = set()
    for account in accounts:  # Two documents may include one file, which is then reported with the first.
        findings += [finding for finding in account.findings if finding.file not in reported]
        reported |= {finding.file for finding in account.findings if finding.origin is Origin.NOTES}
    gathered: dict[str, Any] = {
        field: tuple(dict.fromkeys(each for account in accounts for each in getattr(account, field)))
        for field in ("sources", "warnings", "errors", "files", "imports", "included", "preambles")
    }
    return Account(findings=tuple(findings), repeatable=all(each.repeatable for each in accounts), **gathered)


def account_from(data: Mapping[str, Any]) -> Account:
    return Account(
        sources=tuple(data["sources"]),
        findings=tuple(map(_finding_from, data["findings"])),
        warnings=tuple(Message(**each) for each in data["warnings"]),
        files=tuple(data["files"]),
        imports=tuple(data["imports"]),
        included=tuple(data["included"]),
        preambles=tuple(data["preambles"]),
    )


def outcome_from(data: Mapping[str, Any]) -> Outcome:
    example = data["counterexample"] and Example(**_frozen(data["counterexample"]))
    return Outcome(**_frozen(data, verdict=Verdict(data["verdict"]), counterexample=example))


def _finding_from(data: Mapping[str, Any]) -> Finding:
    fields = _frozen(
        data,
        origin=Origin(data["origin"]),
        role=Role(data["role"]),
        outcome=outcome_from(data["outcome"]),
        rests_on=tuple(Ground(**each) for each in data["rests_on"]),
        pin=data["pin"] and Pin(**data["pin"]),
    )
    return Finding(**fields)


def _frozen(data: Mapping[str, Any], **changes: Any) -> dict[str, Any]:
    return {key: _tuple(value) if type(value) is list else value for key, value in data.items()} | changes


def _tuple(items: Iterable[Any]) -> tuple[Any, ...]:
    return tuple([_tuple(item) if type(item) is list else item for item in items])
