"""What a proof has to own up to: which of the things that it used are provisos, and whether they may be."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from chalkcheck.argument import plausibility
from chalkcheck.argument.denials import is_denied
from chalkcheck.argument.proofs import EFFORT, Proof, is_contradictory
from chalkcheck.argument.quantities import is_plain_range
from chalkcheck.argument.views import Offered, View, bearing, relevant
from chalkcheck.kernel.sequent import Sequent
from chalkcheck.prove.leap.reduction import upward
from chalkcheck.prove.search import Prover
from chalkcheck.steps import Premise, Step
from chalkcheck.terms import (
    INTEGER,
    Function,
    Op,
    SortError,
    Term,
    conjuncts,
    free_variables,
    in_order,
    substitute,
)


def accounted(step: Step, view: View, proof: Proof, offered: Sequence[Offered]) -> Proof | None:
    """The proof without the provisos that the context implies or that earlier steps establish.

    There is none if the provisos contradict the context, or if mere ranges leave nothing to prove.
    """
    assert step.claim is not None
    used = {each.term: each for each in offered if each.term in proof.provided}
    others = [view.restored(each) for each in proof.provided if each not in used]
    with suppress(SortError):
        assumed = bearing(step.sequent.assumptions, step.sequent.claim, *map(step.unfold, proof.provided))
        prover = Prover(assumed, effort=EFFORT)
        others = [each for each in others if not prover.follows(step.unfold(each), (), 1)]
        others = _strongest(others)
        plain = tuple(map(step.unfold, others))
        if proof.provided and is_contradictory(
            (*assumed, *plain, *(step.unfold(x.listed) for x in used.values()))
        ):
            return None
        if is_denied(step, plain, [step.unfold(each.listed) for each in used.values()]):
            return None
        if not proof.only_definedness and plausibility.trivialise(step.sequent.claim, relevant(step), plain):
            return None
        sources = {each for offer in used.values() for each in offer.offer.sources}
        listed = [each for each in used.values() if not _is_established(step, each, plain)]
        if any(not each.offer.on_trust for each in listed):
            return None
        keys = (each.key for each in step.premises if each.sequent in sources)
        return replace(
            proof,
            provided=(*(each.listed for each in listed), *(_folded(step, x) for x in others)),
            uses=(*proof.uses, *keys),
        )
    return None


def _strongest(provisos: Sequence[Term]) -> list[Term]:
    """Without K ≥ 1 beside K ≥ 2."""
    kept = list(dict.fromkeys(provisos))
    for each in filter(is_plain_range, provisos):
        rivals = (x for x in kept if x != each and x.free == each.free and is_plain_range(x))
        if each in kept and not each.random and any(is_contradictory((x, ~each)) for x in rivals):
            kept.remove(each)
    return kept


def _folded(step: Step, proviso: Term) -> Term:
    """With the claim's own names for what was written out."""
    assert step.claim is not None
    named = (x for x, _ in step.definitions if x in step.claim.free and not isinstance(x.sort, Function))
    with suppress(SortError):
        return substitute(proviso, {value: x for x in named if (value := step.unfold(x)).args and value.free})
    return proviso


def _first_rounds(source: Sequent, step: Step) -> dict[Term, Term]:
    """After "fix t in 1, …, T", a line that has summed t away still assumes that range. So let t be 1."""
    spoken_of = free_variables(source.claim, step.sequent.claim, *step.sequent.assumptions)
    bounds = (upward(each).args for each in source.assumptions if each.op in (Op.LE, Op.GE))
    return {
        x: low
        for low, x in bounds
        if x.op is Op.VARIABLE and x.sort == low.sort == INTEGER and not low.free and x not in spoken_of
    }


def _is_established(step: Step, offered: Offered, plain: tuple[Term, ...]) -> bool:
    """Does the kernel derive it from the steps that say it? The linker then holds those to account."""
    statement = step.unfold(offered.listed)
    chosen = {x: step.unfold(value) for x, value in offered.offer.choices if x not in statement.free}
    premises = [
        Premise(
            "",
            each,
            tuple((_first_rounds(each, step) | chosen).items()),
            tuple(in_order(each.claim.free - statement.free - {*chosen})),
        )
        for each in offered.offer.sources
    ]
    conditions = conjuncts(statement.args[0]) if statement.op is Op.IMPLIES and not statement.random else []
    prover = Prover(
        (*step.sequent.assumptions, *plain, *conditions), premises, EFFORT * max(len(premises), 1)
    )
    statement = statement.args[1] if conditions else statement
    return bool(premises or not offered.offer.on_trust) and prover.find(statement, deepest=1) is not None
