"""From findings and the lock to what fails the check; and from findings to a new lock."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from chalkcheck.check.findings import Account, Finding, Pin
from chalkcheck.check.lock.file import Entry, entry_of
from chalkcheck.check.lock.likeness import likeness
from chalkcheck.check.lock.matching import match
from chalkcheck.check.lock.regressions import holds_alarm, pin_broken, regression
from chalkcheck.check.pins import named_among, pin_of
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

    @property
    def status(self) -> int:
        return 2 if self.errors else int(any(diagnostic.fails for diagnostic in self.diagnostics))


def review(account: Account, lock: Sequence[Entry] | None, *, strict: bool = False) -> Review:
    concerned, others = _divided(lock or (), account)
    present = [entry_of(finding) for finding in account.findings]
    pairs = match(concerned, present)
    former_claims = {after.claim: before.claim for after, before in pairs.items()}
    alarms_elsewhere = {entry.claim for entry in others if entry.verdict in ALARMS}
    diagnostics = []
    for finding, entry in zip(account.findings, present, strict=True):
        before = pairs.get(entry)
        if before and finding.outcome.interrupted and before.is_unchanged_in(finding):
            finding = _with_locked_verdict(finding, before)
        alarm = finding.outcome.verdict in ALARMS
        held = alarm and (holds_alarm(before, finding) if before else finding.claim in alarms_elsewhere)
        worse = regression(before, finding, former_claims) if before else ""
        if alarm and not held and lock is not None:
            worse = worse or "The lock does not hold this alarm."
        fails = bool(worse) or _fails_by_itself(finding, held=held, strict=strict)
        diagnostics.append(Diagnostic(finding, fails, worse, before, held))
    for entry in others:  # A named formula is guarded even when the script that names it is not checked.
        if entry.pin and (culprit := _culprit(entry.pin, account.findings)):
            at = account.findings.index(culprit)
            diagnostics[at] = replace(diagnostics[at], fails=True, regression=pin_broken(entry), before=entry)
    errors = account.errors or _nothing_read(diagnostics, account)
    deleted = sum(entry.verdict in ESTABLISHED for entry in set(concerned) - set(pairs.values()))
    warnings = (*account.warnings, *_without_formulas(account))
    return Review(tuple(diagnostics), warnings, errors, lock is not None, deleted)


def updated(lock: Sequence[Entry], account: Account) -> list[Entry]:
    """The lock with the account's verdicts in place of those that it had for the same files."""
    _, others = _divided(lock, account)
    return others + [entry_of(diagnostic.finding) for diagnostic in review(account, lock).diagnostics]


def _divided(lock: Sequence[Entry], account: Account) -> tuple[list[Entry], list[Entry]]:
    """The entries that the account must answer for, with those of files that are gone; and the rest."""
    checked = {*account.sources, *(finding.file for finding in account.findings)}
    files = checked | {file for file in {entry.file for entry in lock} if not Path(file).exists()}
    concerned = [entry for entry in lock if entry.file in files or entry.document in account.sources]
    taken = set(concerned)
    return concerned, [entry for entry in lock if entry not in taken]


def _with_locked_verdict(finding: Finding, before: Entry) -> Finding:
    reason = f"It is unchanged, and keeps its locked verdict. {finding.outcome.reason}"
    outcome = replace(finding.outcome, verdict=before.verdict, provided=before.provided, reason=reason)
    return replace(finding, outcome=outcome)


def _fails_by_itself(finding: Finding, *, held: bool, strict: bool) -> bool:
    verdict = finding.outcome.verdict
    if finding.origin is Origin.SCRIPT:
        return verdict not in (Verdict.PROVED, Verdict.STATED)
    return not held and (verdict is Verdict.REFUTED or (strict and verdict is Verdict.SUSPECT))


def _culprit(pin: Pin, findings: Sequence[Finding]) -> Finding | None:
    """If the pinned formula is not as it was, the one that it has most likely become."""
    notes = [finding for finding in findings if finding.document == pin.notes]
    named = [notes[position] for position in named_among(notes, pin.label, pin.text)]
    if pin_of(pin.notes, pin.label, pin.text, named).meaning == pin.meaning:
        return None
    suspects = named if pin.label else [finding for finding in notes if finding.claim not in pin.formula]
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
