"""Make the step for a link, with only the context that bears on its symbols."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter

from chalkcheck.read.context import Context, Fact, Standing, written_in
from chalkcheck.read.formula import as_claim, generalised, laws, nestings, whole_values
from chalkcheck.read.symbols import bound_letters, capture, letters, recast, same_letter, variables
from chalkcheck.steps import Premise, Role, Step
from chalkcheck.terms import INTEGER, MOMENTS, REAL, Function, Op, SortError, Term, subterms, unfold

MOST_MENTIONS, MOST_PREMISES = 6, 12


def in_context(step: Step, context: Context, cited: Sequence[Step], withheld: frozenset[str]) -> Step:
    """The step with its assumptions, definitions and premises, and with the doubts that touch it."""
    assert step.claim is not None
    facts, reached = context.bearing(letters(step.claim, *step.assumptions))
    facts = [_in_terms_of(step.claim, fact) for fact in facts]
    firm = [fact for fact in facts if fact.standing is not Standing.MENTIONED]
    definitions = _ordered(firm)
    claim = _captured(as_claim(step.claim) if step.role is Role.CLAIM else step.claim, definitions)
    hypotheses = [fact.term for fact in firm if not fact.defines]
    unsure = [fact for fact in facts if fact.standing is Standing.MENTIONED]
    mentions = [fact.term for fact in unsure if not fact.defines and fact.term != claim]
    step = replace(
        step,
        claim=claim,
        assumptions=(*generalised(hypotheses, [claim, *step.assumptions]), *step.assumptions),
        definitions=definitions,
    )
    own = letters(claim).union(*(letters(value) for _, value in definitions))
    doubts = [doubt for doubt in context.doubts if doubt.bears_on(own)]
    unread = next((f"the hypothesis {each.text} was not understood" for each in doubts if not each.loose), "")
    if context.refuting and claim.op is not Op.EQ:
        unread = "it stands in a proof by contradiction"
    if context.arithmetic:
        unread = f"the text speaks of '{context.arithmetic}', so it may not be about real numbers"
    nested = nestings(claim, hypotheses)
    reading = replace(
        step.reading,
        presumable=(*whole_values(claim, hypotheses, context.scope.reals), *nested),
        laws=laws(hypotheses, claim),
        mentions=(*mentions[-MOST_MENTIONS:], *step.reading.mentions, *nested),
        distant=_ordered(unsure),
        foreign=bool(context.arithmetic),
        hedge=step.reading.hedge or unread,
        loose=step.reading.loose
        or context.refuting
        or any(each.bears_on(reached) for each in context.doubts),
    )
    closed = not claim.free and not context.refuting
    step = replace(step, reading=reading, complete=not reading.hedge and (closed or context.strict))
    step = _with_guesses(_unfoldable(step), context)
    return replace(
        step, premises=_premises(step, context, cited, withheld) if step.role is Role.CLAIM else ()
    )


def _in_terms_of(claim: Term, fact: Fact) -> Fact:
    """The fact was read before the text said that n is an integer, or that X is random."""
    written = (each for term in fact.terms for each in variables(term))
    changes = {
        old: new for old in written for new in variables(claim) if old != new and same_letter(old, new)
    }
    with suppress(SortError):
        value = None if fact.value is None else recast(fact.value, changes)
        return replace(fact, term=recast(fact.term, changes), value=value)
    return fact


def _ordered(facts: Sequence[Fact]) -> tuple[tuple[Term, Term], ...]:
    """The definitions, each after those that it uses."""
    values = {fact.term: fact.value for fact in facts if fact.value is not None}
    uses = {
        symbol: [each for each in variables(value) if each in values and each != symbol]
        for symbol, value in values.items()
    }
    with suppress(CycleError):
        return tuple((symbol, values[symbol]) for symbol in TopologicalSorter(uses).static_order())
    return tuple(values.items())


def _captured(claim: Term, definitions: Sequence[tuple[Term, Term]]) -> Term:
    bound = bound_letters(claim)
    written_out: dict[Term, Term] = {}
    with suppress(SortError):
        for symbol, value in definitions if bound else ():
            written_out[symbol] = unfold(value, list(written_out.items()))
            if bound & letters(written_out[symbol]):
                claim = capture(claim, symbol, written_out[symbol])
    return claim


def _unfoldable(step: Step) -> Step:
    """The step without the definitions that do not fit where their symbols stand, or that grow too large."""
    kept: list[tuple[Term, Term]] = []
    for definition in reversed(step.definitions):
        with suppress(SortError):
            if replace(step, definitions=(definition, *kept)).sequent.claim.size <= 5_000:
                kept.insert(0, definition)
    if len(kept) == len(step.definitions):
        return step
    reading = replace(step.reading, hedge="a definition of its symbols could not be written out")
    return replace(step, definitions=tuple(kept), reading=reading, complete=False)


def _with_guesses(step: Step, context: Context) -> Step:
    """Writing out a definition may bring more symbols under an expectation."""
    assert step.claim is not None
    claim = step.sequent.claim
    beneath = (each for part in subterms(claim) if part.op in MOMENTS for each in variables(part.args[0]))
    new = [each for each in beneath if each not in step.claim.free and each.sort == REAL and not each.random]
    guessed = (*step.reading.guessed, *(each for each in new if not context.scope.is_constant(each)))
    unsure = (each for each in guessed if each.sort == INTEGER or each.name not in context.constants)
    unsure = (each for each in unsure if each in claim.free)
    return replace(step, reading=replace(step.reading, guessed=tuple(dict.fromkeys(unsure))))


def _premises(
    step: Step, context: Context, cited: Sequence[Step], withheld: frozenset[str]
) -> tuple[Premise, ...]:
    """The formulas that the step cites, and then the nearest chains that speak of the same things."""
    assert step.claim is not None
    names, things = letters(step.claim), _things(step.claim)
    chosen = dict.fromkeys(cited)
    for distance, chain in enumerate(reversed(context.earlier)):
        shares_a_thing = any(link.claim is not None and things & _things(link.claim) for link in chain)
        within = any(
            names & written_in(link) and (distance < 2 or written_in(link) <= names) for link in chain
        )
        if (shares_a_thing or within) and len(chosen) + len(chain) <= max(MOST_PREMISES, len(chain)):
            chosen |= dict.fromkeys(chain)
    return tuple(
        _cited(each, context) if each in cited else Premise(each.key, each.sequent)
        for each in chosen
        if each.role is Role.CLAIM and each.key not in withheld and each.claim != step.claim
    )


def _things(claim: Term) -> frozenset[Term]:
    """The parts of a claim that algebra cannot see into, of which an earlier formula may tell."""
    kinds = (Op.APPLY, Op.EXPECTATION, Op.VARIANCE, Op.COVARIANCE, Op.SUM, Op.INTEGRAL, Op.NORM, Op.LIMIT)
    parts = (part for part in subterms(claim) if part.op in kinds and not isinstance(part.sort, Function))
    return frozenset((*parts, *(side for side in claim.args if side.free)))


def _cited(cited: Step, context: Context) -> Premise:
    """A theorem that is cited by name holds for all values of its variables that meet its hypotheses.

    It is wanted for the values that the text has just given to some of them.
    """
    if any(cited in chain for chain in context.earlier):
        return Premise(cited.key, cited.sequent)
    symbols = [each for each in variables(cited.sequent.claim) if not isinstance(each.sort, Function)]
    given = (fact for each in symbols if (fact := context.definition(each)) and fact.term == each)
    values = {fact.term: fact.value for fact in given if fact.value is not None and not fact.value.random}
    general = () if values else tuple(symbols)
    return Premise(cited.key, cited.sequent, tuple(values.items()), general)
