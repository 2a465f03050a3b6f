"""Which changes to formulas are harmless."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import product

from chalkcheck.check.lock.alignment import grouped
from chalkcheck.check.lock.editions import Difference
from chalkcheck.check.lock.entries import Formula, Lock, Record
from chalkcheck.check.lock.forms import Equation, innermost, transposition, ways_to_agree
from chalkcheck.check.lock.marking import change_between
from chalkcheck.check.lock.matching import Matching
from chalkcheck.check.lock.pieces import Piece, Symbols, sides_of
from chalkcheck.check.lock.present import Present
from chalkcheck.check.lock.questions import AreEqual, Examiner
from chalkcheck.check.lock.regressions import Regression, loss, record_of
from chalkcheck.check.lock.renaming import Renamings, renamed
from chalkcheck.check.lock.tokens import names_in, symbols_of
from chalkcheck.check.sources import is_script
from chalkcheck.steps import ESTABLISHED, Verdict


class Changes:
    def __init__(
        self, locked: Lock, present: Present, difference: Callable[[Formula], Difference], examiner: Examiner
    ) -> None:
        self._present, self._difference = present, difference
        self._held_whole = locked.editions.keys()  # Of other documents, what has come need not be new.
        self.matching = Matching(
            locked.formulas, present.lock.formulas, lambda old: difference(old).trusts_typing
        )
        edited = [(old, new) for old, new in self.matching.changed if not self._only_seems_edited(old, new)]
        renamings = Renamings(locked.entries, present.lock.entries, edited)
        self._renaming = {new: renamings.between(old, new) for old, new in edited}
        self.renamings = renamings.accepted
        self._doubtful = [pair for pair in edited if [] not in self._ways(*pair)]
        proved = {new for old, new in self._doubtful if self._is_still_proved(old, new)}
        equal = {pair for old, new in self._doubtful if new in proved for pair in _equal_sides(old, new)}
        self.harmful = dict(
            self._unequal([pair for pair in self._doubtful if pair[1] not in proved], equal, examiner)
        )
        self.harmless = [new for old, new in edited if new not in self.harmful]
        self.gone = [piece for piece in self.matching.gone if not self.is_untouched(piece.formula)]

    def is_untouched(self, old: Formula) -> bool:
        """Then it is still there, whatever the present reader makes of it."""
        difference = self._difference(old)
        return difference.same_text or (difference.trusts_typing and difference.is_as_it_was(old.file))

    def needs_more(self, before: Record, now: Record) -> bool:
        """Has it a proviso or a citation that it did not have?"""
        old, new = ((*step.provided, *step.cited) for step in (before, now))
        return bool(set(new) - set(old)) and not set(map(self._unnamed, new)) <= set(map(self._unnamed, old))

    def regressions(self) -> Iterator[Regression]:
        """A side that two links share is one change."""
        found: list[Regression] = []
        for new, old in self.harmful.items():
            last = found[-1] if found else None
            same_end = (old.sign.symbols, old.right.symbols) == (new.sign.symbols, new.right.symbols)
            if last and same_end and _goes_on(last.old[-1], old) and _goes_on(last.new[-1], new):
                found[-1] = replace(last, old=(*last.old, old), new=(*last.new, new))
            else:
                found.append(self._regression(old, new))
        yield from found
        yield from self._qualifications()
        for new, old in self.matching.pairs.items():
            if new.formula.unclosed and not old.formula.unclosed and new not in self.harmful:
                if not self.is_untouched(old.formula) and not old.formula.is_of_the_first_format:
                    reason = "It is no longer closed; is a delimiter missing?"
                    yield replace(self._regression(old, new), reason=reason, change=None)

    def _only_seems_edited(self, old: Piece, new: Piece) -> bool:
        if old.formula.is_of_the_first_format and is_script(old.formula.document):
            return old.steps[0].verdict not in ESTABLISHED  # It may only be printed in another way.
        return self.is_untouched(old.formula)

    def _unnamed(self, formula: str) -> Symbols:
        return renamed(symbols_of(formula), self.renamings)

    def _ways(self, old: Piece, new: Piece) -> list[list[Equation]]:
        return ways_to_agree(old, new, self._renaming[new])

    def _is_still_proved(self, old: Piece, new: Piece) -> bool:
        if is_script(new.formula.document):  # Unless it is stated, it fails without a proof in any case.
            return new.steps[0].verdict is Verdict.PROVED
        if "theorem" in (old.formula.within, new.formula.within):
            return False
        if new.aside and not (old.steps or new.steps):
            return self._is_proved_on_other_conditions(old.formula.steps, new.formula.steps)
        sides = (new.left.symbols, new.right.symbols)
        return (
            bool(old.steps)
            and any(sides_of(step.written) == sides for step in new.steps)
            and all(self._keeps_its_proof(before, now) for before, now in product(old.steps, new.steps))
            and not any(map(self._leans_on_an_edit, new.steps))
        )

    def _is_proved_on_other_conditions(self, old: Sequence[Record], new: Sequence[Record]) -> bool:
        """Of one step, whose context shows that the condition beside it was read."""
        return (
            len(old) == len(new) == 1
            and old[0].context != new[0].context
            and self._keeps_its_proof(*old, *new)
        )

    def _keeps_its_proof(self, before: Record, now: Record) -> bool:
        is_established = before.verdict in ESTABLISHED and now.verdict in ESTABLISHED
        return is_established and not before.disputed and not self.needs_more(before, now)

    def _leans_on_an_edit(self, step: Record) -> bool:
        """A slip is not excused by assuming it, or what it follows from, in the same edit."""
        finding = self._present.findings[step]
        return any(
            frozenset(names_in(each)) in self._newly_said
            for each in (*finding.assumptions, *finding.definitions)
        )

    @cached_property
    def _newly_said(self) -> set[frozenset[str]]:
        """The names in each new or edited piece that may be assumed."""
        news = [new for _, new in self._doubtful]
        news += (each for each in self.matching.come if each.formula.document in self._held_whole)
        return {frozenset(piece.names) for piece in news if is_assumable(piece)}

    def _unequal(
        self, pairs: Sequence[tuple[Piece, Piece]], equal: set[Equation], examiner: Examiner
    ) -> Iterator[tuple[Piece, Piece]]:
        """Each present piece that is not shown to say what the locked one did, with that."""
        proofs = {new: self._proofs(old, new, equal) for old, new in pairs}
        affirmed = examiner.affirmed(
            each for ways in proofs.values() for way in ways for either in way for each in either
        )
        for old, new in pairs:
            if not any(all(not affirmed.isdisjoint(either) for either in way) for way in proofs[new]):
                yield new, old

    def _proofs(self, old: Piece, new: Piece, equal: set[Equation]) -> list[list[list[AreEqual]]]:
        """The ways to show that they agree. Each has some equations, and each of these some questions."""
        bare = self._present.spot(new.formula)
        if bare is None or not new.formula.held:
            return []
        step = next((each for each in new.steps if not self._leans_on_an_edit(each)), None)
        disputed = any(each.disputed for each in old.steps)
        informed = self._present.spot(new.formula, None if disputed else step) or bare
        return [
            *(
                [
                    [AreEqual(informed, *each), *(AreEqual(bare, *part) for part in innermost(each))]
                    for each in way
                    if each not in equal
                ]
                for way in self._ways(old, new)
            ),
            *(
                [[AreEqual(bare, *each)] for each in way]
                for way in transposition(old, new, self._renaming[new])
            ),
        ]

    def _regression(self, old: Piece, new: Piece) -> Regression:
        formula, step, before = new.formula, next(iter(new.steps), None), record_of(old)
        finding = step and self._present.findings[step]
        reason = step and finding and loss(before, finding, needs_more=self.needs_more(before, step))
        if not formula.held:
            reason = "It is no longer a relation; is a sign missing?"
        elif not reason and formula.within == "theorem":
            reason = "The statement of a theorem has changed since it was locked."
        reason = reason or "It has changed since it was locked, and was not shown to say the same."
        if (
            old.formula.typed == formula.typed
            and old.formula.text != formula.text
            and not is_script(formula.document)
        ):
            reason += " It is typed as before, so a macro has changed."
        line = finding.line if finding else formula.line_at(new.offset)
        change = change_between(old.text, new.text)
        return Regression(reason, formula.document, formula.file, line, step, before, change, (old,), (new,))

    def _qualifications(self) -> Iterator[Regression]:
        """A condition that comes or goes beside a formula is a change of that formula."""
        pairs = [(old, new) for new, old in self.matching.pairs.items() if not old.aside]
        for side, pieces in enumerate((self.gone, self.matching.come)):
            asides = grouped(pieces, lambda piece: piece.formula if piece.aside else None)
            for formula, (old, new) in {pair[side].formula: pair for pair in pairs}.items():
                is_comparable = not (old.formula.is_of_the_first_format or self.is_untouched(old.formula))
                if formula in asides and is_comparable:
                    yield _requalified(old, new, tuple(asides[formula]), gained=bool(side))


def _requalified(old: Piece, new: Piece, asides: tuple[Piece, ...], *, gained: bool) -> Regression:
    return Regression(
        f"It has {'gained' if gained else 'lost'} a condition or some words since it was locked.",
        new.formula.document,
        new.formula.file,
        new.formula.line_at((asides[0] if gained else new).offset),
        before=record_of(old),
        change=change_between(old.formula.text, new.formula.text),
        old=() if gained else asides,
        new=asides if gained else (),
    )


def is_assumable(piece: Piece) -> bool:
    """It is no claim, so other steps may take it for granted."""
    return all(step.verdict is Verdict.STATED for step in piece.steps)


def _goes_on(first: Piece, second: Piece) -> bool:
    return second.goes_on and first.right.symbols == second.left.symbols


def _equal_sides(old: Piece, new: Piece) -> Iterator[Equation]:
    """If a = b was proved, and a = c is, then b = c."""
    if old.sign.symbols == new.sign.symbols == ("=",) and not any(step.provided for step in new.steps):
        if old.left.symbols == new.left.symbols:
            yield old.right.symbols, new.right.symbols
        if old.right.symbols == new.right.symbols:
            yield old.left.symbols, new.left.symbols
