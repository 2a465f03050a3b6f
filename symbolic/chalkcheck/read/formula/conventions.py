"""What a statement may mean beyond its letter: laws for every index, whole values, nested σ-algebras."""

import re
from collections.abc import Container, Iterable, Iterator, Sequence

from chalkcheck.kernel.definedness import DOMAINS
from chalkcheck.terms import (
    INTEGER,
    MOMENTS,
    ONE,
    REAL,
    RELATIONS,
    SIGMA_ALGEBRA,
    ZERO,
    Array,
    Function,
    Op,
    Term,
    all_of,
    between,
    build,
    equal,
    forall,
    implies,
    in_order,
    subterms,
    surely,
    unbind,
    variable,
    whole,
)
from chalkcheck.terms.opaque import spine
from chalkcheck.terms.sorts import dimensions

WHOLE_LETTERS = frozenset("ijkmn")
_ENDS, _VALUE_FUNCTIONS = frozenset("HKLMNTdpqr"), frozenset("JQV")
_SINGLING = re.compile(r"\*|\\(hat|bar|tilde)|_\{?[0-9]")
FIRST_NATURAL = ZERO.spelled("natural")


def counting_from_one(term: Term) -> Term:
    """The term as those read it whose ℕ has no 0."""
    return ONE if term is FIRST_NATURAL else term.with_args(*map(counting_from_one, term.args))


def as_claim(statement: Term) -> Term:
    """To assume X ≠ Y is to assume it almost surely. To claim it says only that X = Y is not sure."""
    if statement.op is Op.AND:
        return statement.with_args(*map(as_claim, statement.args))
    return ~surely(equal(*statement.args)) if statement.op is Op.NE and statement.random else statement


def connected(op: Op, left: Term, right: Term) -> Term:
    """left ⇒ right, or ⇔. Beside a statement about its law, as in X ≥ 0 ⇒ E X ≥ 0, "X ≥ 0" means surely."""
    if not any(not side.random and any(each.random for each in side.free) for side in (left, right)):
        return build(op, left, right)
    return build(op, surely(as_claim(left) if op is Op.IFF else left), surely(as_claim(right)))


def indices(fact: Term) -> list[Term]:
    """The free integers in the subscripts of a fact."""
    found = {each for term in _indexed(fact) for subscript in term.args[1:] for each in subscript.free}
    return in_order(each for each in found if each.sort == INTEGER and not each.random and each in fact.free)


def is_singled_out(letter: Term) -> bool:
    """i*, θ̂ and t₀ each name one thing."""
    return _SINGLING.search(letter.name) is not None


def running(fact: Term) -> list[Term]:
    """Those of its indices that may stand for any. None does in Δ_{i*} = 0, V_H = 0 or x_T ≤ ε."""
    return [each for each in indices(fact) if not (is_singled_out(each) or _is_the_last(each, fact))]


def _is_the_last(index: Term, fact: Term) -> bool:
    while fact.op in (Op.FORALL, Op.IMPLIES):
        fact = unbind(fact.args[0])[1] if fact.op is Op.FORALL else fact.args[1]
    if index in subterms(fact, within=lambda each: each.op is not Op.APPLY) or fact.op not in RELATIONS:
        return False
    entries = {each for each in occurrences(fact) if each.op is Op.APPLY and index in each.args[1].free}
    if _compares_two(fact):
        return True
    if index.name in _ENDS:  # Q_H = r_H ends a recursion too.
        return len(entries) == 1 or spine(fact.args[0])[0].data in _VALUE_FUNCTIONS
    if fact.op is Op.EQ and entries == {*fact.args} and len({x.args[0] for x in entries}) < len(entries):
        return True  # xₖ₊₁ = xₖ is where an iteration stops.
    is_given_a_value = fact.op is Op.EQ and entries == {fact.args[0]}
    return is_given_a_value and (index.name in ("m", "n") or fact.args[1] == ZERO)


def _compares_two(fact: Term) -> bool:
    """As a law, xᵢ ≥ xⱼ would make all terms equal."""
    match fact.args:
        case Term(Op.APPLY, (x, i)), Term(Op.APPLY, (y, j)):
            return x == y and i.op is j.op is Op.VARIABLE and {i, j} <= set(indices(fact))
    return False


def is_one_entry(fact: Term, index: Term) -> bool:
    """Is the index there only in one xₙ? Then it neither gives a formula for xₙ, nor ties it to another."""
    entries = {each for each in _indexed(fact) if index in each.args[1:]}
    return len(entries) == 1 and index not in subterms(fact, within=lambda each: each not in entries)


def _indexed(term: Term) -> Iterator[Term]:
    for each in subterms(term):
        if each.op is Op.ENTRY or (each.op is Op.APPLY and each.spelling == "_"):
            yield each


def generalised(facts: Iterable[Term], context: Iterable[Term]) -> tuple[Term, ...]:
    """An indexed fact holds for every index that neither the context nor another fact fixes.

    A range of the index, such as j ≥ 1, does not fix it: it becomes the condition of the law.
    """
    facts = list(facts)
    own = {fact: frozenset(running(fact)) for fact in facts}
    general = frozenset().union(*own.values()).difference(*(term.free for term in context))
    sorts = {each.sort for fact in facts for each in occurrences(fact)}
    general = general.difference(*(size.free for sort in sorts for size in dimensions(sort)))
    while True:
        ranges = [fact for fact in facts if _is_range(fact, general - own[fact], own[fact] & general)]
        fixed = frozenset().union(*(fact.free - own[fact] for fact in facts if fact not in ranges))
        if general.isdisjoint(fixed):
            return tuple(_law(fact, general, ranges) for fact in facts if fact not in ranges)
        general -= fixed


