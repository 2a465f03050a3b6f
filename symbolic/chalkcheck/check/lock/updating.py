"""The next lock: the present snapshot, but for the regressions that are not accepted."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import pairwise
from pathlib import Path

from chalkcheck.check.lock.comparison import Comparison
from chalkcheck.check.lock.entries import Edition, Entry, Formula, Lock, Record
from chalkcheck.check.lock.pieces import Piece
from chalkcheck.check.lock.regressions import Regression
from chalkcheck.messages import InputError
from chalkcheck.steps import ALARMS, ESTABLISHED, Verdict


def updated(comparison: Comparison, paths: Sequence[str] = (), refused: Collection[Regression] = ()) -> Lock:
    """The entries of the files that were not checked are kept."""
    present = comparison.present.lock
    entries = (*comparison.others.entries, *_of_lost_files(comparison, paths), *_Keeper(comparison, refused))
    editions = {**comparison.locked.editions, **present.editions}
    for document in {each.document for each in refused}:
        editions[document] = _unsettled(present.editions[document], comparison.locked.editions.get(document))
    documents = {entry.document for entry in entries}
    return Lock(entries, {document: each for document, each in editions.items() if document in documents})


def all_but(regressions: Sequence[Regression], accepted: Sequence[tuple[str, int]]) -> list[Regression]:
    """Those to refuse, if the regressions at some lines are accepted. With no line, all are accepted."""
    places = {(each.file, each.line) for each in regressions}
    for place in accepted:
        if place not in places:
            raise InputError("there is no regression to accept here; `chalkcheck check` lists them", *place)
    return [each for each in regressions if accepted and (each.file, each.line) not in accepted]


def _unsettled(present: Edition, locked: Edition | None) -> Edition:
    """The lock is then of no state that the files were ever in."""
    files = dict.fromkeys({*present.files, *(locked.files if locked else ())}, "")
    return replace(present, files=files, macros="", missing=locked.missing if locked else ())


def _of_lost_files(comparison: Comparison, paths: Sequence[str]) -> list[Entry]:
    """A file that is gone may live on under a name that was not given.

    So its entries are dropped only if it lay under one of the paths, or if its formulas have turned up.
    """
    answered = {
        *comparison.present.snapshots,
        *(old.formula.document for old in comparison.matching.pairs.values()),
    }
    folders = [Path(path).resolve() for path in paths]
    unanswered = [entry for entry in comparison.locked.entries if entry.document not in answered]
    files = {entry.file: Path(entry.file) for entry in unanswered}
    kept = {
        name
        for name, file in files.items()
        if not (file.exists() or any(map(file.resolve().is_relative_to, folders)))
    }
    return [entry for entry in unanswered if entry.file in kept]


class _Keeper:
    """The present entries, with the locked text and verdicts put back where a regression is refused."""

    def __init__(self, comparison: Comparison, refused: Collection[Regression]) -> None:
        self._comparison, self._matching = comparison, comparison.matching
        self._fate = {old: new for new, old in self._matching.pairs.items()}
        self._pieces: dict[Piece, list[Piece]] = {}  # what stands in for a present piece
        self._entries: dict[Entry, Entry] = {}
        self._after: dict[Entry | None, list[Formula]] = defaultdict(list)
        self._steps: dict[Record, Record] = {
            step: _with_verdict_of(before, step)
            for step, before in comparison.before.items()
            if step in comparison.as_they_were and comparison.present.findings[step].outcome.interrupted
        }
        for regression in refused:
            self._refuse(regression)

    def __iter__(self) -> Iterator[Entry]:
        for entry in self._comparison.present.lock.entries:
            if not isinstance(entry, Formula):
                yield self._entries.get(entry, entry)
            elif not self._pieces.keys().isdisjoint(pieces := self._matching.pieces[entry]):
                yield self._joined(
                    entry, [each for piece in pieces for each in self._pieces.get(piece, [piece])]
                )
            elif entry.held:
                yield replace(entry, steps=self._kept(entry.steps))
            yield from self._after[entry]
        yield from self._after[None]

    def _refuse(self, regression: Regression) -> None:
        step, before = regression.step, regression.before
        if regression.new:
            self._steps |= {
                each: replace(each, disputed=True) for old in regression.old for each in old.steps
            }
            self._pieces |= {new: list(regression.old[at : at + 1]) for at, new in enumerate(regression.new)}
        elif regression.statements and not regression.old:
            self._entries[regression.statements[1]] = regression.statements[0]
        elif regression.old:
            self._put_back(regression)
        elif step and before and before.pin:
            self._steps[step] = replace(step, pin=before.pin) if step.pin else step
        elif step and before and before.verdict in ESTABLISHED:
            self._steps[step] = replace(_with_verdict_of(before, step), disputed=True)
        elif step and step.verdict in ALARMS:
            self._steps[step] = replace(step, verdict=Verdict.OPEN)

    def _put_back(self, regression: Regression) -> None:
        """Pieces that are gone return to what is left of their formula, or else to their old neighbour."""
        formulas: dict[Formula, list[Piece]] = defaultdict(list)
        for piece in regression.old:
            formulas[piece.formula].append(piece)
        for formula, pieces in formulas.items():
            left = [self._fate[each] for each in self._matching.pieces[formula] if each in self._fate]
            if left and pieces[0] not in self._fate:
                self._pieces[left[-1]] = [*self._pieces.get(left[-1], left[-1:]), *pieces]
            elif regression.statements:
                self._after[regression.statements[1]].append(formula)
            else:
                self._after[self._predecessors.get(formula)].append(formula)

    @cached_property
    def _predecessors(self) -> dict[Formula, Formula]:
        """For each locked formula, what has become of the nearest before it in its file that is not gone."""
        found = {}
        latest: dict[str, Formula] = {}
        for formula in self._comparison.locked.formulas:
            if formula.file in latest:
                found[formula] = latest[formula.file]
            for piece in self._matching.pieces[formula]:
                if piece in self._fate:
                    latest[formula.file] = self._fate[piece].formula
        return found

    def _kept(self, steps: Sequence[Record]) -> tuple[Record, ...]:
        return tuple(self._steps.get(step, step) for step in steps)

    def _joined(self, formula: Formula, pieces: Sequence[Piece]) -> Formula:
        """One formula that is cut into just these pieces."""
        if pieces == self._matching.pieces[old := pieces[0].formula] and not old.is_of_the_first_format:
            return replace(old, file=formula.file, document=formula.document, steps=self._kept(old.steps))
        texts = [pieces[0].text]
        for before, piece in pairwise(pieces):
            if piece.goes_on and before.right.symbols == piece.left.symbols:
                texts.append(f" {piece.sign.text} {piece.right.text}")
            else:
                texts.append((", " if piece.aside else r" \\ ") + piece.text)
        kept = self._kept([step for piece in pieces for step in piece.steps])
        steps = tuple(replace(step, shape="") for step in kept)
        return replace(formula, text="".join(texts), typed="".join(texts), steps=steps, held=True)


def _with_verdict_of(before: Record, step: Record) -> Record:
    return replace(step, verdict=before.verdict, provided=before.provided, cited=before.cited)
