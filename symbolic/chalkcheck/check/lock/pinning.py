"""A formula that a script's theorem names may not change at all, even if only the notes are checked."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from chalkcheck.check.findings import Finding
from chalkcheck.check.lock.editions import Difference
from chalkcheck.check.lock.entries import Formula, Lock, Pin, Record
from chalkcheck.check.lock.forms import ways_to_agree
from chalkcheck.check.lock.marking import change_between
from chalkcheck.check.lock.pieces import pieces_of
from chalkcheck.check.lock.present import Present
from chalkcheck.check.lock.questions import AreEqual, Examiner, HasLostAFact, Spot
from chalkcheck.check.lock.regressions import Regression, of_step
from chalkcheck.check.pins import is_in_notes_of, named_among, pinned


def broken_pins(locked: Lock, unchecked: Lock, present: Present, examiner: Examiner) -> Iterator[Regression]:
    steps = list(present.findings)
    names = {_name(step.pin) for step in steps if step.pin}
    pins = locked.pins
    for step in steps:
        if now := step.pin:
            finding = present.findings[step]
            same = [(old, formula) for old, formula in pins if _name(old) == _name(now)]
            # To name the formula of a theorem in another way does not confirm it.
            same = same or [
                (old, formula)
                for old, formula in pins
                if formula.label == finding.label and _name(old) not in names
            ]
            if same and all(_is_broken(old, now, examiner) for old, _ in same):
                yield _regression(*same[0], now, step, finding)
    for old, formula in unchecked.pins:
        notes = [step for step in steps if is_in_notes_of(old, present.findings[step])]
        findings = [present.findings[step] for step in notes]
        now = pinned(old, findings, present.snapshots[old.document]) if notes else old
        if _is_broken(old, now, examiner):
            step = _likest(old, [notes[position] for position in named_among(findings, old)] or notes)
            yield _regression(old, formula, now, step, present.findings[step])


def _name(pin: Pin) -> tuple[str, str, str]:
    return pin.notes, pin.label, pin.text


def _is_broken(old: Pin, now: Pin, examiner: Examiner) -> bool:
    if old.meaning == now.meaning:
        return False
    if old.edition is None:
        return _is_broken_in_the_first_format(old, now, examiner)
    difference = Difference(old.edition, now.edition)
    return not (difference.same_text or (difference.trusts_typing and old.wording == now.wording))


def _is_broken_in_the_first_format(old: Pin, now: Pin, examiner: Examiner) -> bool:
    """It kept the formula as it was printed then, which is now read again."""
    before, after = pieces_of(old.formula), pieces_of(now.formula)
    if not (now.spots and now.edition) or len(before) != len(after):
        return True
    examiner, spots = (
        examiner.knowing(now.document, now.edition),
        [Spot(now.document, *each) for each in now.spots],
    )
    for pair in zip(before, after, strict=True):
        ways = [
            [AreEqual(replace(spots[0], step=None), *each) for each in way]
            for way in ways_to_agree(*pair, {})
        ]
        if not any(examiner.affirmed(way) == set(way) for way in ways):
            return True
    return len(spots) == 1 and bool(examiner.affirmed([HasLostAFact(spots[0], "", meaning=old.meaning)]))


def _likest(pin: Pin, steps: Sequence[Record]) -> Record:
    """The step that the named formula has most likely become."""
    suspects = [step for step in steps if step.claim not in pin.formula] or steps
    named = pieces_of(pin.formula)
    return max(suspects, key=lambda step: max(map(pieces_of(step.claim)[0].likeness, named)))


def _regression(old: Pin, script: Formula, now: Pin, step: Record, finding: Finding) -> Regression:
    reason = (
        f"The formula of {old.notes} that a theorem of {script.file} names has changed or gone. "
        f"If that is meant, run `chalkcheck lock {script.file}`."
    )
    regression = of_step(reason, finding, step, script.steps[0])
    return replace(regression, change=change_between(old.formula, now.formula))