def _is_range(fact: Term, bare: Container[Term], subscripts: frozenset[Term]) -> bool:
    orders = fact.op in RELATIONS and fact.op is not Op.EQ and not subscripts and not fact.random
    parts = (part for side in fact.args for part in (side.args if side.op is Op.ADD else [side]))
    return orders and any(part in bare for part in parts)


def _law(fact: Term, general: frozenset[Term], ranges: Sequence[Term]) -> Term:
    bound = fact.free & general
    while more := general.intersection(x for each in ranges if each.free & bound for x in each.free) - bound:
        bound |= more
    entries = within_their_arrays(bound, fact)
    limits = [each for each in ranges if each.free & bound]
    return forall(in_order(bound), implies(all_of([*limits, *entries] or [counted(bound, fact)]), fact))


def within_their_arrays(general: frozenset[Term], fact: Term) -> list[Term]:
    """What is said of xᵢ for every i is said of the entries that x has."""
    return [
        between(ONE, index, size)
        for each in subterms(fact)
        if each.op is Op.ENTRY and isinstance(sort := each.args[0].sort, Array)
        for index, size in zip(each.args[1:], (sort.rows, sort.columns), strict=False)
        if index.free & general
    ]


def counted(general: Iterable[Term], fact: Term) -> Term:
    """A rule such as ηₜ = 1/√t, which computes with its index, is not meant for t ≤ 0."""
    outside = set(subterms(fact, within=lambda each: each.op not in (Op.APPLY, Op.ENTRY)))
    needs = (DOMAINS[x.op](*x.args) for x in outside if x.op in (Op.DIV, Op.LN, Op.POW))
    doubtful = {x for each in needs for x in subterms(each, within=lambda each: each.op is not Op.APPLY)}
    whole = [each for each in in_order(general) if each.sort == INTEGER and each in indices(fact)]
    starts = ((each, 1 if each in doubtful else _first_round(each, fact)) for each in whole)
    return all_of(each >= start for each, start in starts if start is not None)


def _first_round(index: Term, fact: Term) -> int | None:
    """A recursion for aₜ₊₁ starts at a₀. From further back it would give a round more than there was."""
    entries = {each.args for each in subterms(fact) if each.op is Op.APPLY}
    sequences = [sequence for sequence, at in entries if at == index]
    if any((each, index - 1) in entries for each in sequences):
        return 1
    return 0 if any((each, index + 1) in entries for each in sequences) else None


def laws(facts: Sequence[Term], claim: Term) -> tuple[Term, ...]:
    """The facts about the claim's own index, as laws, if the claim has other terms of their sequences."""
    single = [fact for fact in facts if claim.free.intersection(running(fact))]
    spoken_of = {each for fact in single for each in _indexed(fact)}
    sequences = {each for term in spoken_of for each in term.args[0].free if each.sort != INTEGER}

    def reaches_further(term: Term) -> bool:
        if term in spoken_of:
            return False
        return term in sequences or any(map(reaches_further, term.args))

    if not reaches_further(claim):
        return ()
    return tuple(law for law in generalised(facts, []) if law not in facts)


def whole_values(claim: Term, facts: Sequence[Term], real: Container[str]) -> tuple[Term, ...]:
    """That each free i, j, k, m and n is an integer, but for those known to be `real`."""
    terms = (claim, *facts)
    points = {each.args[1] for each in subterms(*terms) if each.op is Op.DERIVATIVE}
    free = {each for term in terms for each in term.free if each.sort == REAL and not each.random} - points
    return tuple(whole(x) for x in in_order(free) if x.name in WHOLE_LETTERS and x.name not in real)


def nestings(claim: Term, facts: Sequence[Term]) -> tuple[Term, ...]:
    """The inclusions between σ-algebras that the claim seems to take for granted."""
    parts = [part for term in (claim, *facts) for part in occurrences(term)]
    ordered = {spine(side)[0] for part in parts if part.op is Op.COARSER for side in part.args}
    named = [
        part
        for part in parts
        if part.sort == SIGMA_ALGEBRA and spine(part)[0].op is Op.VARIABLE and spine(part)[0] not in ordered
    ]
    s, t = variable("s", INTEGER), variable("t", INTEGER)
    found = [
        forall([s, t], implies(s <= t, build(Op.COARSER, family(s), family(t))))
        for family in in_order(claim.free)
        if family.sort == Function(INTEGER, SIGMA_ALGEBRA)
        and len({each for each in named if each.args[:1] == (family,)}) > 1
    ]
    plain = [each for each in occurrences(claim) if each in named and each.op is Op.VARIABLE]
    for outer in (each for each in occurrences(claim) if each.op in MOMENTS and each.args[-1] in plain):
        for inner in (each for each in occurrences(outer.args[0]) if each.op in MOMENTS):
            pair = (outer.args[-1], inner.args[-1])
            if pair[1] in plain and pair[0] != pair[1]:  # the smaller is the one that is left in the end
                return (*found, build(Op.COARSER, *sorted(pair, key=lambda each: -plain.count(each))))
    return tuple(found)


def occurrences(term: Term) -> Iterator[Term]:
    """Every occurrence of a subterm, those under binders too."""
    pending = [term]
    while pending:
        yield (each := pending.pop())
        pending += reversed(each.args)
