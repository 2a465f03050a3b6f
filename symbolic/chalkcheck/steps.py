"""Steps and their verdicts: what the readers hand to the checker, and the checker to the reports."""

from dataclasses import dataclass
from enum import StrEnum, auto
from functools import cached_property

from chalkcheck.kernel.sequent import Lemma, Sequent, as_meant
from chalkcheck.notions.registry import notions_in
from chalkcheck.notions.unfolding import Unfolding, unfolding
from chalkcheck.terms import Term, unfold


@dataclass(frozen=True)
class Place:
    """A span of a file that the author edits. Lines and columns count from 1, and columns in characters."""

    file: str
    line: int
    source: str  # the text of that line
    column: int = 0  # 0 if only the line is known
    end_line: int = 0
    end_column: int = 0  # of the first character after the span


@dataclass(frozen=True)
class Fix:
    """An edit that would likely mend a slip."""

    place: Place  # the span to replace, which lies within one line
    text: str


@dataclass(frozen=True)
class Alarm:
    """What a rule of form has found in a formula."""

    rule: str
    message: str  # with mathematics between $ signs
    place: Place  # the part that is wrong
    fix: Fix | None = None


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
class Offer:
    """Something that notes have said without assuming it here. A proof lists it, unless it is proved."""

    statement: Term  # with the step's definitions not written out
    law: Term | None = None  # the same for all values of the symbols that stand for any
    sources: tuple[Sequent, ...] = ()  # the steps that say it. It is void unless all are among the premises
    near: bool = True  # it was said in this section, or is cited
    stated: bool = False  # it is a definition or a hypothesis
    on_trust: bool = True  # else it is of use only if its sources are established, as a proof's lines are
    cited: bool = False  # the author points to it
    usual: bool = False  # it goes without saying, as that a density has the integral 1
    choices: tuple[tuple[Term, Term], ...] = ()  # the values that it has for some letters of its sources


@dataclass(frozen=True)
class Reading:
    """How sure the reader is of a step and of its context."""

    alternatives: tuple[Term, ...] = ()  # other ways to read the claim
    offers: tuple[Offer, ...] = ()  # the most relevant first
    declared: tuple[Term, ...] = ()  # those of the assumptions that come from comments
    guessed: tuple[Term, ...] = ()  # symbols taken with no evidence as integers, or as constant under an E
    foreign: bool = False  # the text works in another arithmetic too, as of complex numbers or residues
    theorems: tuple[str, ...] = ()  # the usual names of those that the author cites here
    helped: bool = False  # a comment gives its reason or a stepping stone, or it is such a stone
    dependent: bool = False  # the text has denied or disclaimed independence
    hedge: str = ""  # why a counterexample would not show a mistake
    disowned: bool = False  # the hedge is that the text calls it into question
    doubted: tuple[str, ...] = ()  # if the hedge is only that a hypothesis may be missing, the letters in it
    ignored: tuple[str, ...] = ()  # the rules that a comment or the settings turn off here
    loose: bool = False  # hypotheses such as "f is convex" were left out: they may explain an inequality
    restates: Term | None = None  # the formula before it, if the text offers it as another form of that
    following: Term | None = None  # the next link of its chain
    markdown: bool = False  # comments are spelled as in Markdown
    rivals: tuple[tuple[str, Term], ...] = ()  # a proviso, and the claim as it is read without that
    presumable: tuple[Term, ...] = ()  # what custom may add: that n is whole, that σ-algebras are nested
    laws: tuple[Term, ...] = ()  # facts about one index, as they are if meant for every index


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
    reading: Reading = Reading()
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


@dataclass(frozen=True)
class Reference:
    """A script's word that one of its theorems proves a formula of the notes."""

    theorem: str  # the key of the theorem's step
    place: Place  # where the script says so
    notes: str  # the path of the notes
    label: str = ""  # the formula's label there,
    text: str = ""  # or else a piece of it as it is typed, which no other formula contains
    symbols: tuple[tuple[str, Term], ...] = ()  # a symbol of the notes, and what the script has in its place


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
class Example:
    """A counterexample as it is reported. All of its text is LaTeX."""

    values: tuple[tuple[str, str], ...]  # a symbol and its value
    sides: tuple[str, str] | None = None  # the values of the two sides of the claim
    table: tuple[tuple[str, ...], ...] = ()  # a finite law: a row of headings, then a row for each outcome
    along: str = ""  # a quantity that was varied, to plot the sides
    profile: tuple[tuple[float, float, float], ...] = ()  # its values, each with those of the two sides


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
