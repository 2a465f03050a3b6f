"""From findings and the lock to what fails the check."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache

from chalkcheck.check.findings import Account, Finding
from chalkcheck.check.lock.comparison import Comparison
from chalkcheck.check.lock.editions import text_of
from chalkcheck.check.lock.entries import Lock, Record
from chalkcheck.check.lock.marking import Change
from chalkcheck.check.lock.present import Present
from chalkcheck.check.lock.questions import Answers
from chalkcheck.check.settings import Settings
from chalkcheck.check.sources import is_script
from chalkcheck.messages import Message
from chalkcheck.steps import ALARMS, Origin, Outcome, Role, Verdict

_NO_STEP = Outcome(Verdict.STATED, "It is no step, but the lock holds it.")
_NOT_READ = Outcome(Verdict.UNREAD, "What the lock holds here was not read.")


@dataclass(frozen=True)
class Diagnostic:
    finding: Finding
    fails: bool = False
    regression: str = ""  # what has become worse since the lock, as a sentence
    before: Record | None = None  # the locked step that this one came from
    held: bool = False  # an alarm that the lock already holds
    change: Change | None = None  # the locked formula and the present one, if the regression lies in the text
    remark: str = ""  # what has become worse, if the lock cannot tell whether the notes are to blame

    @property
    def merely_follows(self) -> bool:
        """It is a step of a script that would be proved if the steps that it uses were."""
        finding, outcome = self.finding, self.finding.outcome
        return finding.origin is Origin.SCRIPT and outcome.verdict is Verdict.OPEN and bool(outcome.uses)

    @property
    def can_be_accepted(self) -> bool:
        """No lock excuses an unproved step of a script, and only a script confirms the formula it names."""
        is_named = self.before is not None and self.before.pin is not None and self.finding.pin is None
        return bool(self.regression) and not (is_named or is_unproved_in_a_script(self.finding))

    @property
    def needs_attention(self) -> bool:
        outcome = self.finding.outcome
        return (
            self.fails
            or outcome.interrupted
            or bool(self.remark)
            or (outcome.verdict in ALARMS and not self.held)
        )


@dataclass(frozen=True)
class Review:
    diagnostics: tuple[Diagnostic, ...]
    warnings: tuple[Message, ...] = ()
    errors: tuple[Message, ...] = ()
    locked: bool = False
    deleted: int = 0  # how many steps that were locked as proved or conditional are gone
    strict: bool = False  # warnings fail the check too
    unlocked: int = 0  # how many formulas are new since the lock
    comparison: Comparison | None = field(default=None, repr=False, compare=False)

    @property
    def warnings_fail(self) -> bool:
        return self.strict and bool(self.warnings)

    @property
    def status(self) -> int:
        return 2 if self.errors else int(self.warnings_fail or any(each.fails for each in self.diagnostics))


def review(
    account: Account, lock: Lock | None, settings: Settings | None = None, answers: Answers = lambda *_: ()
) -> Review:
    """With a lock, a workspace's `answers` tell whether an edited formula says what it did."""
    settings = settings or Settings()
    comparison = None if lock is None else Comparison(lock, Present(account), settings, answers)
    if comparison:
        diagnostics = _in_order(list(_of_steps(comparison)), list(_of_other_formulas(comparison)))
    else:
        diagnostics = [
            Diagnostic(each, is_unproved_in_a_script(each) or each.outcome.verdict in ALARMS)
            for each in account.findings
        ]
    return Review(
        tuple(diagnostics),
        warnings=(*account.warnings, *_without_formulas(account)),
        errors=account.errors or _nothing_read(diagnostics, account),
        locked=lock is not None,
        deleted=comparison.deleted if comparison else 0,
        strict=settings.strict,
        unlocked=comparison.unlocked if comparison else 0,
        comparison=comparison,
    )


def _of_steps(comparison: Comparison) -> Iterator[Diagnostic]:
    regressions = {each.step: each for each in reversed(comparison.regressions)}
    for step, finding in comparison.present.findings.items():
        before = comparison.before.get(step)
        if before and finding.outcome.interrupted and step in comparison.as_they_were:
            finding = _with_locked_verdict(finding, before)
        if worse := regressions.get(step):
            yield Diagnostic(finding, True, worse.reason, worse.before, change=worse.change)
        else:
            held, remark = step in comparison.held, comparison.remarks.get(step, "")
            yield Diagnostic(finding, is_unproved_in_a_script(finding), "", before, held, remark=remark)


def _of_other_formulas(comparison: Comparison) -> Iterator[Diagnostic]:
    lines_of = cache(lambda file: (text_of(file) or "").split("\n"))
    for each in comparison.regressions:
        if each.step is None:
            source = "".join(lines_of(each.file)[each.line - 1 : each.line])
            text = each.change.new.text or each.change.old.text if each.change else " ".join(source.split())
            outcome = (
                _NO_STEP
                if each.new or each.statements or (each.change and each.change.new.text)
                else _NOT_READ
            )
            role = Role.MENTION if outcome is _NO_STEP else Role.UNREAD
            label = each.new[0].formula.label if each.new else ""
            finding = Finding(
                each.file, each.line, source, each.document, Origin.NOTES, role, label, text, text, outcome
            )
            yield Diagnostic(finding, True, each.reason, each.before, change=each.change)


def _in_order(steps: Sequence[Diagnostic], others: Sequence[Diagnostic]) -> list[Diagnostic]:
    """Each of the others comes before the first later step of its file, or else at the end."""
    waiting: dict[str, list[Diagnostic]] = defaultdict(list)
    for each in sorted(others, key=lambda each: each.finding.line)[::-1]:
        waiting[each.finding.file].append(each)
    last = {each.finding.file: each for each in steps}
    ordered = []
    for step in steps:
        queue = waiting[step.finding.file]
        while queue and queue[-1].finding.line < step.finding.line:
            ordered.append(queue.pop())
        ordered.append(step)
        while queue and step is last[step.finding.file]:
            ordered.append(queue.pop())
    return [*ordered, *(each for queue in waiting.values() for each in reversed(queue))]


def _with_locked_verdict(finding: Finding, before: Record) -> Finding:
    reason = f"It is unchanged, and keeps its locked verdict. {finding.outcome.reason}"
    outcome = replace(finding.outcome, verdict=before.verdict, provided=before.provided, reason=reason)
    return replace(finding, outcome=outcome)


def is_unproved_in_a_script(finding: Finding) -> bool:
    """No lock excuses that."""
    return finding.origin is Origin.SCRIPT and finding.outcome.verdict not in (Verdict.PROVED, Verdict.STATED)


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
