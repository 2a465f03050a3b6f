"""The attempts to prove a step, from the least that will do to all that the text offers."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

from chalkcheck.check.notes import ranges
from chalkcheck.check.notes.proofs import EFFORT, Grounds, Proof, find_proof, is_contradictory, long_shot
from chalkcheck.check.notes.trials import FEW, second_look, trial
from chalkcheck.prove.samples import is_numerical
from chalkcheck.prove.search import Prover
from chalkcheck.read.formula import indices
from chalkcheck.read.symbols import recast, variables
from chalkcheck.steps import Step
from chalkcheck.terms import (
    INTEGER,
    REAL,
    RELATIONS,
    Function,
    Op,
    SortError,
    Term,
    all_of,
    equal,
    substitute,
    subterms,
    unfold,
    variable,
    whole,
)
from chalkcheck.terms.opaque import opaque, spine, template_of
from chalkcheck.terms.printing import latex


def relevant(step: Step) -> tuple[Term, ...]:
    """The assumptions, but for those about functions and random variables that the step does not mention."""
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


def is_sampled(fact: Term) -> bool:
    """Can points that meet it be drawn? Not if it speaks of all reals, as "f is convex" does."""
    while fact.op in (Op.FORALL, Op.IMPLIES, Op.LAMBDA):
        if isinstance(fact.sort, Function) and fact.sort.argument != INTEGER:
            return False
        fact = fact.args[-1]
    return template_of(spine(fact)[0]) is None


def proof_alone(step: Step) -> Proof | None:
    """A proof from the least context in which the step holds at the points tried."""
    assert step.claim is not None
    claim, grounds = step.sequent.claim, Grounds(tuple(filter(is_sampled, relevant(step))))
    if step.definitions or not all(map(is_numerical, grounds.facts)):
        for least in dict.fromkeys(
            [(), tuple(each for each in step.assumptions if ranges.is_plain_range(each))]
        ):
            bare = trial(step.claim, least)
            if bare.counterexample is None and bare.tested:
                proof = find_proof(step.claim, Grounds(least))
                if proof or not second_look(step.claim, least).counterexample:
                    return proof and _discharged(step, proof)
    ladder = [(), ranges.positive(claim, grounds.facts), ranges.fractional(claim, grounds.facts)]
    for plain in dict.fromkeys(ladder[:1] if ranges.is_plain_range(claim) else ladder):
        wider = grounds.granting(plain)
        found = trial(claim, wider.facts)
        if found.counterexample is not None:
            continue
        if found.tested:
            proof = find_proof(claim, wider)
            if proof is None and second_look(claim, wider.facts).counterexample:
                continue
        else:
            hope = _is_covered(claim, grounds.facts)
            proof = long_shot(claim, wider.granting(_evident(claim, grounds)), 2) if hope else None
        return proof and _weakened(claim, grounds, proof)
    return None


def _evident(claim: Term, grounds: Grounds) -> tuple[Term, ...]:
    return () if ranges.is_plain_range(claim) else ranges.positive(claim, grounds.facts, evident=True)


def _discharged(step: Step, proof: Proof) -> Proof | None:
    """The proof of the bare claim, without the provisos that the context implies."""
    assumed = relevant(step)
    if not proof.provided:
        return proof
    with suppress(SortError):
        prover = Prover(assumed, effort=EFFORT)
        left = tuple(each for each in proof.provided if not prover.follows(step.unfold(each), (), 1))
        return (
            None if is_contradictory((*assumed, *map(step.unfold, left))) else replace(proof, provided=left)
        )
    return proof


def _weakened(claim: Term, grounds: Grounds, proof: Proof) -> Proof:
    """The proof with x ≥ 0 for x > 0, and without the ranges that it could have done without."""
    granted = [each for each in proof.provided if ranges.is_plain_range(each) and each.op is not Op.NE]
    if proof.only_definedness or len(granted) > 4 or not trial(claim, grounds.granting(granted).facts).tested:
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
            found += _at_indices(step.unfold(mention), step.sequent.claim)
    for symbol, value in reversed(step.reading.distant):
        for part in subterms(step.sequent.claim, *found):
            with suppress(SortError):
                if spine(part)[0] == symbol and not isinstance(part.sort, Function):
                    found.append(equal(part, step.unfold(unfold(part, [(symbol, value)]))))
    return tuple(found)


def _at_indices(mention: Term, claim: Term) -> list[Term]:
    """An update rule that was given for x_t is meant for x_s too."""
    theirs, ours = indices(mention), indices(claim)
    if mention.op is Op.EQ and len(theirs) == len(ours) == 1 and theirs[0] not in claim.free:
        return [substitute(mention, {theirs[0]: ours[0]})]
    return [mention]


def restated(step: Step) -> Term | None:
    """The formula before the step, if the text offers the step as another form of it."""
    with suppress(SortError):
        source = None if step.reading.restates is None else step.unfold(step.reading.restates)
        return source if source != step.sequent.claim else None
    return None


def proof_by_restating(step: Step) -> Proof | None:
    if (source := restated(step)) is None or source.free.isdisjoint(step.sequent.claim.free):
        return None
    claim, assumed = step.sequent.claim, tuple(filter(is_sampled, relevant(step)))
    premises = tuple(each for each in step.premises if each.sequent.claim == source)
    grounds = Grounds(assumed, () if premises else (source,), premises)
    grounds = grounds.granting(_evident(all_of([claim, source]), grounds))
    found = trial(claim, (*grounds.facts, source))
    return find_proof(claim, grounds, 3 * EFFORT) if found.tested and not found.counterexample else None


def proof_from_the_text(step: Step) -> Proof | None:
    """A proof that may also use earlier formulas, remarks in passing and distant definitions."""
    claim = step.sequent.claim
    assumed = relevant(step)
    general = [
        each for each in assumed if not is_sampled(each) and not opaque(each) and _applies(each, claim)
    ]
    assumed = (*filter(is_sampled, assumed), *general)
    itself = (claim, equal(*claim.args[::-1]) if claim.op is Op.EQ else claim)
    said = tuple(each for each in mentions(step) if each not in itself)
    grounds = useful(claim, Grounds(assumed, said, step.premises))
    offered = (*grounds.granted, *(premise.sequent.claim for premise in grounds.premises))
    plain = _evident(claim, grounds)
    if not general and not any(premise.general or premise.instance for premise in grounds.premises):
        known = tuple(filter(is_sampled, (*assumed, *offered, *plain)))
        if not offered or not _is_covered(claim, known) or (found := trial(claim, known)).counterexample:
            return None
        if found.tested >= FEW:
            return find_proof(claim, grounds.granting(plain), 1.5 * EFFORT, deepest=2)
    return long_shot(claim, grounds.granting(plain), deepest=0 if claim.size > 40 else 1)


@lru_cache(maxsize=1024)
def _unknowns(term: Term) -> frozenset[Term]:
    """The variables and the values of functions, such as x_t and f(x), that algebra takes as they come."""
    if term.op is Op.VARIABLE or (term.op is Op.APPLY and term.closed):
        return frozenset({term})
    return frozenset().union(*map(_unknowns, term.args))


def useful(claim: Term, grounds: Grounds) -> Grounds:
    """Leave out each formula with an unknown that nothing else speaks of: it puts no bound on the rest."""
    offered = {
        *grounds.granted,
        *(each.sequent.claim for each in grounds.premises if not (each.general or each.instance)),
    }
    while True:
        counts = Counter(each for term in (claim, *grounds.assumed, *offered) for each in _unknowns(term))
        idle = {term for term in offered if any(counts[each] == 1 for each in _one_sided(term))}
        if not idle:
            premises = (
                each
                for each in grounds.premises
                if each.general or each.instance or each.sequent.claim in offered
            )
            granted = (each for each in grounds.granted if each in offered)
            return Grounds(grounds.assumed, tuple(granted), tuple(premises))
        offered -= idle


def _one_sided(claim: Term) -> frozenset[Term]:
    """The unknowns that stand on one side only, and so cannot cancel."""
    return _unknowns(claim.args[0]) ^ _unknowns(claim.args[1]) if claim.op in RELATIONS else frozenset()


def _is_covered(claim: Term, known: tuple[Term, ...]) -> bool:
    """Each unknown that stands on one side only must have been spoken of, but in a square that is dropped."""
    squares = (
        part for part in subterms(claim) if part.op in (Op.POW, Op.NORM, Op.ABS) and claim.op is not Op.EQ
    )
    spoken_of = frozenset().union(*map(_unknowns, (*known, *squares)))
    heads = {each for fact in known if fact.op is Op.FORALL for each in variables(fact)}
    return all(each in spoken_of or spine(each)[0] in heads for each in _one_sided(claim))


def _applies(fact: Term, claim: Term) -> bool:
    """Does a fact such as "f is convex" speak of the only function of the claim, which stands twice in it?"""
    heads = [each.args[0] for each in _unknowns(claim) if each.op is Op.APPLY and each.spelling != "_"]
    return len(heads) > 1 and all(head in fact.free for head in heads)


def presumptions(step: Step) -> tuple[str, ...]:
    """The provisos for what the reader took for granted of the symbols."""
    assert step.claim is not None
    numbers = [each for each in variables(step.claim) if each.sort == REAL and not opaque(each)]
    real = [rf"{', '.join(map(latex, numbers))} \in \mathbb{{R}}"] if step.reading.foreign and numbers else []
    return (*_constants(step), *_integers(step), *real)


def _integers(step: Step) -> Iterator[str]:
    """Those taken as whole that need not be, if the step fails between the integers."""
    for each in (each for each in step.reading.guessed if each.sort == INTEGER):
        with suppress(SortError):
            changes = {each: variable(each.name)}
            claim, *assumed = (recast(term, changes) for term in (step.sequent.claim, *relevant(step)))
            facts = (*filter(is_sampled, assumed), *ranges.positive(claim, assumed))
            if trial(claim, facts).counterexample and not _fails_as_it_stands(step):
                yield latex(whole(changes[each]))


def _fails_as_it_stands(step: Step) -> bool:
    claim, assumed = step.sequent.claim, tuple(filter(is_sampled, relevant(step)))
    return trial(claim, (*assumed, *ranges.positive(claim, assumed))).counterexample is not None


def _constants(step: Step) -> tuple[str, ...]:
    """Those taken as constant, unless the step holds if they are random."""
    guessed = [each for each in step.reading.guessed if each.sort != INTEGER]
    changes = {each: variable(each.name, each.sort, random=True) for each in guessed}
    with suppress(SortError):
        claim, *assumed = (recast(each, changes) for each in (step.sequent.claim, *relevant(step)))
        if guessed and not trial(claim, tuple(assumed)).counterexample:
            proof = find_proof(claim, Grounds(tuple(assumed)))
            if proof is not None and not proof.provided:
                return ()
    return tuple(rf"{latex(each)} \text{{ is constant}}" for each in guessed)
