"""A fact from elsewhere, as a step may use it: under those of its hypotheses that are no longer in force."""

from collections.abc import Container, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from chalkcheck.hints import Offer
from chalkcheck.read.formula import counted, indices, is_singled_out, running
from chalkcheck.read.scope.facts import Fact, Standing
from chalkcheck.read.scope.in_force import InForce
from chalkcheck.read.scope.ledger import Reach
from chalkcheck.read.scope.symbols import (
    arguments,
    as_the_claim_has_it,
    bound_letters,
    is_range,
    letter,
    letters_of,
    recast,
    variables,
)
from chalkcheck.read.source.tree import Kind
from chalkcheck.terms import (
    INTEGER,
    PROPOSITION,
    REAL,
    RELATIONS,
    TRUE,
    Function,
    Op,
    SortError,
    Term,
    all_of,
    conjuncts,
    equal,
    forall,
    iff,
    implies,
    in_order,
    substitute,
    subterms,
    unbind,
    unfold,
    variable,
    whole,
)
from chalkcheck.terms.opaque import spine, template_of


def offer_of(fact: Fact, reach: Reach, claim: Term, context: InForce, on_trust: bool) -> Offer | None:
    with suppress(SortError):
        said, parameters = equation_of(fact.term, fact.value) if fact.value is not None else (fact.term, [])
        own = said.args[:1] if said.op is Op.IMPLIES and _counts_rounds(*said.args) else ()
        said = said.args[1] if own else said
        missing = [each for each in fact.given if not context.holds(each)]
        local = [(x.term, x.value) for x in missing if x.value is not None and _is_private(x, claim, context)]
        conditions = [each.term for each in missing if _is_a_condition(each, said)]
        statement = as_the_claim_has_it(claim, unfold(implies(all_of(conditions), said), local))
        if fact.on_an_event and statement.random and not claim.random:
            return None  # It would be taken to hold almost surely.
        last = {each.name for each in indices(said) if each not in (*running(said), *fact.general)}
        fixed = _fixed(fact, statement) | (set() if fact.defines or _introduced(fact) else last)
        fixed |= set() if fact.steps else fact.particular - _introduced(fact)
        strangers = _strangers(said, claim) if reach is Reach.CITED and fact.is_asserted else ()
        names = {each.name for each in (*fact.general, *parameters, *_dummies(said, claim), *strangers)}
        names |= _introduced(fact)
        within = _ranges_to_keep((*own, *(x.term for x in fact.given if not x.defines)), said, claim)
        within = within if fact.is_asserted else TRUE
        general = _widened(_under(within, statement), claim, names - fixed)
        law = None if context.is_for_one_index(fact) else _for_all(names - fixed, general)
        theirs, ours = [each for each in indices(statement) if each.name not in fixed], indices(claim)
        if len(theirs) == len(ours) == 1 and theirs[0] not in claim.free:  # a rule for xₜ is meant for xₛ too
            statement = substitute(statement, {theirs[0]: ours[0]})
        sources = tuple(each.sequent for each in fact.steps)
        near, cited = reach is not Reach.FAR, reach is Reach.CITED
        return Offer(statement, law, sources, near, not fact.is_asserted, on_trust, cited)
    return None


def _fixed(fact: Fact, statement: Term) -> set[str]:
    """The defined symbols, and what they are made of: a formula about S = X₁ + … + Xₙ is about one n."""
    values = {x.term: x.value for x in fact.given if x.value is not None}
    parts = (unfold(values[each], list(values.items())).free for each in statement.free & values.keys())
    return {each.term.name for each in fact.given if each.defines} | {x.name for each in parts for x in each}


def _ranges_to_keep(conditions: Sequence[Term], said: Term, claim: Term) -> Term:
    """What is shown for 1 ≤ j ≤ K is no law for other j. But the claim's own j is meant to be in range."""
    shared = letters_of(*indices(said)) & letters_of(*indices(claim))
    kept = (each for each in conditions if _counts_rounds(each, said) and shared.isdisjoint(letters_of(each)))
    return as_the_claim_has_it(claim, all_of(kept))


def _under(within: Term, statement: Term) -> Term:
    if statement.op is Op.IMPLIES:
        return implies(all_of([within, statement.args[0]]), statement.args[1])
    return implies(within, statement)


def at_the_choices(offer: Offer, choices: Sequence[tuple[Term, Term]]) -> Offer:
    """The offer with the values that are chosen for its free letters, or for those that it quantifies."""
    statement = offer.statement
    with suppress(SortError):
        while statement.op is Op.FORALL and (x := unbind(statement.args[0])[0]) in dict(choices):
            statement = statement.args[0](x)
        return replace(offer, statement=unfold(statement, choices), choices=tuple(choices))
    return offer


def as_laws(hypotheses: Sequence[Term], claim: Term, picked: Container[Term]) -> Iterator[Offer]:
    """A hypothesis about f(x) may be meant for every x, unless the text has picked one."""
    for each in hypotheses:
        names = {x.name for x in _dummies(each, claim) if x not in indices(each) and x not in picked}
        if (law := _for_all(names, each)) is not None:
            yield Offer(each, law)
        yield from (Offer(x, stated=True) for x in _for_other_functions(each, claim))


