"""A proof of a step from what the notes assume, and from as little else as will do."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache

from chalkcheck.check.notes import ranges
from chalkcheck.check.notes.trials import second_look
from chalkcheck.kernel.assertions import hypotheses_of
from chalkcheck.kernel.logic import establishes
from chalkcheck.kernel.sequent import Sequent
from chalkcheck.kernel.theorem import Theorem, require
from chalkcheck.prove.outline import outline
from chalkcheck.prove.provisos import EACH, provisos
from chalkcheck.prove.samples import is_numerical
from chalkcheck.prove.search import DEEPEST, Prover
from chalkcheck.refute.search import find_witness
from chalkcheck.steps import Outcome, Verdict
from chalkcheck.terms import FALSE, INTEGER, REAL, RELATIONS, TRUE, Op, Sort, SortError, Term, fresh, subterms
from chalkcheck.terms.printing import latex

# Most proofs in notes take a tenth of this, and nearly all the time goes on attempts that fail.
EFFORT = 0.02


@dataclass(frozen=True)
class Grounds:
    """What a proof may use."""

    assumed: tuple[Term, ...] = ()  # the text assumes these
    granted: tuple[Term, ...] = ()  # it does not, so those that are used must be listed
    said: tuple[Term, ...] = ()  # nor these, but it has asserted them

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
        provided = (*map(latex, self.provided), *also)
        proved = Outcome(Verdict.PROVED, "The kernel accepted a proof.", uses=self.uses, outline=self.outline)
        if not provided:
            return proved
        reason = (
            "It holds wherever both sides are defined."
            if self.only_definedness and not also
            else "It holds under conditions that the text does not assume here."
        )
        return replace(proved, verdict=Verdict.CONDITIONAL, reason=reason, provided=provided)


def find_proof(
    claim: Term, grounds: Grounds, effort: float | None = None, deepest: int = DEEPEST
) -> Proof | None:
    """With no effort given, the search goes on for longer if the claim holds at many points."""
    prover = Prover(grounds.facts, effort=effort or EFFORT)
    proof = prover.where_defined(claim, deepest=deepest)
    if proof is None and effort is None and not second_look(claim, grounds.facts).counterexample:
        prover.allow((5 if claim.op is not Op.EQ and is_numerical(claim) else 2) * EFFORT)
        proof = prover.where_defined(claim, deepest=deepest)
    if proof is None:
        return None
    said = [each for each in grounds.said if _is_used(each, proof)]
    plain = [each for each in grounds.granted if _is_used(each, proof)]
    needed = _provisos(claim, (*grounds.assumed, *said, *plain))
    if any(part.op is Op.OR for part in subterms(*needed)) or any(each.op is Op.FORALL for each in needed):
        plain = list(dict.fromkeys((*plain, *ranges.evident(claim, grounds.assumed))))  # they read better
        needed = _provisos(claim, (*grounds.assumed, *said, *plain))
    facts = (*grounds.assumed, *said, *plain, *needed)
    wider = Prover(facts, effort=EFFORT)
    definedness = wider.definedness(claim, each=2 * EACH) if all(each.free for each in needed) else None
    if definedness is None:
        return None
    theorem = wider.conclude(claim, proof, definedness)
    require(establishes(theorem, Sequent(facts, claim)), "another step was proved")
    assumed, plain = ([each for each in some if _is_used(each, theorem)] for some in (grounds.assumed, plain))
    if not _is_consistent(claim, (*assumed, *plain, *needed), said, deepest):
        return None
    return Proof((*said, *plain, *needed), outline(prover.search, theorem), not (said or plain))


@lru_cache(maxsize=64)
def _provisos(claim: Term, assumed: tuple[Term, ...]) -> tuple[Term, ...]:
    return provisos(claim, Prover(assumed, effort=EFFORT * 0.6))


def _is_used(fact: Term, theorem: Theorem) -> bool:
    return not theorem.hypotheses.isdisjoint(hypotheses_of(Sequent((fact,), TRUE)))


def _is_consistent(claim: Term, facts: Sequence[Term], said: Sequence[Term], deepest: int) -> bool:
    """Contradictory grounds would prove anything, so they need a witness.

    An earlier formula about sums, means or functions may have none that is simple enough to find. It will do
    if the search that proved the claim cannot also prove it with an arbitrary term added.
    """
    elementary = (*facts, *filter(is_numerical, said))
    if elementary and not find_witness(elementary):
        return False
    if len(elementary) == len(facts) + len(said):
        return True
    absurd = FALSE
    with suppress(SortError):
        if claim.op in RELATIONS and claim.op is not Op.NE:
            left, right = claim.args
            absurd = claim.with_args(left, right + fresh("z", [claim, *facts, *said], _wide(right.sort)))
    return Prover((*facts, *said), effort=2 * EFFORT).where_defined(absurd, deepest=min(deepest, 2)) is None


def _wide(sort: Sort) -> Sort:
    return REAL if sort == INTEGER else sort


def is_contradictory(facts: Sequence[Term]) -> bool:
    return Prover(facts, effort=EFFORT / 2).find(FALSE, deepest=0) is not None
