"""A proof of a step from what the notes assume, and from as little else as will do."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from chalkcheck.check.notes.trials import second_look, trial
from chalkcheck.kernel.definedness import hypotheses_of
from chalkcheck.kernel.logic import establishes
from chalkcheck.kernel.sequent import Sequent
from chalkcheck.kernel.theorem import Theorem, require
from chalkcheck.prove.outline import outline
from chalkcheck.prove.provisos import EACH, provisos
from chalkcheck.prove.samples import is_numerical
from chalkcheck.prove.search import DEEPEST, Prover
from chalkcheck.refute.search import find_witness
from chalkcheck.steps import Outcome, Premise, Verdict
from chalkcheck.terms import FALSE, TRUE, Op, Term, all_of, implies
from chalkcheck.terms.printing import latex

# Most proofs in notes take a tenth of this, and nearly all the time goes on attempts that fail.
EFFORT = 0.02


@dataclass(frozen=True)
class Grounds:
    """What a proof may use."""

    assumed: tuple[Term, ...] = ()  # the text assumes these
    granted: tuple[Term, ...] = ()  # it does not, so those that are used must be listed
    premises: tuple[Premise, ...] = ()

    @property
    def facts(self) -> tuple[Term, ...]:
        return (*self.assumed, *self.granted)

    def granting(self, more: Sequence[Term]) -> "Grounds":
        return replace(self, granted=tuple(dict.fromkeys((*self.granted, *more))))


@dataclass(frozen=True)
class Proof:
    provided: tuple[Term, ...]  # what was granted and used, and then what definedness needs
    uses: tuple[str, ...]
    outline: tuple[str, ...]
    only_definedness: bool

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
    prover = Prover(grounds.facts, grounds.premises, effort or EFFORT)
    proof = prover.where_defined(claim, deepest=deepest)
    if proof is None and effort is None and not second_look(claim, grounds.facts).counterexample:
        prover.allow((5 if claim.op is not Op.EQ and is_numerical(claim) else 2) * EFFORT)
        proof = prover.where_defined(claim, deepest=deepest)
    if proof is None:
        return None
    needed = _provisos(claim, grounds.assumed)
    wider = Prover((*grounds.facts, *needed), grounds.premises, EFFORT)
    definedness = wider.definedness(claim, each=2 * EACH) if all(each.free for each in needed) else None
    if definedness is None:
        return None
    theorem = wider.conclude(claim, proof, definedness)
    sequent, offered = Sequent((*grounds.facts, *needed), claim), [each.sequent for each in grounds.premises]
    require(establishes(theorem, sequent, offered), "another step was proved")
    cited = [premise for premise in grounds.premises if premise.sequent in theorem.citations]
    granted = [each for each in grounds.granted if _is_used(each, theorem)]
    if granted:
        implied = Prover((*grounds.assumed, *granted), effort=EFFORT / 2)
        needed = tuple(each for each in needed if not implied.follows(each, (), 0))
    relevant = [each for each in grounds.assumed if is_numerical(each) or _is_used(each, theorem)]
    if not is_consistent((*relevant, *granted, *needed), cited):
        return None
    keys = tuple(premise.key for premise in cited)
    return Proof((*granted, *needed), keys, outline(prover.search, theorem), not granted)


def long_shot(claim: Term, grounds: Grounds, deepest: int) -> Proof | None:
    """An attempt with little hope."""
    return find_proof(claim, grounds, EFFORT, deepest)


@lru_cache(maxsize=64)
def _provisos(claim: Term, assumed: tuple[Term, ...]) -> tuple[Term, ...]:
    return provisos(claim, Prover(assumed, effort=EFFORT * 0.6))


def _is_used(fact: Term, theorem: Theorem) -> bool:
    return not theorem.hypotheses.isdisjoint(hypotheses_of(Sequent((fact,), TRUE)))


def proposition(premise: Premise) -> Term:
    return implies(all_of(premise.sequent.assumptions), premise.sequent.claim)


def is_consistent(facts: tuple[Term, ...], premises: Sequence[Premise] = ()) -> bool:
    """Contradictory grounds would prove anything. The facts need a witness, and so do elementary premises."""
    elementary = [each.sequent.claim for each in premises if is_numerical(each.sequent.claim)]
    doubtful = [claim for claim in elementary if trial(claim, facts).counterexample]
    if (facts or doubtful) and not find_witness((*facts, *doubtful)):
        return False
    return len(elementary) == len(premises) or not is_contradictory(facts, premises)


def is_contradictory(facts: Sequence[Term], premises: Sequence[Premise] = ()) -> bool:
    return Prover(facts, premises, EFFORT / 2).find(FALSE, deepest=0) is not None