def _for_other_functions(rule: Term, claim: Term) -> Iterator[Term]:
    """What defines (TV)(s) by the values of V defines (TU)(s) too."""
    symbol, applications = spine(rule.args[0]) if rule.op is Op.EQ else (rule, [])
    if template_of(symbol) is None or any(each.args[1].op is not Op.VARIABLE for each in applications):
        return
    functions = {x.name for x in rule.args[1].free if isinstance(x.sort, Function)}
    for use in (x for x in subterms(claim) if spine(x)[0] == symbol and x.sort == rule.args[0].sort):
        pairs = [(x.args[1], y.args[1]) for x, y in zip(applications, spine(use)[1], strict=True)]
        names = {x.name: y.name for x, y in pairs if x != y and y.op is Op.VARIABLE}
        if names.keys() & functions and len(names) == sum(x != y for x, y in pairs):
            with suppress(SortError):
                renamed = (x for x in rule.free if x.name in names)
                yield recast(rule, {x: variable(names[x.name], x.sort, random=x.random) for x in renamed})


def _widened(statement: Term, claim: Term, general: set[str]) -> Term:
    """What is said of Φ(n) for all integers is said of all reals that are whole, as the 4ᵏ of Φ(4ᵏ) is."""
    at_reals = {each.args[0] for each in subterms(claim) if each.op is Op.APPLY and each.args[1].sort == REAL}
    points = (
        each.args[1] for each in subterms(statement) if each.op is Op.APPLY and each.args[0] in at_reals
    )
    for n in {
        each for each in points if each.op is Op.VARIABLE and each.sort == INTEGER and each.name in general
    }:
        with suppress(SortError):
            statement = implies(whole(variable(n.name)), recast(statement, {n: variable(n.name)}))
    return statement


def _for_all(names: set[str], statement: Term) -> Term | None:
    general = [
        each for each in variables(statement) if each.name in names and not isinstance(each.sort, Function)
    ]
    with suppress(SortError):
        return forall(in_order(general), implies(counted(general, statement), statement)) if general else None
    return None


def equation_of(symbol: Term, value: Term) -> tuple[Term, list[Term]]:
    """f(x) = x² for the definition of f, and its parameters."""
    parameters: list[Term] = []
    while value.op is Op.LAMBDA:
        parameter, value = unbind(value, parameters)
        symbol, parameters = symbol(parameter), [*parameters, parameter]
    return (iff if value.sort == PROPOSITION else equal)(symbol, value), parameters


def _is_private(definition: Fact, claim: Term, context: InForce) -> bool:
    """Is it an abbreviation that the claim does not share, and that must be written out?"""
    return letter(definition.term) not in letters_of(claim) or context.definition(definition.term) is not None


def _is_a_condition(hypothesis: Fact, said: Term) -> bool:
    """The setting of an earlier section is not for each step to show again, nor the range of a round."""
    if hypothesis.defines or (hypothesis.frame.block is None and hypothesis.is_background):
        return False
    return not (_counts_rounds(hypothesis.term, said) or _is_spelled_out(hypothesis.term, said))


def _is_spelled_out(condition: Term, said: Term) -> bool:
    """In "it holds for n = k, that is, aₖ ≤ 2ᵏ" the n is gone."""
    if condition.op is not Op.EQ or any(each.op is not Op.VARIABLE for each in condition.args):
        return False
    return condition.args[0] not in said.free and condition.args[1] in indices(said)


def _counts_rounds(condition: Term, said: Term) -> bool:
    sides = (side for each in conjuncts(condition) for side in each.args)
    return is_range(condition) and condition.op is not Op.EQ and any(side in indices(said) for side in sides)


def _dummies(said: Term, claim: Term) -> set[Term]:
    """The letters that stand for any value, though no "for all" says so.

    They are its indices, and the letters on both its sides that are arguments on the left, or that the claim
    binds.
    """
    if said.op not in RELATIONS:
        return set(indices(said))
    left, right = said.args
    shared = {each for each in left.free & right.free if not each.random}
    call = left.args[0] if left.op in (Op.LN, Op.LOG) else left
    points = {
        point for part in subterms(left) for point in arguments(part) if part == call or said.op is not Op.EQ
    }
    if said.op is not Op.EQ:
        points |= {x.args[-1] for x in subterms(left) if x.op is Op.MATMUL}  # the V of TV
    bound = bound_letters(claim)
    return {
        *indices(said),
        *(each for each in shared if (each in points and not is_singled_out(each)) or each.name in bound),
    }


def _strangers(said: Term, claim: Term) -> set[Term]:
    """A formula that is cited for a claim with none of its letters is meant at other values."""
    return set() if said.free & claim.free else {each for each in said.free if each.sort == REAL}


def _introduced(fact: Fact) -> set[str]:
    """A theorem, or a line of a finished proof, holds for all values of the symbols that it introduces."""
    block = fact.frame.block if fact.is_asserted else None
    if block is None or block.open or (fact.standing is Standing.ASSERTED and block.kind is not Kind.PROOF):
        return set()
    own = {each.name for each, meaning in fact.meanings.items() if meaning.introduced >= block.start}
    return own - fact.doubted
