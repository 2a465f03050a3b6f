"""Steps and their verdicts: what the readers hand to the checker, and the checker to the reports."""

from dataclasses import dataclass, field
from enum import StrEnum, auto
from functools import cached_property

from chalkcheck.hints import Reading
from chalkcheck.kernel.sequent import Lemma, Sequent, as_meant
from chalkcheck.notions.registry import notions_in
from chalkcheck.notions.unfolding import Unfolding, unfolding
from chalkcheck.remarks import Alarm, Example, Place
from chalkcheck.terms import Term, unfold


class Role(StrEnum):
    CLAIM = auto()
    DISPROOF = auto()  # a script says that the claim is false
    DEFINITION = auto()
    HYPOTHESIS = auto()
    CITATION = auto()
    REPEAT = auto()
    MENTION = auto()  # it is no step, and is listed for what is wrong with it
    UNREAD = auto()


class Origin(StrEnum):
    SCRIPT = auto()
    NOTES = auto()
    QUERY = auto()  # `decide` and `chalkcheck claim`


@dataclass(frozen=True)
class Premise:
    """An earlier step that a proof may use.

    The variables in `instance` are replaced, those in `general` are quantified, and the rest are shared.
    Those of its assumptions that the user of the premise does not make become its conditions.
    """

    key: str
    sequent: Sequent
    instance: tuple[tuple[Term, Term], ...] = ()
    general: tuple[Term, ...] = ()
    name: str = ""  # of the result that a script cites, for messages


@dataclass(frozen=True)
class Step:
    """One link of a chain, with all that is known where it stands."""

    key: str  # unique in a run
    place: Place
    origin: Origin
    role: Role
    claim: Term | None  # None if unread
    assumptions: tuple[Term, ...] = ()
    definitions: tuple[tuple[Term, Term], ...] = ()  # a variable and its value, which may use earlier ones
    premises: tuple[Premise, ...] = ()
    complete: bool = True  # the context is all there, so a counterexample refutes the step
    label: str = ""  # the name of its equation or theorem
    remark: str = ""  # why it is unread, or stated
    induction: Term | None = None  # the variable of a proof by induction that the author asks for
    example: tuple[tuple[Term, Term], ...] = ()  # the author's values: of a witness, or of a counterexample
    written: str = ""  # in notes, the link as the author typed it; the lock recognises it by this too
    reading: Reading = field(default_factory=Reading)
    alarm: Alarm | None = None  # it stands unless the step is established
    unusual: frozenset[str] = frozenset()  # the conventions of its notions that are not to be followed

    @cached_property
    def notions(self) -> Unfolding | None:
        """What writes out its notions, if it has any."""
        assert self.claim is not None
        if not notions_in(self.claim, *self.assumptions, *(value for _, value in self.definitions)):
            return None
        claim, *assumed = (unfold(each, self.definitions) for each in (self.claim, *self.assumptions))
        return unfolding(claim, tuple(assumed), self.unusual)

    def __getstate__(self) -> dict[str, object]:
        return {name: value for name, value in vars(self).items() if name != "notions"}

    def unfold(self, term: Term) -> Term:
        term = unfold(term, self.definitions)
        return notions(term) if self.claim is not None and (notions := self.notions) else term

    @property
    def written_out(self) -> tuple[Term, ...]:
        """Its assumptions, with its definitions and notions written out."""
        return self.notions.assumptions if self.notions else tuple(map(self.unfold, self.assumptions))

    @property
    def sequent(self) -> Sequent:
        """What the step asserts, with its definitions and notions written out."""
        assert self.claim is not None
        kind = Lemma if self.origin is Origin.SCRIPT and self.role is Role.CLAIM else Sequent
        return kind(tuple(map(as_meant, self.written_out)), as_meant(self.unfold(self.claim), claimed=True))


class Verdict(StrEnum):
    PROVED = auto()
    CONDITIONAL = auto()
    TESTED = auto()
    REFUTED = auto()
    SUSPECT = auto()
    STATED = auto()
    OPEN = auto()
    UNREAD = auto()


ESTABLISHED = (Verdict.PROVED, Verdict.CONDITIONAL)
ALARMS = (Verdict.REFUTED, Verdict.SUSPECT)
COUNTEREXAMPLE = "counterexample"  # the rule behind every `refuted`


@dataclass(frozen=True)
class Outcome:
    """What was found out about a step. It is plain data, as theorems stay in their worker."""

    verdict: Verdict
    reason: str
    provided: tuple[str, ...] = ()  # the provisos, in LaTeX
    counterexample: Example | None = None
    suggestion: str | None = None  # the corrected step, or the assumption or comment that would settle it
    tested: int = 0  # how many admissible points met the claim
    uses: tuple[str, ...] = ()  # the keys of the premises that the proof used
    rests_on: tuple[str, ...] = ()  # the keys of the cited results beneath it, however deep
    outline: tuple[str, ...] = ()  # the proof in a few lines of prose, with mathematics between $ signs
    needs: tuple[str, ...] = ()  # the leaps of an undecided step that were not closed, in LaTeX
    interrupted: bool = False  # the clock or a crash ended the search, so another run may do better
    rule: str | None = None  # the name of the rule behind an alarm


@dataclass(frozen=True)
class Result:
    step: Step
    outcome: Outcome
