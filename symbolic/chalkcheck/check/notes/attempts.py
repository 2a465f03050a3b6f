"""The attempts to prove a step, from the least that will do to all that the text offers.

Each attempt has its own share of work, so more context only adds attempts, and costs no proof.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from chalkcheck.check.notes import ranges
from chalkcheck.check.notes.proofs import EFFORT, Grounds, Proof, find_proof, is_contradictory
from chalkcheck.check.notes.substitution import substitutions
from chalkcheck.check.notes.trials import FEW, second_look, trial
from chalkcheck.check.notes.views import (
    Offered,
    View,
    bearing,
    is_covered,
    is_sampled,
    relevant,
    restated,
    useful,
    views,
    written_out,
)
from chalkcheck.prove.samples import is_numerical
from chalkcheck.prove.search import Prover
from chalkcheck.steps import Offer, Premise, Step
from chalkcheck.terms import LIMITING, Op, SortError, Term, all_of, conjuncts, in_order, subterms

_BEST = 3  # offers, which are tried before all of them are


def proof_alone(step: Step) -> Proof | None:
    """A proof from what is assumed, and perhaps some plain ranges."""
    for view in views(step):
        for assumed in _slices(view):
            if (proof := _from_assumptions(view.claim, assumed)) and (proof := _accounted(step, proof, ())):
                return proof
    if step.reading.declared:
        return _without_comments(step, proof_alone)
    return None


def proof_from_the_text(step: Step) -> Proof | None:
    """A proof that may also use earlier formulas, remarks in passing and distant definitions."""
    for view in views(step):
        for simpler, offered in substitutions(view.claim, [*dict.fromkeys(view.statements + view.laws)]):
            if (proof := _by_way_of(simpler, view, offered)) and (proof := _accounted(step, proof, offered)):
                return proof
    for view in views(step):
        for offered in _selections(view):
            if (proof := _from_offers(view, offered)) and (proof := _accounted(step, proof, offered)):
                return proof
    if step.reading.declared:
        return _without_comments(step, proof_from_the_text)
    return None


def proof_by_restating(step: Step) -> Proof | None:
    """The text says that the step is another form of the formula before it, which is worth more work."""
    source, claim = restated(step), step.sequent.claim
    if source is None or step.reading.restates is None or source.free.isdisjoint(claim.free):
        return None
    said = (each for each in written_out(step).statements if each.term == source)
    if (offered := next(said, None)) is None:
        if any(each.statement == step.reading.restates for each in step.reading.offers):
            return None  # it has an alarm
        offered = Offered(source, step.reading.restates, Offer(step.reading.restates))
    assumed = tuple(filter(is_sampled, relevant(step)))
    grounds = Grounds(assumed, said=(source,)).granting(ranges.evident(all_of([claim, source]), assumed))
    found = trial(claim, grounds.facts)
    proof = find_proof(claim, grounds, 3 * EFFORT) if found.tested and not found.counterexample else None
    return proof and _accounted(step, proof, [offered])


def _without_comments(step: Step, attempt: Callable[[Step], Proof | None]) -> Proof | None:
    """A true assumption must not cost a proof, however hard it makes the search."""
    assumptions = tuple(each for each in step.assumptions if each not in step.reading.declared)
    proof = attempt(replace(step, assumptions=assumptions, reading=replace(step.reading, declared=())))
    return proof and _accounted(step, proof, ())


def _slices(view: View) -> list[tuple[Term, ...]]:
    """The assumptions that are worth a try by themselves."""
    assumed = tuple(filter(is_sampled, bearing(view.assumed, view.claim)))
    plain = tuple(each for each in assumed if ranges.is_plain_range(each))
    return list(
        dict.fromkeys([assumed] if all(map(is_numerical, assumed)) and len(assumed) < 4 else [plain, assumed])
    )


def _from_assumptions(claim: Term, assumed: tuple[Term, ...], *, blindly: bool = True) -> Proof | None:
    """A proof with the fewest ranges under which the claim holds at the points tried."""
    grounds = Grounds(assumed)
    rungs = ranges.ladder(claim, assumed)
    for plain in rungs:
        wider = grounds.granting(plain)
        found = trial(claim, wider.facts)
        if found.counterexample is not None:
            continue
        if found.tested:
            proof = find_proof(claim, wider)
            if proof is None and second_look(claim, wider.facts).counterexample:
                continue
            if proof is None and plain != rungs[-1] and _has_a_domain(claim):
                proof = find_proof(claim, grounds.granting(rungs[-1]), 2 * EFFORT)
        elif not blindly:
            return None
        else:
            proof = find_proof(claim, wider.granting(ranges.evident(claim, assumed)), EFFORT, deepest=2)
        return proof and _weakened(claim, grounds, proof)
    return None


def _has_a_domain(claim: Term) -> bool:
    """Points outside it are no counterexamples, but a proof may need the ranges that keep within it."""
    return any(part.op in (*LIMITING, Op.LN, Op.GAMMA) for part in subterms(claim))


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


def _by_way_of(simpler: Term, view: View, offered: Sequence[Offered]) -> Proof | None:
    """A proof of the simpler claim, if it holds at the points tried, and of the view's claim from that."""
    assumed = tuple(filter(is_sampled, bearing(view.assumed, simpler)))
    if (first := _from_assumptions(simpler, assumed, blindly=False)) is None:
        return None
    said = (*(each.term for each in offered), simpler)
    second = find_proof(view.claim, Grounds(assumed, first.provided, said), 2 * EFFORT, deepest=1)
    if second is None:
        return None
    provided = dict.fromkeys(each for each in (*second.provided, *first.provided) if each != simpler)
    return Proof(tuple(provided), (*first.outline, *second.outline), only_definedness=False)


