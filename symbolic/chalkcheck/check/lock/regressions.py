"""What has become worse since the lock."""

from dataclasses import dataclass

from chalkcheck.check.findings import Finding
from chalkcheck.check.lock.entries import Record, Statement
from chalkcheck.check.lock.marking import Change
from chalkcheck.check.lock.pieces import Piece
from chalkcheck.steps import ESTABLISHED, Verdict


@dataclass(frozen=True, eq=False)
class Regression:
    reason: str  # a sentence
    document: str
    file: str
    line: int
    step: Record | None = None  # the present one, if it is about a step
    before: Record | None = None  # what the lock has in its place
    change: Change | None = None
    # What the lock must keep, and what it must not take in, until this is accepted.
    old: tuple[Piece, ...] = ()
    new: tuple[Piece, ...] = ()
    statements: tuple[Statement, Statement] | None = None


def of_step(reason: str, finding: Finding, step: Record, before: Record | None) -> Regression:
    return Regression(reason, finding.document, finding.file, finding.line, step, before)


def record_of(piece: Piece) -> Record:
    """A piece that is no step counts as stated."""
    return piece.steps[0] if piece.steps else Record(Verdict.STATED, piece.text, piece.text)


def loss(before: Record, now: Finding, *, needs_more: bool) -> str:
    """What has happened to its proof, as a sentence. It is empty if nothing has."""
    verdict = now.outcome.verdict
    if before.verdict not in ESTABLISHED or (verdict in ESTABLISHED and not needs_more):
        return ""
    fates = {
        Verdict.PROVED: "now rests on a new citation",
        Verdict.CONDITIONAL: "now needs a new proviso",
        Verdict.STATED: "is now only stated",
        Verdict.UNREAD: "can no longer be read",
    }
    fate = fates.get(
        verdict, "now has a counterexample" if now.outcome.counterexample else "has lost its proof"
    )
    return f"It was {before.verdict} when locked, and {fate}."
