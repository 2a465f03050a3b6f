"""Variables that are identically distributed: any function of one has the mean that it has of another."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice

from chalkcheck.kernel.definedness import defined
from chalkcheck.notions.notion import Known, Notion
from chalkcheck.terms import (
    BASE_LAW,
    TRIVIAL,
    TRUE,
    Array,
    Op,
    SortError,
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
from chalkcheck.terms.opaque import spine
from chalkcheck.terms.printing import latex

_MOST_MEANS = 3


Several = Sequence[Term]


def same_law(x: Term, y: Term) -> Term:
    return same_joint_law([x], [y])


def same_joint_law(xs: Several, ys: Several) -> Term:
    """By their distribution functions. Two vectors have one law if each ⟨v, ·⟩ of them has."""
    bound, ours, theirs = list[Term](), list[Term](), list[Term]()
    for x, y in zip(xs, ys, strict=True):
        directions = [fresh("v", [*xs, *ys, *bound], x.sort)] if isinstance(x.sort, Array) else []
        bound += [*directions, level := fresh("u", [*xs, *ys, *bound])]
        for events, each in ((ours, x), (theirs, y)):
            events.append((build(Op.INNER, *directions, each) if directions else each) <= level)
    return forall(bound, equal(probability(all_of(ours)), probability(all_of(theirs))))


def _compared(fact: Term) -> tuple[list[Term], Term, Several, Several] | None:
    """The index and its range, if there is one, and the variables that the fact says are alike."""
    indices, within = list[Term](), TRUE
    if fact.op is Op.FORALL and fact.args[0].args[0].op is Op.IMPLIES:
        index, body = unbind(fact.args[0])
        indices, (within, fact) = [index], body.args
    said = fact
    while said.op is Op.FORALL:
        said = unbind(said.args[0])[1]
    match said:
        case Term(Op.EQ, (Term(Op.EXPECTATION) as left, Term(Op.EXPECTATION) as right)) if said is not fact:
            xs, ys = _drawn(left.args[0]), _drawn(right.args[0])
            with suppress(SortError):
                if xs and [x.sort for x in xs] == [y.sort for y in ys] and fact == same_joint_law(xs, ys):
                    return indices, within, xs, ys
    return None


def says_alike(fact: Term) -> bool:
    return _compared(fact) is not None


def worded(fact: Term) -> str:
    """The fact as a lecturer would say it, in LaTeX, if it says that variables are alike."""
    if (found := _compared(fact)) is None:
        return ""
    _, within, *sides = found
    ours, theirs = (f"({', '.join(map(latex, each))})" if each[1:] else latex(each[0]) for each in sides)
    where = "" if within == TRUE else rf" \text{{ for }} {latex(within)}"
    return rf"{ours} \text{{ has the law of }} {theirs}{where}"


def _drawn(term: Term) -> list[Term]:
    """The random things that it is a function of, each a letter or an entry of a sequence."""
    if not term.random:
        return []
    if term.op is Op.VARIABLE or (term.op is Op.APPLY and spine(term)[0].random):
        return [term]
    return list(dict.fromkeys(x for each in term.args for x in _drawn(each)))


def _in_the_place_of(drawn: Several, xs: Several, ys: Several) -> Several | None:
    """The ys, or the xs at one index, if the drawn things are among them."""
    indices = [each.args[1] for each in drawn if each.op is Op.APPLY and each.closed]
    if indices and not indices[0].random and all(x.op is Op.APPLY for x in xs):
        xs = [x.args[0](indices[0]) for x in xs if x.args[1].sort == indices[0].sort]
    return next((each for each in (xs, ys) if drawn and len(each) == len(ys) and {*drawn} <= {*each}), None)


def _functions(known: Known, xs: Several, ys: Several) -> Iterator[tuple[Term, Several]]:
    """The step's moments of one such draw alone, each with that draw."""
    plain = (each for each in known.assumptions if each.op is not Op.FORALL)
    for part, _ in (each for term in (known.claim, *plain) for each in opened(term)):
        if part.op in (Op.EXPECTATION, Op.VARIANCE) and part.args[1:] == (BASE_LAW, TRIVIAL):
            if draw := _in_the_place_of(_drawn(part.args[0]), xs, ys):
                yield part, draw
    match xs:
        case [Term(Op.VARIABLE) as x] if {x, *ys} <= known.claim.free and not isinstance(x.sort, Array):
            yield from ((expectation(each), xs) for each in (x, x**2))


def _equal_means(known: Known, _: list[Term]) -> Iterator[Term]:
    free = all_of([known.claim, *known.assumptions]).free
    for indices, within, xs, ys in filter(None, map(_compared, known.assumptions)):
        index = [fresh(each.name, [known.claim, *known.assumptions], each.sort) for each in indices]
        index = [fresh(each.name + "'", index, each.sort) for each in index]
        within, *xs = (substitute(each, dict(zip(indices, index, strict=True))) for each in (within, *xs))
        pairs = dict.fromkeys(
            tuple(substitute(mean, dict(zip(draw, other, strict=True))) for other in (xs, ys))
            for mean, draw in _functions(known, xs, ys)
        )
        for pair in islice(pairs, _MOST_MEANS):
            for one, other in (pair, pair[::-1]):
                alike = implies(all_of([within, defined(one)]), all_of([defined(other), equal(*pair)]))
                yield forall([*index, *in_order(pair[1].free - free)], alike)


NOTIONS = (
    Notion(
        "identical distribution",
        "A function of one variable has the mean and the variance that it has of the other.",
        (r"\sum_{i=1}^n E[f(X_i)] = n E[f(X_1)]", r"X_1, \dots, X_n \text{ are i.i.d.}"),
        is_in=says_alike,
        facts=_equal_means,
    ),
)
