"""Variables that are identically distributed: any function of one has the mean that it has of another."""

from collections.abc import Iterator
from itertools import islice

from chalkcheck.kernel.definedness import defined
from chalkcheck.notions.notion import Known, Notion
from chalkcheck.terms import (
    BASE_LAW,
    TRIVIAL,
    TRUE,
    Array,
    Op,
    Term,
    all_of,
    build,
    equal,
    expectation,
    forall,
    fresh,
    implies,
    in_order,
    opened,
    probability,
    substitute,
    unbind,
)
from chalkcheck.terms.printing import latex

_MOST_MEANS = 3


def same_law(x: Term, y: Term) -> Term:
    """By their distribution functions. Two vectors have one law if each ⟨v, ·⟩ of them has."""
    level = fresh("u", [x, y])
    directions = [fresh("v", [x, y], x.sort)] if isinstance(x.sort, Array) else []
    ours, theirs = (build(Op.INNER, *directions, each) if directions else each for each in (x, y))
    return forall([*directions, level], equal(probability(ours <= level), probability(theirs <= level)))


def _compared(fact: Term) -> tuple[list[Term], Term, Term, Term] | None:
    """The index and its range, if there is one, and the two variables that the fact says are alike."""
    indices, within = list[Term](), TRUE
    if fact.op is Op.FORALL and fact.args[0].args[0].op is Op.IMPLIES:
        index, body = unbind(fact.args[0])
        indices, (within, fact) = [index], body.args
    said = fact
    while said.op is Op.FORALL:
        said = unbind(said.args[0])[1]
    match said:
        case Term(Op.EQ, (Term(Op.EXPECTATION) as left, Term(Op.EXPECTATION) as right)) if said is not fact:
            match _drawn(left.args[0]), _drawn(right.args[0]):
                case [x], [y] if x.sort == y.sort and fact == same_law(x, y):
                    return indices, within, x, y
    return None


def says_alike(fact: Term) -> bool:
    return _compared(fact) is not None


def worded(fact: Term) -> str:
    """The fact as a lecturer would say it, in LaTeX, if it says that variables are alike."""
    if (found := _compared(fact)) is None:
        return ""
    _, within, x, y = found
    return rf"{latex(x)} \text{{ has the law of }} {latex(y)}" + rf" \text{{ for }} {latex(within)}" * (
        within != TRUE
    )


def _drawn(term: Term) -> list[Term]:
    """The random things that it is a function of, each a letter or an entry of a sequence."""
    if not term.random:
        return []
    if term.op is Op.VARIABLE or (term.op is Op.APPLY and term.args[0].random):
        return [term]
    return list(dict.fromkeys(x for each in term.args for x in _drawn(each)))


def _functions(known: Known, x: Term, y: Term) -> Iterator[tuple[Term, Term, list[Term]]]:
    """The step's moments of one such variable alone, each with that variable and the letters it binds."""
    plain = (each for each in known.assumptions if each.op is not Op.FORALL)
    for part, bound in (each for term in (known.claim, *plain) for each in opened(term)):
        if part.op in (Op.EXPECTATION, Op.VARIANCE) and part.args[1:] == (BASE_LAW, TRIVIAL):
            match _drawn(part.args[0]):
                case [z] if z in (x, y) or (z.op is x.op is Op.APPLY and z.args[0] == x.args[0]):
                    if z.closed and not any(each.random for each in z.args[1:]):
                        yield part, z, in_order({*bound} & substitute(part, {z: y}).free)
    if x.op is Op.VARIABLE and {x, y} <= known.claim.free and not isinstance(x.sort, Array):
        yield from ((expectation(each), x, []) for each in (x, x**2))


def _equal_means(known: Known, _: list[Term]) -> Iterator[Term]:
    for indices, within, x, y in filter(None, map(_compared, known.assumptions)):
        index = [fresh(each.name, [known.claim, *known.assumptions], each.sort) for each in indices]
        index = [fresh(each.name + "'", index, each.sort) for each in index]
        within, x = (substitute(each, dict(zip(indices, index, strict=True))) for each in (within, x))
        pairs = {
            (substitute(mean, {z: x}), substitute(mean, {z: y})): bound
            for mean, z, bound in _functions(known, x, y)
        }
        for pair, bound in islice(pairs.items(), _MOST_MEANS):
            for one, other in (pair, pair[::-1]):
                alike = implies(all_of([within, defined(one)]), all_of([defined(other), equal(*pair)]))
                yield forall([*index, *bound], alike)


NOTIONS = (
    Notion(
        "identical distribution",
        "A function of one variable has the mean and the variance that it has of the other.",
        (r"\sum_{i=1}^n E[f(X_i)] = n E[f(X_1)]", r"X_1, \dots, X_n \text{ are i.i.d.}"),
        is_in=says_alike,
        facts=_equal_means,
    ),
)
