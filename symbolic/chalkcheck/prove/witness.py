"""Evidence that some facts can hold together. Without it, a proof from them shows nothing."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import reduce

from chalkcheck.kernel import logic
from chalkcheck.kernel.assertions import hypotheses_of
from chalkcheck.kernel.sequent import Sequent
from chalkcheck.kernel.theorem import Theorem
from chalkcheck.notions.defined.same_law import says_alike
from chalkcheck.notions.notion import BY_DEFINITION
from chalkcheck.prove.inference import linearly
from chalkcheck.prove.matching import is_ground
from chalkcheck.prove.outline import derivation
from chalkcheck.prove.polynomials import is_counting
from chalkcheck.prove.search import Prover
from chalkcheck.prove.sharing import Memory, once_for_a_step, shared
from chalkcheck.prove.theory import attempt
from chalkcheck.refute.search import find_witness
from chalkcheck.terms import (
    BASE_LAW,
    FALSE,
    INTEGER,
    LAW,
    PROPOSITION,
    REAL,
    SIGMA_ALGEBRA,
    TRIVIAL,
    TRUE,
    Array,
    Function,
    Op,
    Sort,
    SortError,
    Term,
    all_of,
    bind,
    build,
    conjuncts,
    fits,
    floor,
    free_variables,
    fresh,
    in_order,
    number,
    opened,
    substitute,
    unbind,
    variable,
)
from chalkcheck.terms.opaque import spine, template_of
from chalkcheck.terms.sorts import dimensions

_EFFORT = 0.08
_SIMPLEST: dict[Sort, Term] = {PROPOSITION: TRUE, LAW: BASE_LAW, SIGMA_ALGEBRA: TRIVIAL}


@once_for_a_step
def is_satisfiable(facts: tuple[Term, ...], hint: tuple[tuple[Term, Term], ...] = ()) -> bool:
    """Evaluation seldom shows that a supremum or an integral is finite, but at simple values a proof can."""
    facts = tuple(each for each in facts if each.spelling != BY_DEFINITION)
    if not facts or find_witness(facts, hint=hint):
        return True
    if (simpler := _by_a_formula(facts)) is not None:
        return is_satisfiable(simpler)
    if (single := _as_one_draw(facts)) is not None and is_satisfiable(single):
        return True
    if (marginal := _without_independence(facts)) is not None and is_satisfiable(marginal):
        return True
    of_sizes = tuple(each for each in facts if each.free and each.free <= _sizes(facts))
    cases = _simple_cases([each for each in facts if each not in of_sizes], _sizes(facts))
    proofs = (
        all(Prover(of_sizes, effort=_EFFORT).establish(each, deepest=2) for each in conjuncts(case))
        for case in cases
    )
    return (not of_sizes or find_witness(of_sizes)) and any(proofs)


def _by_a_formula(facts: tuple[Term, ...]) -> tuple[Term, ...] | None:
    """If one fact only gives a symbol by a formula, the others with that formula for it."""
    for fact in facts:
        body, bound = fact, list[Term]()
        while body.op in (Op.FORALL, Op.IMPLIES):
            x, body = unbind(body.args[0], [*facts, *bound]) if body.op is Op.FORALL else (None, body.args[1])
            bound += [] if x is None else [x]
        f, applications = spine(body.args[0]) if body.op is Op.EQ else (body, [])
        if body.op is not Op.EQ or f.op is not Op.VARIABLE or f in body.args[1].free:
            continue
        with suppress(SortError):
            if bound and [x.args[1] for x in applications] == bound:
                formula = reduce(_as_a_function, reversed(applications), body.args[1])
                return tuple(substitute(each, {f: formula}) for each in facts if each != fact)
            if (
                body is fact
                and (f.random or not body.args[1].random)
                and fits(body.args[1].sort, body.args[0].sort)
            ):
                rest = tuple(substitute(each, {body.args[0]: body.args[1]}) for each in facts)
                if f not in all_of(rest).free:
                    return rest
    return None


def _as_one_draw(facts: tuple[Term, ...]) -> tuple[Term, ...] | None:
    """What the facts say of any one term of a random sequence, if they tie it to nothing else random.

    No finite space holds an independent sequence. But copies of a witness for one term are a witness.
    """
    for x in (each for each in free_variables(*facts) if each.random and isinstance(each.sort, Function)):
        assert isinstance(x.sort, Function)
        own = [each for each in facts if x in each.free and not _says_independent(each, x)]
        if x.sort.argument == INTEGER:
            own = [each for each in own if not says_alike(each) or _random(each) != {x}]
            if all(_random(each) == {x} and len(_entries(each, x)) == 1 for each in own):
                constants = {f: _constant(f, facts) for f in free_variables(*own) if _is_a_sequence(f)}
                rest = (each for each in facts if x not in each.free)
                single = (_for_any_index(substitute(each, constants)) for each in (*own, *rest))
                return tuple(conjuncts(all_of(single)))
    return None


def _without_independence(facts: tuple[Term, ...]) -> tuple[Term, ...] | None:
    """If the rest speaks of one variable at a time, the product of their laws in a witness is a witness."""
    apart = [each for each in facts if _keeps_letters_apart(each)]
    letters = {x for each in apart for x in _random(each)}
    rest = tuple(each for each in facts if each not in apart)
    is_marginal = all(len(_random(each)) == 1 or letters.isdisjoint(each.free) for each in rest)
    return rest if apart and is_marginal else None


def _keeps_letters_apart(fact: Term) -> bool:
    """That some plain variables are independent of others."""
    if fact.op is not Op.INDEPENDENT or any(each.op is not Op.GENERATED for each in fact.args):
        return False
    letters = [x for each in fact.args for x in each.args]
    are_plain = all(x.op is Op.VARIABLE and x.random and fits(x.sort, REAL) for x in letters)
    return are_plain and len(set(letters)) == len(letters)


def _says_independent(fact: Term, x: Term) -> bool:
    """That each term is independent of those before it."""
    i, said = unbind(fact.args[0]) if fact.op is Op.FORALL else (fact, fact)
    match said.args[1] if said.op is Op.IMPLIES and not said.args[0].random else said:
        case Term(Op.INDEPENDENT, (present, Term(Op.HISTORY, (_, last, terms)))) if i.sort == INTEGER:
            return (present, last, terms(i)) == (build(Op.GENERATED, x(i)), i - 1, x(i))
    return False


def _random(fact: Term) -> set[Term]:
    """Its random letters, and those for σ-algebras and laws."""
    return {each for each in fact.free if each.random or _value_of(each.sort) in (SIGMA_ALGEBRA, LAW)}


def _value_of(sort: Sort) -> Sort:
    return _value_of(sort.result) if isinstance(sort, Function) else sort


def _entries(fact: Term, x: Term) -> set[Term]:
    """Those of the sequence that it speaks of. One beneath a sum or the like stands for many."""
    while fact.op is Op.FORALL:
        fact = unbind(fact.args[0])[1]
    found = [(each, bound) for each, bound in opened(fact) if each.op is Op.APPLY and each.args[0] == x]
    return {each for each, _ in found} | {x for each, bound in found if each.free & {*bound}}


def _is_a_sequence(symbol: Term) -> bool:
    return isinstance(symbol.sort, Function) and symbol.sort.argument == INTEGER and not template_of(symbol)


def _constant(sequence: Term, facts: Sequence[Term]) -> Term:
    assert isinstance(sequence.sort, Function)
    value = fresh(sequence.name + "'", facts, sequence.sort.result, random=sequence.random)
    return bind(fresh("i", [value], INTEGER), value)


def _for_any_index(fact: Term) -> Term:
    """A law whose conclusion no longer has its index, as that conclusion."""
    i, said = unbind(fact.args[0]) if fact.op is Op.FORALL else (fact, fact)
    conclusion = said.args[1] if said.op is Op.IMPLIES else said
    return conclusion if fact.op is Op.FORALL and i not in conclusion.free else fact


def _as_a_function(value: Term, application: Term) -> Term:
    """Of that application's argument. A formula for whole arguments serves between them too."""
    f, x = application.args
    assert isinstance(f.sort, Function)
    if f.sort.argument == x.sort:
        return bind(x, value)
    real = fresh(x.name, [value], f.sort.argument)
    return bind(real, substitute(value, {x: floor(real)}))


