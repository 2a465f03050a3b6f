"""What counts as a regression against the lock. Each function gives a sentence, or "" if all is well."""

from collections.abc import Iterator, Mapping, Sequence

from chalkcheck.check.findings import Finding, Pin
from chalkcheck.check.lock.file import Entry
from chalkcheck.check.lock.likeness import is_renaming
from chalkcheck.steps import ALARMS, ESTABLISHED, Verdict


def holds_alarm(before: Entry, now: Finding) -> bool:
    """The text counts too, as a later chalkcheck may read it into another term."""
    return before.verdict in ALARMS and (before.written == now.written or _is_renamed(before, now))


def regression(before: Entry, now: Finding, former_claims: Mapping[str, str]) -> str:
    """`former_claims` gives the locked form of each edited claim, since a proviso may be one."""
    if before.verdict not in ESTABLISHED or before.is_unchanged_in(now):
        return ""  # An unchanged step is as true as it was.
    if not (loss := _loss(before, now, former_claims)):
        return ""
    afar = before.claim == now.claim and now.outcome.verdict is not Verdict.UNREAD
    return f"It was {before.verdict} when locked, and {loss}." + " What changed is its context." * afar


def _loss(before: Entry, now: Finding, former_claims: Mapping[str, str]) -> str:
    match now.outcome.verdict:
        case Verdict.PROVED:
            return ""
        case Verdict.CONDITIONAL:
            return "now needs a new proviso" if _needs_more(before, now, former_claims) else ""
        case Verdict.STATED:
            return "is now only stated"
        case Verdict.UNREAD:
            return "can no longer be read"
    return "now has a counterexample" if now.outcome.counterexample else "has lost its proof"


def broken_pins(lock: Sequence[Entry], present: Sequence[Entry]) -> Iterator[tuple[int, Entry]]:
    """The position of each step of `matches` whose formula has changed, and the locked step that named it."""
    locked = [(entry.pin, entry) for entry in lock if entry.pin]
    names = {_name(entry.pin) for entry in present if entry.pin}
    for position, now in enumerate(present):
        if pin := now.pin:
            same = [(old, entry) for old, entry in locked if _name(old) == _name(pin)]
            # To name the formula of a theorem in another way does not confirm it.
            same = same or [
                (old, entry) for old, entry in locked if entry.label == now.label and _name(old) not in names
            ]
            if same and all(old.meaning != pin.meaning for old, _ in same):
                yield position, same[0][1]


def _name(pin: Pin) -> tuple[str, str, str]:
    return pin.notes, pin.label, pin.text


def pin_broken(before: Entry) -> str:
    assert before.pin is not None
    return (
        f"The formula of {before.pin.notes} that a theorem of {before.file} names has changed or gone. "
        f"If that is meant, run `chalkcheck lock {before.file}`."
    )


def _is_renamed(before: Entry, now: Finding) -> bool:
    """The terms may differ though only a letter does, as the reader takes μ for a constant, say."""
    return before.shape == now.shape or is_renaming(before.claim, now.claim)


def _needs_more(before: Entry, now: Finding, former_claims: Mapping[str, str]) -> bool:
    provided = now.outcome.provided
    if before.claim != now.claim and _is_renamed(before, now):
        return len(provided) > len(before.provided)
    return any(
        each not in before.provided and former_claims.get(each) not in before.provided for each in provided
    )
