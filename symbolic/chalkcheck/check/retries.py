"""A step of notes that stays undecided is tried once more, with what the author takes for granted."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import reduce
from itertools import product

from chalkcheck.argument.proofs import in_words
from chalkcheck.notions.defined.distribution import FOLLOWS
from chalkcheck.notions.defined.gradient import GRADIENT, gives_a_gradient
from chalkcheck.notions.defined.same_law import says_alike
from chalkcheck.notions.defined.sub_gaussian import SUB_GAUSSIAN
from chalkcheck.notions.registry import notions_in
from chalkcheck.read.formula.tex.fonts import entry_names, row_names
from chalkcheck.read.scope.symbols import recast
from chalkcheck.steps import Step
from chalkcheck.terms import (
    BASE_LAW,
    INTEGER,
    LAW,
    MOMENTS,
    ONE,
    TRUE,
    Array,
    Function,
    Op,
    SortError,
    Term,
    between,
    bind,
    build,
    equal,
    forall,
    free_variables,
    fresh,
    implies,
    in_order,
    substitute,
    subterms,
    unbind,
    variable,
)
from chalkcheck.terms.opaque import ADMISSIBLE, spine, template_of
from chalkcheck.terms.printing import latex
from chalkcheck.terms.printing.arithmetic import SUPERSCRIPTED

Granted = tuple[Step, list[str]]  # with the provisos that say what has changed


def granting_more(step: Step) -> Granted:
    provisos = []
    grants: tuple[Callable[[Step], Granted], ...] = (
        _in_the_model,
        _with_a_fixed_design,
        _over_all_values,
        _as_entries,
        _as_rows,
        _with_what_is_said_nearby,
    )
    for grant in grants:
        with suppress(SortError):
            step, more = grant(step)
            provisos += more
    return step, provisos


def _in_the_model(step: Step) -> Granted:
    """Where the text gives the data a law with the parameter θ, that is the law under which 𝔼_θ averages."""
    assert step.claim is not None
    named = {each for each in subterms(step.claim) if each.sort == LAW and each.op is Op.APPLY}
    said = (*step.assumptions, *(each.statement for each in step.reading.offers if each.near))
    of_the_data = (x for x in said if any(y.random for y in x.free) and named.isdisjoint(subterms(x)))
    parameters = free_variables(*of_the_data)
    match list(named):
        case [law] if all(each.args[1] in parameters for each in spine(law)[1]):
            proviso = rf"\text{{the hypotheses hold under }} \mathbb{{P}}_{{{latex(law)}}}"
            return _with(step, {law: BASE_LAW}), [proviso]
    return step, []


def _with_a_fixed_design(step: Step) -> Granted:
    """A matrix that is taken out of a plain mean, as X is in 𝔼[XY] = X 𝔼[Y], is meant to be constant."""
    assert step.claim is not None
    outside = subterms(step.claim, within=lambda each: each.op not in MOMENTS)
    match list({each for each in outside if each.op is Op.VARIABLE and each.random}):
        case [Term(sort=Array(_, columns)) as x] if columns != ONE:
            means = [each for each in subterms(step.sequent.claim) if each.op in MOMENTS]
            if means and all(not mean.random and sum(y.random for y in mean.free - {x}) for mean in means):
                return _with(step, {x: variable(x.name, x.sort)}), [rf"{latex(x)} \text{{ is not random}}"]
    return step, []


def _over_all_values(step: Step) -> Granted:
    """An extremum over a bare x is meant to be over all its values."""
    values = {
        each: bind(variable("x", each.sort.argument), TRUE)
        for each in in_order(free_variables(step.sequent.claim, *step.sequent.assumptions))
        if template_of(each) == ADMISSIBLE and isinstance(each.sort, Function)
    }
    if not values:
        return step, []
    return _with(step, values), [r"\text{an extremum with no range is over all values}"]


def _as_entries(step: Step) -> Granted:
    """Beside 𝐱, the xᵢ are meant to be its entries. So are the aᵢⱼ beside A or 𝐀."""
    letters, values, provisos = in_order(step.sequent.claim.free), {}, []
    for array, family in product(letters, letters):
        if isinstance(array.sort, Array) and array.random == family.random:
            indices = [variable(each, INTEGER) for each in "ij"[: 1 + (array.sort.columns != ONE)]]
            if family.name == array.name or family.name not in entry_names(array.name, len(indices)):
                continue
            entries = reduce(lambda body, i: bind(i, body), indices[::-1], build(Op.ENTRY, array, *indices))
            if family.sort == entries.sort:
                values[family] = entries
                letter = family.name.removesuffix(SUPERSCRIPTED)
                provisos.append(rf"{letter} \text{{ stands for the entries of }} {array.name}")
    if not values:
        return step, []
    return _with(replace(step, reading=replace(step.reading, alternatives=())), values), provisos


def _as_rows(step: Step) -> Granted:
    """Beside a matrix X, the vectors xᵢ are meant to be its rows, as in a design."""
    if "is row" in step.reading.unconventional:
        return step, []
    claim = step.sequent.claim
    letters = [each for each in in_order(claim.free) if not each.random]
    for matrix, family in product(letters, letters):
        if not isinstance(sort := matrix.sort, Array) or sort.columns == ONE:
            continue
        i, v = fresh("i", [claim], INTEGER), fresh("v", [claim], Array(sort.columns, ONE))
        if family.name in row_names(matrix.name) and family.sort == Function(INTEGER, v.sort):
            row = family(i).spelled("_")
            products = equal(build(Op.INNER, v, row), build(Op.ENTRY, matrix * v, i))
            law = forall([i, v], implies(between(1, i, sort.rows), products))
            proviso = rf"{latex(row)} \text{{ is row }} {i.name} \text{{ of }} {matrix.name}"
            return replace(step, assumptions=(*step.assumptions, law)), [proviso]
    return step, []


def _with_what_is_said_nearby(step: Step) -> Granted:
    """That X ∼ N(0, 1), or f(x) = x² beside ∇f, may have been said, and not assumed."""
    claim = step.sequent.claim
    offers = [each for each in step.reading.offers if each.near and each.on_trust]
    alike = [x.statement for x in offers if (x.cited or x.usual) and says_alike(x.statement)]
    laws = [x.statement for x in offers if _gives_a_law(x.statement, claim)]
    laws += (y for x in offers for y in (x.law, x.statement) if y is not None and gives_a_gradient(y, claim))
    defined = {symbol for symbol, _ in step.definitions}
    updates = (x for x in offers if any(y.args[0].args[1] in defined for y in GRADIENT.uses(x.statement)))
    laws += (x.statement if x.law is None else x.law for x in updates)  # xₖ₊₁ = xₖ − η∇f(xₖ), for a given f
    alike, laws = ([x for x in dict.fromkeys(some) if x not in step.assumptions] for some in (alike, laws))
    said = alike or laws[:1]
    return replace(step, assumptions=(*step.assumptions, *said)), list(map(in_words, said))


def _gives_a_law(statement: Term, claim: Term) -> bool:
    """Of one variable of the claim, or of each in a sample."""
    known = claim.free
    if statement.op is Op.FORALL:
        i, statement = unbind(statement.args[0])
        known, statement = known | {i}, statement.args[1] if statement.op is Op.IMPLIES else statement
    if said := SUB_GAUSSIAN.arguments(statement):
        return said[0].free <= known
    said = FOLLOWS.arguments(statement)
    return bool(said and said[0].free <= known and notions_in(said[1]))


def _with(step: Step, values: dict[Term, Term]) -> Step:
    def put(term: Term) -> Term:
        return recast(term, values) if any(each.random for each in values) else substitute(term, values)

    assert step.claim is not None
    offers = tuple(
        replace(each, statement=put(each.statement), law=None if each.law is None else put(each.law))
        for each in step.reading.offers
    )
    return replace(
        step,
        claim=put(step.claim),
        assumptions=tuple(map(put, step.assumptions)),
        definitions=tuple((symbol, put(value)) for symbol, value in step.definitions),
        reading=replace(step.reading, offers=offers, alternatives=tuple(map(put, step.reading.alternatives))),
    )