def _sizes(facts: Sequence[Term]) -> set[Term]:
    return {
        size for each in free_variables(*facts) for length in dimensions(each.sort) for size in length.free
    }


def _simple_cases(facts: Sequence[Term], sizes: set[Term]) -> Iterator[Term]:
    """The facts with simple functions, and with numbers that are all 1, or rise or fall with their names."""
    symbols = [each for each in free_variables(*facts) if each not in sizes]
    rising = range(1, len(symbols) + 1)
    for numbers, level in (([1] * len(symbols), 1), (rising, 1), (rising[::-1], 1), (rising, 0)):
        with suppress(SortError):
            values = {x: _simple(x.sort, n, level) for x, n in zip(symbols, numbers, strict=True)}
            yield substitute(all_of(facts), values)


def _simple(sort: Sort, value: int, level: int) -> Term:
    """A function is constant at that level, but one of a vector may be ‖x‖²/2, or the gradient of that."""
    if isinstance(sort, Function):
        x = variable("x", sort.argument)
        if level and isinstance(x.sort, Array) and sort.result in (REAL, x.sort):
            return bind(x, x if sort.result == x.sort else build(Op.NORM, x, data="2") ** 2 / 2)
        return bind(x, _simple(sort.result, level, level))
    return build(Op.ZERO, data=sort) if isinstance(sort, Array) else _SIMPLEST.get(sort, number(value))


def shows_a_contradiction(proof: Theorem, facts: Sequence[Term]) -> bool:
    """Do the lines of a proof from these facts clash, outright or at an index in its range?"""
    given = frozenset(hypotheses_of(Sequent(tuple(facts), TRUE)))
    lines = [(each, each.hypotheses - given) for each in derivation(proof) if is_ground(each.conclusion)]
    solver = (shared() or Memory()).solver

    def clash(known: Iterable[Theorem]) -> bool:
        return attempt(linearly, solver, FALSE, *known) is not None

    for place in {local for _, local in lines if all(map(is_counting, local))}:
        ranges = [logic.assume(each) for each in in_order((*place, *filter(is_counting, given)))]
        if clash([*ranges, *(each for each, local in lines if local <= place)]) and not clash(ranges):
            return True
    return False
