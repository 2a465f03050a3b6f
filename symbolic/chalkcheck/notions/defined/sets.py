"""Sets that have a name. A sum over one counts through its members, from the first to the |A|-th."""

from collections.abc import Iterator
from itertools import product

from chalkcheck.notions.notion import Case, Known, Notion, expect
from chalkcheck.terms import (
    INTEGER,
    PROPOSITION,
    REAL,
    Function,
    Op,
    Sort,
    Term,
    all_of,
    between,
    bind,
    conjuncts,
    equal,
    exists,
    fits,
    forall,
    fresh,
    implies,
    in_order,
    substitute,
    subterms,
    unbind,
    variable,
    whole,
)
from chalkcheck.terms.opaque import spine, template_of, uninterpreted
from chalkcheck.terms.printing import latex

_SIZE, _MEMBER, _BELONGS = "|#(1)|", "(#(1))_{[#2]}", r"#1 \in #(2)"


def size(members: Term) -> Term:
    return uninterpreted(_SIZE, INTEGER, members)


def member(members: Term, position: Term, sort: Sort) -> Term:
    return uninterpreted(_MEMBER, sort, members, position)


def belongs(x: Term, members: Term) -> Term:
    return uninterpreted(_BELONGS, PROPOSITION, x, members)


def inhabited(members: Term) -> Term:
    x = fresh("x", [members])
    return exists(x, belongs(x, members)) & (size(members) >= 1)


def _counted(term: Term) -> Iterator[tuple[Term, Sort]]:
    """Each set whose members are counted through, with their sort."""
    if term.op is Op.APPLY and template_of(term.args[0]) == _MEMBER and term.closed:
        assert isinstance(term.sort, Function)
        yield term.args[1], term.sort.result
    for each in term.args:
        yield from _counted(each) if any(map(SETS.has, each.free)) else ()


def _membership(known: Known, uses: list[Term]) -> Iterator[Term]:
    """Sums and extrema run over the members, all of them."""
    for count in (each for each in uses if template_of(each.args[0]) == _SIZE):
        if count in subterms(known.claim) and (count >= 0) not in conjuncts(all_of(known.assumptions)):
            known.presume(rf"{latex(count.args[1])} \text{{ is finite}}")
        yield count >= 0
    for members, sort in dict.fromkeys(_counted(all_of([known.claim, *known.assumptions]))):
        k = fresh("k", [members], INTEGER)
        yield forall(k, implies(between(1, k, size(members)), belongs(member(members, k, sort), members)))
    extrema = (
        x for x in subterms(known.claim) if x.op in (Op.MAXIMUM, Op.MINIMUM) and x.spelling == "members"
    )
    for extremum, inside in product(extrema, [each for each in uses if each.sort == PROPOSITION]):
        x, members = (each.args[1] for each in spine(inside)[1])
        k, body = unbind(extremum.args[2], [known.claim, x])
        value = substitute(body, {member(members, k, x.sort): x}, pointwise=True)
        if extremum.args[1] == size(members) and k not in value.free:
            yield implies(inside, value <= extremum if extremum.op is Op.MAXIMUM else extremum <= value)


def _for_small_sets(known: Known, uses: list[Term]) -> Case:
    """Each set is {1, …, n}, for an n of its own if members are counted, and otherwise for 2."""
    step = all_of([known.claim, *known.assumptions])
    names = in_order(
        {spine(each)[1][-1 if each.sort == PROPOSITION else 0].args[1] for each in uses}
        | {x for x, _ in _counted(step)}
    )
    is_counted = any(_counted(step)) or any(template_of(each) == _SIZE for each in known.claim.free)
    a, k, count = variable("A"), variable("k", INTEGER), variable(r"\mathrm{size}", Function(REAL, INTEGER))
    values = {}
    for symbol in in_order(each for each in step.free if SETS.has(each)):
        assert isinstance(symbol.sort, Function)
        template, x = template_of(symbol), variable("x", symbol.sort.argument)
        expect(fits(x.sort, REAL))
        if template == _SIZE:
            values[symbol] = bind(a, count(a) if is_counted else 2)
        elif template == _MEMBER:
            values[symbol] = bind(a, bind(k, k))
        else:
            inside = whole(x) & between(1, x, count(a)) if is_counted else equal(x, 1) | equal(x, 2)
            values[symbol] = bind(x, bind(a, inside))
    sizes = {count(each): variable(f"|{latex(each)}|", INTEGER) for each in names if is_counted}
    described = ((latex(x), rf"\{{1, \dots, |{latex(x)}|\}}" if is_counted else r"\{1, 2\}") for x in names)
    return Case(values | sizes, tuple(each >= 0 for each in sizes.values()), tuple(described))


SETS = Notion(
    "set",
    "Membership, size, and sums, products, unions and extrema over it. One that is summed over is finite.",
    (r"\sum_{a \in A} x_a \le |A| \max_{a \in A} x_a", r"A \text{ is a finite set}", r"A \ne \emptyset"),
    symbols=r"\|#\(1\)\||\(#\(1\)\)_\{\[#2\]\}|#1 \\in #\(2\)",
    wordings={
        r"finite( and)? non-?empty set|non-?empty(,| and)? finite set": lambda a: (
            (size(a) >= 0) & inhabited(a)
        ),
        r"finite set": lambda a: size(a) >= 0,
    },
    facts=_membership,
    case=_for_small_sets,
)


def _for_numbered_functions(known: Known, uses: list[Term]) -> Case:
    """Its members are numbered, and any function of that number and of the arguments will do."""
    symbols = in_order(filter(CLASS.has, all_of([known.claim, *known.assumptions]).free))
    return Case({each: variable(r"\mathrm{value}", each.sort, random=each.random) for each in symbols})


CLASS = Notion(
    "class of functions",
    "A member f of a set ℱ may be applied to arguments, in a sum or a supremum over the set.",
    (r"\sup_{f \in \mathcal{F}} (f(x) + 1) = \sup_{f \in \mathcal{F}} f(x) + 1",),
    symbols=r"#\(1\)\(#2(, #\d+)*\)",
    case=_for_numbered_functions,
)
NOTIONS = (SETS, CLASS)
