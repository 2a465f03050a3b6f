"""A proof of a step from what the notes assume, and from as little else as will do."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from chalkcheck.argument import ranges
from chalkcheck.argument.trials import convexity
from chalkcheck.kernel.assertions import hypotheses_of
from chalkcheck.kernel.logic import establishes
from chalkcheck.kernel.sequent import Sequent
from chalkcheck.kernel.theorem import Theorem, require
from chalkcheck.library.index import entry_at
from chalkcheck.notions.defined.same_law import worded
from chalkcheck.prove.outline import outline
from chalkcheck.prove.provisos import EACH, plainly, provisos
from chalkcheck.prove.samples import is_numerical
from chalkcheck.prove.search import DEEPEST, WORK, Prover, concluded
from chalkcheck.prove.sharing import once_for_a_step, shared
from chalkcheck.prove.witness import is_satisfiable, shows_a_contradiction
from chalkcheck.refute.search import find_witness
from chalkcheck.steps import Outcome, Premise, Verdict
from chalkcheck.terms import (
    FALSE,
    INFINITE,
    INTEGER,
    REAL,
    RELATIONS,
    TRUE,
    Op,
    Sort,
    SortError,
    Term,
    all_of,
    fresh,
)
from chalkcheck.terms.printing import latex

# Most proofs in notes take a tenth of this, and nearly all the time goes on attempts that fail.
EFFORT = 0.02
_PLAIN = 10  # parts, of a proviso that is read at a glance


@dataclass(frozen=True)
class Grounds:
    """What a proof may use."""

    assumed: tuple[Term, ...] = ()  # the text assumes these
    granted: tuple[Term, ...] = ()  # it does not, so those that are used must be listed
    said: tuple[Term, ...] = ()  # nor these, but it has asserted them
    theorems: tuple[Premise, ...] = ()  # of the library

    @property
    def facts(self) -> tuple[Term, ...]:
        return (*self.assumed, *self.said, *self.granted)

    def granting(self, more: Sequence[Term]) -> "Grounds":
        return replace(self, granted=tuple(dict.fromkeys((*self.granted, *more))))


@dataclass(frozen=True)
class Proof:
    provided: tuple[Term, ...]  # what was granted and used, and then what definedness needs
    outline: tuple[str, ...]
    only_definedness: bool
    uses: tuple[str, ...] = ()

    def outcome(self, also: Sequence[str] = ()) -> Outcome:
        provided = (*dict.fromkeys(in_words(x) for x in map(plainly, self.provided) if x != TRUE), *also)
        proved = Outcome(Verdict.PROVED, "The kernel accepted a proof.", uses=self.uses, outline=self.outline)
        if not provided:
            return proved
        reason = (
            "It holds wherever both sides are defined."
            if self.only_definedness and not also
            else "It holds under conditions that the text does not assume here."
        )
        return replace(proved, verdict=Verdict.CONDITIONAL, reason=reason, provided=provided)


def in_words(proviso: Term) -> str:
    if shape := convexity(proviso):
        return rf"{latex(*proviso.free)} \text{{ is {shape}}}"
    return worded(proviso) or latex(proviso)


class Search:
    """The search for a proof from some grounds. Given more work, it goes on from where it stopped."""

    def __init__(
        self, claim: Term, grounds: Grounds, deepest: int = DEEPEST, induction: Term | None = None
    ) -> None:
        self.claim, self.grounds, self.deepest, self.induction = claim, grounds, deepest, induction
        self.prover = Prover(grounds.facts, grounds.theorems, effort=0)
        self.effort = 0.0
        self.is_unfinished = True
        self.gave_up = False  # with most of its work left, as the claim fails in a rough model

    def run(self, effort: float) -> Proof | None:
        self.effort += effort
        self.prover.allow(effort)
        work = self.prover.search.work
        theorem = self.prover.where_defined(self.claim, self.induction, self.deepest)
        if memory := shared():
            memory.spent += work - self.prover.search.work
        self.is_unfinished = theorem is None and (self.prover.is_weary or self.deepest < DEEPEST)
        self.gave_up = theorem is None and self.prover.search.work > 0.75 * WORK * self.effort
        return None if theorem is None else self._with_provisos(theorem)

    def insist(self) -> None:
        self.deepest, self.prover.insists = DEEPEST, True

    def _with_provisos(self, proof: Theorem) -> Proof | None:
        claim, grounds = self.claim, self.grounds
        said = [each for each in grounds.said if _is_used(each, proof)]
        plain = [each for each in grounds.granted if _is_used(each, proof)]
        needed = _provisos(claim, (*grounds.assumed, *said, *plain))
        if any(each.size > _PLAIN or each.op is Op.OR for each in needed):  # Ranges may read better.
            wider = list(dict.fromkeys((*plain, *ranges.evident(claim, grounds.assumed))))
            fewer = _provisos(claim, (*grounds.assumed, *said, *wider))
            plain, needed = (wider, fewer) if all_of(fewer).size < all_of(needed).size else (plain, needed)
        facts = (*grounds.assumed, *said, *plain, *needed)
        prover = Prover(facts, effort=EFFORT)
        tries = (
            prover.definedness(claim, each=each * EACH) for each in (2, 8) if all(x.free for x in needed)
        )
        if (definedness := next((each for each in tries if each is not None), None)) is None:
            return None
        theorem = concluded(claim, proof, definedness)
        cited = {each.key: each.sequent for each in grounds.theorems if each.sequent in theorem.citations}
        require(establishes(theorem, Sequent(facts, claim), cited.values()), "another step was proved")
        assumed, plain = ([x for x in some if _is_used(x, theorem)] for some in (grounds.assumed, plain))
        if not self._is_consistent((*assumed, *plain, *needed), said, theorem):
            return None
        if _deny_its_premise((*said, *plain, *needed), claim, assumed):
            return None
        titles = (f"From the library: {entry.title}." for key in cited if (entry := entry_at(key)))
        lines = (*titles, *outline(self.prover.search, theorem))
        return Proof((*said, *plain, *needed), lines, not (said or plain), tuple(cited))

    def _is_consistent(self, facts: Sequence[Term], said: Sequence[Term], proof: Theorem) -> bool:
        """Contradictory grounds would prove anything, so they need a witness.

        An earlier formula about sums, means or functions may have none that is simple enough to find. It will
        do if the lines of the proof agree with each other, and the search that proved the claim cannot also
        prove it with an arbitrary term added.
        """
        claim, elementary = self.claim, (*facts, *filter(is_numerical, said))
        if elementary and not is_satisfiable(elementary):
            return False
        if len(elementary) == len(facts) + len(said) or find_witness((*facts, *said)):
            return True
        if shows_a_contradiction(proof, (*facts, *said)):
            return False
        prover = Prover((*facts, *said), effort=0)
        for absurd in _absurdities(claim, (*facts, *said)):
            prover.ensure(self.effort)
            if prover.where_defined(absurd, deepest=min(self.deepest, 2)):
                return False
        return True


def _deny_its_premise(provided: Sequence[Term], claim: Term, assumed: Sequence[Term]) -> bool:
    """Provisos under which the A of "A, so B" cannot hold would prove any B."""
    if claim.op not in (Op.IMPLIES, Op.IFF) or not provided:
        return False
    with_it = (*assumed, claim.args[0])
    denial = Prover((*with_it, *provided), effort=2 * EFFORT).find(FALSE, deepest=1)
    return denial is not None and not is_contradictory(with_it)


def _absurdities(claim: Term, facts: Sequence[Term]) -> Iterator[Term]:
    """What grounds would prove that leave nothing to the claim: that anything may be added to it."""
    if claim.op not in RELATIONS or claim.op is Op.NE or claim.args[1].sort == INFINITE:
        yield FALSE
        return
    left, right = claim.args
    with suppress(SortError):
        yield claim.with_args(left, right + fresh("z", [claim, *facts], _wide(right.sort)))


def find_proof(claim: Term, grounds: Grounds, effort: float = 3 * EFFORT) -> Proof | None:
    return Search(claim, grounds).run(effort)


@once_for_a_step
def _provisos(claim: Term, assumed: tuple[Term, ...]) -> tuple[Term, ...]:
    return provisos(claim, Prover(assumed, effort=EFFORT * 0.6))


def _is_used(fact: Term, theorem: Theorem) -> bool:
    return not theorem.hypotheses.isdisjoint(hypotheses_of(Sequent((fact,), TRUE)))


def _wide(sort: Sort) -> Sort:
    return REAL if sort == INTEGER else sort


@once_for_a_step
def is_contradictory(facts: tuple[Term, ...]) -> bool:
    return Prover(facts, effort=EFFORT / 2).find(FALSE, deepest=0) is not None
