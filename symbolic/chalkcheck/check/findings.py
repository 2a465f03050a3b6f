"""Results as text: all that the reports and the lock need, in a form that is quick to keep and to recall."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

from chalkcheck.check.lock.entries import Pin, Snapshot, pin_from, snapshot_from
from chalkcheck.messages import Message
from chalkcheck.remarks import Example, Fix, Place
from chalkcheck.steps import Origin, Outcome, Role, Verdict

Progress: TypeAlias = Callable[[int, int], None]  # hears how many steps are judged, and of how many so far


@dataclass(frozen=True)
class Ground:
    """A cited result, or a stated formula of the notes, that a proof rests on."""

    file: str
    line: int
    label: str
    claim: str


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
    context: str = ""  # a digest of the claim with its assumptions and definitions, whatever the names
    meaning: str = ""  # a digest of the claim with the definitions and assumptions on its symbols
    pin: Pin | None = None
    entry: int | None = None  # in notes, the position of its formula in the snapshot of its document
    column: int = 0  # in notes, of its relation sign or its flaw
    span: Place | None = None  # of the step, without the text of its line
    flaw: Place | None = None  # the part that an alarm points to, if it points to one
    fix: Fix | None = None

    @property
    def rule(self) -> str | None:
        return self.outcome.rule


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
    snapshots: tuple[Snapshot, ...] = ()  # one of each source
    repeatable: bool = True  # nothing but `files` could change it


def combined(accounts: Sequence[Account]) -> Account:
    findings: list[Finding] = []
    reported: set[str] = set()
    for account in accounts:  # Two documents may include one file, which is then reported with the first.
        findings += [finding for finding in account.findings if finding.file not in reported]
        reported |= {finding.file for finding in account.findings if finding.origin is Origin.NOTES}
        reported |= {file for snapshot in account.snapshots for file in snapshot.rest}
    gathered: dict[str, Any] = {
        field: tuple(dict.fromkeys(each for account in accounts for each in getattr(account, field)))
        for field in ("sources", "warnings", "errors", "files", "imports", "included")
    }
    gathered["snapshots"] = tuple(snapshot for account in accounts for snapshot in account.snapshots)
    return Account(findings=tuple(findings), repeatable=all(each.repeatable for each in accounts), **gathered)


def account_from(data: Mapping[str, Any]) -> Account:
    return Account(
        sources=tuple(data["sources"]),
        findings=tuple(map(_finding_from, data["findings"])),
        warnings=tuple(Message(**each) for each in data["warnings"]),
        files=tuple(data["files"]),
        imports=tuple(data["imports"]),
        included=tuple(data["included"]),
        snapshots=tuple(map(snapshot_from, data["snapshots"])),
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
        pin=data["pin"] and pin_from(data["pin"]),
        span=data["span"] and Place(**data["span"]),
        flaw=data["flaw"] and Place(**data["flaw"]),
        fix=data["fix"] and Fix(Place(**data["fix"]["place"]), data["fix"]["text"]),
    )
    return Finding(**fields)


def _frozen(data: Mapping[str, Any], **changes: Any) -> dict[str, Any]:
    return {key: _tuple(value) if type(value) is list else value for key, value in data.items()} | changes


def _tuple(items: Iterable[Any]) -> tuple[Any, ...]:
    return tuple([_tuple(item) if type(item) is list else item for item in items])
