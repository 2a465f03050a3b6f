"""The present notes and scripts, in the form that the lock keeps."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace

from chalkcheck.check.findings import Account, Finding
from chalkcheck.check.lock.entries import Entry, Formula, Lock, Record
from chalkcheck.check.lock.questions import Spot
from chalkcheck.steps import Origin


class Present:
    def __init__(self, account: Account) -> None:
        self.snapshots = {snapshot.document: snapshot for snapshot in account.snapshots}
        self.findings = {_record_of(finding): finding for finding in account.findings}
        self._positions: dict[Formula, int] = {}
        self._numbers: dict[Record, int] = {}  # of each step, within its formula
        editions = {document: snapshot.edition for document, snapshot in self.snapshots.items()}
        self.lock = Lock(tuple(self._entries()), editions)

    def spot(self, formula: Formula, step: Record | None = None) -> Spot | None:
        """Where the reader will find it. The step of a script has no such place."""
        if formula not in self._positions:
            return None
        return Spot(formula.document, self._positions[formula], self._numbers[step] if step else None)

    def _entries(self) -> Iterator[Entry]:
        steps = defaultdict(list)
        for step, finding in self.findings.items():
            steps[finding.document, finding.entry].append(step)
        reported: set[str] = set()  # Two documents may include one file, which then goes with the first.
        counts = Counter[str]()
        for document, snapshot in self.snapshots.items():
            for position, entry in enumerate(snapshot.entries):
                if isinstance(entry, Formula) and not entry.nested:
                    own = steps.get((document, position))
                    entry = replace(entry, steps=tuple(own)) if own else entry
                    self._positions[entry] = counts[document]
                    self._numbers |= {step: number for number, step in enumerate(entry.steps)}
                    counts[document] += 1
                if entry.file not in reported:
                    yield entry
            reported |= snapshot.rest.keys()
        yield from (_formula_of(step, each) for step, each in self.findings.items() if each.entry is None)


def _record_of(finding: Finding) -> Record:
    return Record(
        finding.outcome.verdict,
        finding.claim,
        finding.written or finding.claim,
        finding.outcome.provided,
        tuple(each.claim for each in finding.rests_on),
        finding.context,
        pin=finding.pin,
    )


def _formula_of(step: Record, finding: Finding) -> Formula:
    text = finding.claim if finding.origin is Origin.SCRIPT else step.written
    typed = " ".join(finding.source.split()) if finding.origin is Origin.SCRIPT else text
    return Formula(
        finding.file,
        finding.document,
        text,
        typed,
        True,
        finding.label,
        steps=(step,),
        lines=((0, finding.line),),
    )
