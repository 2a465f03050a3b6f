"""A step whose text is as it was may lose its proof. That counts if the notes around it have changed.

Under the release that wrote the lock, only the notes can have changed its context. Under another, the
reader may have, so there must be an edit to something that is said of its symbols, at or before its place.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property

from chalkcheck.check.findings import Finding
from chalkcheck.check.lock.changes import Changes, is_assumable
from chalkcheck.check.lock.editions import Difference
from chalkcheck.check.lock.entries import Entry, Formula, Lock, Prose, Record
from chalkcheck.check.lock.pieces import Piece
from chalkcheck.check.lock.present import Present
from chalkcheck.check.lock.questions import Examiner, HasLostAFact
from chalkcheck.check.lock.regressions import Regression, loss, of_step
from chalkcheck.check.lock.tokens import names_in
from chalkcheck.check.sources import is_script
from chalkcheck.steps import ESTABLISHED, Role, Verdict

_IN_DOUBT = (
    "The lock is of the first format, which cannot show whether the notes changed or only chalkcheck did."
)


class Proofs:
    def __init__(
        self, locked: Lock, present: Present, changes: Changes, difference: Callable[[Formula], Difference]
    ) -> None:
        self._locked, self._present, self._changes, self._difference = locked, present, changes, difference
        self.as_they_were: set[Record] = set()  # They have lost their proofs, but are as true as they were.
        self.remarks: dict[Record, str] = {}

    def regressions(
        self, steps: Sequence[tuple[Record, Record, Piece, Piece]], examiner: Examiner
    ) -> Iterator[Regression]:
        doubts: dict[HasLostAFact, Regression] = {}
        for before, now, old, new in steps:
            finding = self._present.findings[now]
            if before.verdict not in ESTABLISHED or new in self._changes.harmful:
                continue
            if not (reason := loss(before, finding, needs_more=self._changes.needs_more(before, now))):
                continue
            if self._counts(before, finding, old, new):
                cause = " What changed is its context." * (before.written == now.written)
                yield of_step(reason + cause, finding, now, before)
                continue
            self.as_they_were.add(now)
            spot = self._present.spot(new.formula, now)
            if before.shape and spot and not finding.outcome.interrupted:
                self.remarks[now] = f"{reason} {_IN_DOUBT}"
                if finding.outcome.verdict in (Verdict.OPEN, Verdict.CONDITIONAL):
                    regression = of_step(f"{reason} What changed is its context.", finding, now, before)
                    doubts[HasLostAFact(spot, before.shape, before.context)] = regression
        sure = examiner.affirmed(doubts)
        yield from (regression for question, regression in doubts.items() if question in sure)

    def _counts(self, before: Record, now: Finding, old: Piece, new: Piece) -> bool:
        difference = self._difference(old.formula)
        if before.disputed or difference.same_text:
            return before.disputed
        if is_script(new.formula.document):
            return now.outcome.verdict is Verdict.STATED and not now.pin and before.context != now.context
        if now.role is Role.REPEAT and now.claim in self._established:
            return False
        if self._has_lost_a_ground(before):
            return True
        if before.context == now.context:
            return False
        names = names_in(now.written, *now.assumptions, *now.definitions, *before.provided)
        if not before.shape and difference.same_checker and names.isdisjoint(self._rewritten):
            return (
                True  # A harmless edit may cost a proof too, as when μ is taken for a constant and κ is not.
            )
        return self._old_text.stirs(names, old.formula) or self._new_text.stirs(names, new.formula)

    @cached_property
    def _established(self) -> set[str]:
        return {step.claim for step in self._present.findings if step.verdict in ESTABLISHED}

    @cached_property
    def _rewritten(self) -> set[str]:
        spliced = (piece for _, news in self._changes.matching.splices for piece in news)
        return {name for piece in (*self._changes.harmless, *spliced) for name in piece.names}

    def _has_lost_a_ground(self, before: Record) -> bool:
        """Has a formula that it took on trust changed, or gone?"""
        return any(frozenset(names_in(each)) in self._withdrawn for each in (*before.provided, *before.cited))

    @cached_property
    def _withdrawn(self) -> set[frozenset[str]]:
        olds = (*self._changes.gone, *self._changes.harmful.values())
        unproved = (each for each in olds if all(step.verdict not in ESTABLISHED for step in each.steps))
        return {frozenset(piece.names) for piece in unproved if piece.sign.symbols}

    @cached_property
    def _old_text(self) -> "_Edits":
        """Under the first format a changed formula fails alone, as so many proofs may be lost anyway."""
        changed = (each for each in self._changes.harmful.values() if not each.formula.is_of_the_first_format)
        pieces = (*self._changes.gone, *changed)
        return _Edits(self._locked.entries, pieces, self._unmatched(self._locked, self._present.lock))

    @cached_property
    def _new_text(self) -> "_Edits":
        """What the first format did not hold need not be new."""
        pieces = [*self._changes.matching.come, *self._changes.harmful]
        prose = self._unmatched(self._present.lock, self._locked)
        known = self._locked.editions
        return _Edits(
            self._present.lock.entries,
            [piece for piece in pieces if piece.formula.document in known],
            [each for each in prose if each.document in known],
        )

    def _unmatched(self, one: Lock, other: Lock) -> list[Prose]:
        def key(prose: Prose) -> tuple[str, ...]:
            return prose.prose, *(self._changes.renamings.get(name, name) for name in prose.names)

        ours, theirs = ([each for each in lock.entries if isinstance(each, Prose)] for lock in (one, other))
        surplus = Counter(map(key, ours)) - Counter(map(key, theirs))
        return [each for each in ours if key(each) in surplus]


class _Edits:
    """For each name, the first paragraph of each file in which what is said of it differs."""

    def __init__(self, entries: Sequence[Entry], pieces: Sequence[Piece], prose: Sequence[Prose]) -> None:
        self._paragraphs: dict[Entry, int] = {}
        count = 0
        for entry in entries:
            self._paragraphs[entry] = count = count + isinstance(entry, Prose)
        self._first: dict[tuple[str, str], dict[str, int]] = defaultdict(dict)
        edits: list[tuple[Entry, set[str]]] = [(each, set(each.names)) for each in prose]
        edits += ((piece.formula, piece.names) for piece in pieces if is_assumable(piece))
        for entry, names in edits:
            for files in (self._first[entry.document, name] for name in names):
                files[entry.file] = min(files.get(entry.file, count), self._paragraphs[entry])

    def stirs(self, names: set[str], formula: Formula) -> bool:
        """The next paragraph counts too, as it may begin with "where"."""
        return any(
            file != formula.file or paragraph <= self._paragraphs[formula] + 1
            for name in names
            for file, paragraph in self._first[formula.document, name].items()
        )
