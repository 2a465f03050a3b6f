"""The attempts to prove a step, from the least that will do to all that the text offers."""

from contextlib import suppress
from dataclasses import replace

from chalkcheck.check.notes import ranges
from chalkcheck.check.notes.proofs import EFFORT, Grounds, Proof, find_proof, is_contradictory, trial
from chalkcheck.prove.samples import is_numerical
from chalkcheck.prove.search import Prover
from chalkcheck.read.symbols import recast, variables
from chalkcheck.steps import Step
from chalkcheck.terms import Function, Op, SortError, Term, equal, substitute, subterms, variable
from chalkcheck.terms.opaque import spine
from chalkcheck.terms.printing import latex


def relevant(step: Step) -> tuple[Term, ...]:
    """The assumptions, without the costly ones that do not speak of the step's own functions and variables."""
    sequent = step.sequent
    own = set(variables(sequent.claim))

    def speaks_of_it(fact: Term) -> bool:
        subjects = [each for each in variables(fact) if each.random or isinstance(each.sort, Function)]
        return (
            not subjects
            or not own.isdisjoint(subjects)
            or (fact.op is Op.EQ and not own.isdisjoint(fact.args))
        )

    return tuple(filter(speaks_of_it, sequent.assumptions))


def proof_alone(step: Step) -> Proof | None:
    """A proof from the least context in which the step holds at the points tried."""
    assert step.claim is not None
    claim, grounds = step.sequent.claim, Grounds(relevant(step))
    if step.definitions or not all(map(is_numerical, grounds.facts)):
        bare = trial(step.claim, ())
        if bare.counterexample is None and (proof := find_proof(step.claim, Grounds())) is not None:
            return _discharged(step, proof)
        if bare.counterexample is None and bare.tested:
            return None
    ladder = [(), ranges.positive(claim, grounds.facts), ranges.fractional(claim, grounds.facts)]
    for plain in dict.fromkeys(ladder[:1] if ranges.is_plain_range(claim) else ladder):
        wider = grounds.granting(plain)
        found = trial(claim, wider.facts)
        if found.counterexample is None:
            proof = find_proof(claim, wider)
            return proof and _weakened(claim, grounds, proof)
    return None


def _discharged(step: Step, proof: Proof) -> Proof | None:
    """The proof of the bare claim, without the provisos that the context implies."""
    assumed = relevant(step)
    if not proof.provided:
        return proof
    with suppress(SortError):
        prover = Prover(assumed, effort=EFFORT / 2)
        left = tuple(each for each in proof.provided if not prover.follows(step.unfold(each), (), 1))
        return (
            None if is_contradictory((*assumed, *map(step.unfold, left))) else replace(proof, provided=left)
        )
    return proof


def _weakened(claim: Term, grounds: Grounds, proof: Proof) -> Proof:
    """The proof with x ≥ 0 for x > 0, and without the ranges that it could have done without."""
    granted = [each for each in proof.provided if ranges.is_plain_range(each) and each.op is not Op.NE]
    if proof.only_definedness or len(granted) > 4 or not is_numerical(claim):
        return proof
    least = list(granted)
    for fact in granted:
        rest = [each for each in least if each != fact]
        options = [rest, *([[*rest, fact.args[0] >= 0]] if fact.op in (Op.GT, Op.GE) else [])]
        passing = (each for each in options if not trial(claim, (*grounds.facts, *each)).counterexample)
        least = next(passing, least)
    weaker = find_proof(claim, grounds.granting(least)) if set(least) != set(granted) else None
    return weaker if weaker is not None and len(weaker.provided) <= len(proof.provided) else proof


def mentions(step: Step) -> tuple[Term, ...]:
    """What is said in passing, and what the definitions of other sections say of the step's terms."""
    found: list[Term] = []
    for mention in step.reading.mentions:
        with suppress(SortError):
            found.append(step.unfold(mention))
    for symbol, value in reversed(step.reading.distant):
        for part in subterms(step.sequent.claim, *found):
            with suppress(SortError):
                if spine(part)[0] == symbol and not isinstance(part.sort, Function):
                    found.append(equal(part, step.unfold(substitute(part, {symbol: value}))))
    return tuple(found)


def proof_from_the_text(step: Step) -> Proof | None:
    """A proof that may also use earlier formulas, remarks in passing and the definitions of other sections."""
    claim = step.sequent.claim
    grounds = Grounds(relevant(step), mentions(step), step.premises)
    offered = [*grounds.granted, *(premise.sequent.claim for premise in step.premises)]
    if not offered or not _may_help(claim, [*offered, *grounds.assumed]):
        return None
    plain = () if ranges.is_plain_range(claim) else ranges.positive(claim, grounds.facts, evident=True)
    return find_proof(claim, grounds.granting(plain), deepest=1)


def _may_help(claim: Term, offered: list[Term]) -> bool:
    """A symbol that stands on one side only must have been spoken of."""
    if len(claim.args) != 2:
        return True
    left, right = (set(variables(side)) for side in claim.args)
    return claim.op is not Op.EQ or left ^ right <= {each for fact in offered for each in variables(fact)}


def constants(step: Step) -> tuple[str, ...]:
    """The provisos for the symbols that were taken as constant, unless the step holds if they are random."""
    guessed = step.reading.guessed
    changes = {each: variable(each.name, each.sort, random=True) for each in guessed}
    with suppress(SortError):
        claim, *assumed = (recast(each, changes) for each in (step.sequent.claim, *relevant(step)))
        if guessed and not trial(claim, tuple(assumed)).counterexample:
            proof = find_proof(claim, Grounds(tuple(assumed)))
            if proof is not None and not proof.provided:
                return ()
    return tuple(rf"{latex(each)} \text{{ is constant}}" for each in guessed)