def _selections(view: View) -> Iterator[list[Offered]]:
    """The best few offers, then all, and then all as laws."""
    statements = useful(view.claim, view.assumed, view.statements)
    laws = useful(view.claim, view.assumed, view.laws)
    tried: list[list[Offered]] = [] if not all(map(is_sampled, bearing(view.assumed, view.claim))) else [[]]
    for offered in (useful(view.claim, view.assumed, statements[:_BEST]), statements, laws):
        if offered not in tried:
            tried.append(offered)
            yield offered


def _from_offers(view: View, offered: Sequence[Offered]) -> Proof | None:
    claim, said = view.claim, tuple(each.term for each in offered)
    assumed = bearing(view.assumed, claim, *said)
    if not is_covered(claim, (*assumed, *said)):
        return None
    conditions = (part for each in said if each.op is Op.IMPLIES for part in conjuncts(each.args[0]))
    plain = (*ranges.evident(all_of([claim, *said]), assumed), *filter(ranges.is_customary, conditions))
    grounds = Grounds(assumed, said=said).granting(
        [each for each in plain if each not in assumed and not ranges.is_plain_range(claim)]
    )
    if all(map(is_numerical, (claim, *said))):
        found = trial(claim, tuple(filter(is_sampled, grounds.facts)))
        if found.counterexample:
            return None
        if found.tested >= FEW:
            return find_proof(claim, grounds, 2 * EFFORT, deepest=2)
    return find_proof(claim, grounds, EFFORT, deepest=0 if claim.size > 40 else 1)


def _accounted(step: Step, proof: Proof, offered: Sequence[Offered]) -> Proof | None:
    """The proof without the provisos that the context implies or that earlier steps establish.

    There is none if the provisos contradict the context, or if mere ranges leave nothing to prove.
    """
    assert step.claim is not None
    used = {each.term: each for each in offered if each.term in proof.provided}
    others = [each for each in proof.provided if each not in used]
    with suppress(SortError):
        assumed = bearing(step.sequent.assumptions, step.sequent.claim, *map(step.unfold, proof.provided))
        prover = Prover(assumed, effort=EFFORT)
        others = [each for each in others if not prover.follows(step.unfold(each), (), 1)]
        plain = tuple(map(step.unfold, others))
        if proof.provided and is_contradictory((*assumed, *plain, *map(step.unfold, used))):
            return None
        if not proof.only_definedness and ranges.trivialise(step.sequent.claim, relevant(step), plain):
            return None
        sources = {each for offer in used.values() for each in offer.offer.sources}
        listed = [each for each in used.values() if not _is_established(step, each, plain)]
        keys = (each.key for each in step.premises if each.sequent in sources)
        return replace(
            proof, provided=(*(each.listed for each in listed), *others), uses=(*proof.uses, *keys)
        )
    return None


def _is_established(step: Step, offered: Offered, plain: tuple[Term, ...]) -> bool:
    """Does the kernel derive it from the steps that say it? The linker then holds those to account."""
    statement = step.unfold(offered.listed)
    premises = [
        Premise("", each, general=tuple(in_order(each.claim.free - statement.free)))
        for each in offered.offer.sources
    ]
    prover = Prover((*step.sequent.assumptions, *plain), premises, EFFORT)
    return bool(premises) and prover.find(statement, deepest=1) is not None
