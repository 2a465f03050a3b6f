"""All that the lock has to say of the present notes and scripts."""

import os
from functools import cache

from chalkcheck.check.lock.changes import Changes
from chalkcheck.check.lock.editions import Difference
from chalkcheck.check.lock.entries import Formula, Lock
from chalkcheck.check.lock.pinning import broken_pins
from chalkcheck.check.lock.present import Present
from chalkcheck.check.lock.proofs import Proofs
from chalkcheck.check.lock.questions import Answers, Examiner
from chalkcheck.check.lock.regressions import of_step
from chalkcheck.check.lock.remains import lost_includes, unread_formulas
from chalkcheck.check.lock.statements import lost_hypotheses
from chalkcheck.check.settings import Settings
from chalkcheck.steps import ALARMS, ESTABLISHED, Origin


class Comparison:
    def __init__(self, lock: Lock, present: Present, settings: Settings, answers: Answers) -> None:
        self.present = present
        self.locked, self.others = _divided(lock, present)
        locked, examiner = self.locked, Examiner(present.lock.editions, settings, answers)
        between = cache(lambda name: Difference(lock.editions.get(name), present.lock.editions.get(name)))

        def difference(old: Formula) -> Difference:
            return between(old.document)

        changes = Changes(locked, present, difference, examiner)
        proofs = Proofs(locked, present, changes, difference)
        self.matching = changes.matching
        steps = list(self.matching.steps())
        self.before = {now: before for before, now, _, _ in steps}
        self.regressions = [
            *broken_pins(locked, self.others, present, examiner),
            *changes.regressions(),
            *proofs.regressions(steps, examiner),
            *lost_hypotheses(locked, present.lock, changes, difference),
            *unread_formulas(changes, present.snapshots, locked),
            *lost_includes(changes, present.snapshots, locked),
        ]
        self.remarks, self.as_they_were = proofs.remarks, proofs.as_they_were
        self.held = {
            now for before, now, _, new in steps if before.verdict in ALARMS and new not in changes.harmful
        }
        self._hold_alarms()
        reported = {piece for each in self.regressions for piece in each.old}
        self.deleted = sum(
            step.verdict in ESTABLISHED
            for piece in changes.gone
            if piece not in reported
            for step in piece.steps
        )
        self.unlocked = len({piece.formula for piece in self.matching.come})

    def _hold_alarms(self) -> None:
        """One that has moved here from a file that is not checked is held too."""
        elsewhere = {
            step.written for each in self.others.formulas for step in each.steps if step.verdict in ALARMS
        }
        alarms = {
            step: finding
            for step, finding in self.present.findings.items()
            if step.verdict in ALARMS and finding.origin is not Origin.SCRIPT
        }
        self.held = {
            step
            for step in alarms
            if step in self.held or (step not in self.before and step.written in elsewhere)
        }
        explained = {each.step for each in self.regressions}
        self.regressions += (
            of_step("The lock does not hold this alarm.", finding, step, self.before.get(step))
            for step, finding in alarms.items()
            if step not in self.held and step not in explained
        )


def _divided(lock: Lock, present: Present) -> tuple[Lock, Lock]:
    """What the present must answer for, with all that is locked of files that are gone; and the rest."""
    documents = {*present.snapshots, *(entry.document for entry in present.lock.entries)}
    files = {*documents, *(file for each in present.snapshots.values() for file in each.rest)}
    files |= {file for file in {entry.file for entry in lock.entries} if not os.path.exists(file)}
    concerned = {entry: None for entry in lock.entries if entry.file in files or entry.document in documents}
    others = (entry for entry in lock.entries if entry not in concerned)
    return Lock(tuple(concerned), lock.editions), Lock(tuple(others), lock.editions)
