"""From findings and the lock to what fails the check; and from findings to a new lock."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from chalkcheck.check.findings import Account, Finding, Pin
from chalkcheck.check.lock.file import Entry, entry_of
from chalkcheck.check.lock.likeness import likeness
from chalkcheck.check.lock.matching import match
from chalkcheck.check.lock.regressions import broken_pins, holds_alarm, pin_broken, regression
from chalkcheck.check.lock.remains import LOST, remains
from chalkcheck.check.pins import is_in_notes_of, named_among, pinned
from chalkcheck.check.sources import is_script
from chalkcheck.messages import Message
from chalkcheck.steps import ALARMS, ESTABLISHED, Origin, Verdict


@dataclass(frozen=True)
class Diagnostic:
    finding: Finding
    fails: bool = False
    regression: str = ""  # what has become worse since the lock, as a sentence
    before: Entry | None = None  # the locked step that this one came from
    held: bool = False  # an alarm that the lock already holds

    @property
    def merely_follows(self) -> bool:
        """It is a step of a script that would be proved if the steps that it uses were."""
        finding, outcome = self.finding, self.finding.outcome
        return finding.origin is Origin.SCRIPT and outcome.verdict is Verdict.OPEN and bool(outcome.uses)

    @property
    def unguarded(self) -> bool:
        """It is established, but a slip in it could pass, as the lock does not know that."""
        locked = self.before is not None and self.before.verdict in ESTABLISHED
        return self.finding.outcome.verdict in ESTABLISHED and not locked

    @property
    def needs_attention(self) -> bool:
        outcome = self.finding.outcome
        return self.fails or outcome.interrupted or (outcome.verdict in ALARMS and not self.held)


@dataclass(frozen=True)
class Review:
    diagnostics: tuple[Diagnostic, ...]
    warnings: tuple[Message, ...] = ()
    errors: tuple[Message, ...] = ()
    locked: bool = False
    deleted: int = 0  # how many steps that were locked as proved or conditional are gone
    strict: bool = False  # warnings fail the check too

    @property
    def warnings_fail(self) -> bool:
        return self.strict and bool(self.warnings)

    @property
    def status(self) -> int:
        return 2 if self.errors else int(self.warnings_fail or any(each.fails for each in self.diagnostics))


def review(account: Account, lock: Sequence[Entry] | None, *, strict: bool = False) -> Review:
    concerned, others = _divided(lock or (), account)
    present = [entry_of(finding) for finding in account.findings]
    pairs = match(concerned, present)
    former_claims = {after.claim: before.claim for after, before in pairs.items()}
    alarms_elsewhere = {entry.claim for entry in others if entry.verdict in ALARMS}
    formulas = {digest for each in account.findings for digest in (*each.grounds, *each.offers)}
    diagnostics = []
    for finding, entry in zip(account.findings, present, strict=True):
        before = pairs.get(entry)
        standard = before and before.given(formulas)
        if standard and finding.outcome.interrupted and standard.is_unchanged_in(finding):
            finding = _with_locked_verdict(finding, standard)
        alarm = finding.outcome.verdict in ALARMS and finding.origin is not Origin.SCRIPT
        held = alarm and (holds_alarm(before, finding) if before else finding.claim in alarms_elsewhere)
        worse = regression(standard, finding, former_claims) if standard else ""
        if alarm and not held and lock is not None:
            worse = worse or "The lock does not hold this alarm."
        fails = bool(worse) or is_unproved_in_a_script(finding) or (alarm and not held)
        diagnostics.append(Diagnostic(finding, fails, worse, before, held))
    survivors = {each.before: each.finding for each in diagnostics if each.before}
    for at, entry in (*broken_pins(concerned, present), *_culprits(others, account.findings)):
        diagnostics[at] = replace(diagnostics[at], fails=True, regression=pin_broken(entry), before=entry)
    for entry, finding in list(remains(concerned, survivors, account)):
        survivors[entry] = finding
        _insert(Diagnostic(finding, True, regression(entry, finding, {}), entry), diagnostics)
    errors = account.errors or _nothing_read(diagnostics, account)
    deleted = sum(entry.verdict in ESTABLISHED for entry in concerned if entry not in survivors)
    warnings = (*account.warnings, *_without_formulas(account))
    return Review(tuple(diagnostics), warnings, errors, lock is not None, deleted, strict)


def updated(lock: Sequence[Entry], account: Account, paths: Sequence[str] = ()) -> list[Entry]:
    """The lock with the account's verdicts in place of those that it had for the same files.

    A file that is gone may live on under a name that was not given. So its entries are dropped only if it lay
    under one of the paths, or if some of its steps have turned up.
    """
    concerned, others = _divided(lock, account)
    diagnostics = review(account, lock).diagnostics
    answered = {*account.sources, *(each.before.document for each in diagnostics if each.before)}
    folders = [Path(path).resolve() for path in paths]
    kept = [
        entry
        for entry in concerned
        if entry.document not in answered
        and not Path(entry.file).exists()
        and not any(map(Path(entry.file).resolve().is_relative_to, folders))
    ]
    present = (each.finding for each in diagnostics if each.finding.outcome is not LOST)
    return [*others, *kept, *map(entry_of, present)]


def _divided(lock: Sequence[Entry], account: Account) -> tuple[list[Entry], list[Entry]]:
    """The entries that the account must answer for, with those of files that are gone; and the rest."""
    checked = {*account.sources, *(finding.file for finding in account.findings)}
    files = checked | {file for file in {entry.file for entry in lock} if not Path(file).exists()}
    concerned = [entry for entry in lock if entry.file in files or entry.document in account.sources]
    taken = set(concerned)
    return concerned, [entry for entry in lock if entry not in taken]


def _insert(new: Diagnostic, diagnostics: list[Diagnostic]) -> None:
    file, line = new.finding.file, new.finding.line
    later = (
        at for at, each in enumerate(diagnostics) if each.finding.file == file and each.finding.line > line
    )
    diagnostics.insert(next(later, len(diagnostics)), new)


def _with_locked_verdict(finding: Finding, before: Entry) -> Finding:
    reason = f"It is unchanged, and keeps its locked verdict. {finding.outcome.reason}"
    outcome = replace(finding.outcome, verdict=before.verdict, provided=before.provided, reason=reason)
    return replace(finding, outcome=outcome)


def is_unproved_in_a_script(finding: Finding) -> bool:
    """No lock excuses that."""
    return finding.origin is Origin.SCRIPT and finding.outcome.verdict not in (Verdict.PROVED, Verdict.STATED)


def _culprits(unchecked: Sequence[Entry], findings: Sequence[Finding]) -> Iterator[tuple[int, Entry]]:
    """A named formula is guarded even when the script that names it is not checked."""
    for entry in unchecked:
        if entry.pin and (culprit := _culprit(entry.pin, findings)):
            yield findings.index(culprit), entry


def _culprit(pin: Pin, findings: Sequence[Finding]) -> Finding | None:
    """If the pinned formula is not as it was, the one that it has most likely become."""
    notes = [finding for finding in findings if is_in_notes_of(pin, finding)]
    if pinned(pin, notes).meaning == pin.meaning:
        return None
    named = [notes[position] for position in named_among(notes, pin)]
    suspects = named or [finding for finding in notes if finding.claim not in pin.formula]
    return max(suspects or notes, key=lambda finding: likeness(finding.claim, pin.formula), default=None)


def _without_formulas(account: Account) -> list[Message]:
    fruitful = {
        *(finding.document for finding in account.findings),
        *(each.file for each in account.warnings),
    }
    barren = (source for source in account.sources if source not in fruitful and not is_script(source))
    return [Message("no formulas to check", source) for source in barren]


def _nothing_read(diagnostics: Sequence[Diagnostic], account: Account) -> tuple[Message, ...]:
    if any(each.fails or each.finding.outcome.verdict is not Verdict.UNREAD for each in diagnostics):
        return ()
    if diagnostics:
        first = diagnostics[0].finding
        return (Message(f"no step could be read. {first.outcome.reason}", first.file, first.line),)
    if not account.sources:
        return (Message("found no notes, and no script that imports chalkcheck"),)
    return (Message("no formulas to check", account.sources[0] if len(account.sources) == 1 else ""),)
