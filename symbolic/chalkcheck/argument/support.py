"""The few earlier formulas that a step comes down to, each at the values that the step needs.

z3 picks them, with every mean, sum and function value taken for an unknown number. That is only a hint.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from chalkcheck.argument import plausibility, ranges
from chalkcheck.argument.views import Offered, View, bearing, restates
from chalkcheck.kernel import logic
from chalkcheck.kernel.arithmetic import Engine, arithmetic
from chalkcheck.prove.leap.index import head, landmarks
from chalkcheck.prove.matching import Match, match
from chalkcheck.prove.needs import Descent, descent
from chalkcheck.prove.search import Prover
from chalkcheck.prove.shapes import shape
from chalkcheck.prove.sharing import Memory, once_for_a_step, shared
from chalkcheck.prove.theory import attempt
from chalkcheck.read.formula import occurrences
from chalkcheck.read.scope.symbols import bound_letters, is_range
from chalkcheck.terms import (
    CONNECTIVES,
    INFINITE,
    INTEGER,
    RELATIONS,
    Array,
    Op,
    SortError,
    Term,
    all_of,
    conjuncts,
    forall,
    implies,
    in_order,
    rational,
    substitute,
    subterms,
    unbind,
    variable,
)

_LIMIT = 30_000  # of z3's work
_MOST_INSTANCES = 4  # of one formula
_MOST_STAGES = 3


@once_for_a_step
def descent_of(claim: Term, assumed: tuple[Term, ...]) -> Descent:
    assumed = bearing(assumed, claim)
    return descent(claim, Prover((*assumed, *ranges.evident(claim, assumed)), effort=0))


def support(view: View) -> list[Offered]:
    """Those that give the claim, its leaps or a relation on the way to them, by arithmetic alone."""
    if not view.statements:
        return []
    if found := _for(view.claim, view):
        return found
    way = descent_of(view.claim, view.assumed)
    goals = (way.leaps, *([each] for each in way.stages[:_MOST_STAGES]))
    choices = ({each.term: each for goal in some for each in _for(goal.written, view)} for some in goals)
    return list(next(filter(None, choices), {}).values())


def for_each_term(view: View) -> Iterator[Offered]:
    """The last formula for all j, if it speaks of Lⱼ and the claim of Σⱼ Lⱼ or of minⱼ Lⱼ.

    So too the one nearby that has the most of the claim's symbols, as the ends of a chain often have.
    """
    near = sorted((x for x in view.laws if x.offer.near), key=lambda x: -len(x.term.free & view.claim.free))
    for general, opened in map(_opened, dict.fromkeys((*view.laws[:1], *near[:1]))):
        letters = in_order(general - view.claim.free)
        if letters and all(each.name in bound_letters(view.claim) for each in letters):
            yield Offered(forall(letters, opened.term), forall(letters, opened.listed), opened.offer)


def _for(goal: Term, view: View) -> list[Offered]:
    instances = (x for each in view.laws for x in _instances(each, goal, view.claim))
    bound = goal.free - view.claim.free
    statements = (
        _opened(law)[1] if bound & each.term.free else each
        for each in view.statements
        for law in [next((x for x in view.laws if x.offer is each.offer), each)]
    )
    offered = {_plainly(each.term): each for each in (*instances, *statements)}
    assumed = bearing(view.assumed, goal, *offered)
    conditions = (x for each in offered if each.op is Op.IMPLIES for x in conjuncts(each.args[0]))
    known = (
        *map(_plainly, assumed),
        *ranges.evident(all_of([view.claim, goal]), assumed),
        *(x for x in conditions if plausibility.is_customary(x) or (x.free & bound and is_range(x))),
    )
    core = _core(_plainly(goal), known, list(offered))
    with suppress(SortError):
        return [_throughout(offered[each], goal, view.claim) for each in core]
    return []


def _core(goal: Term, known: Sequence[Term], said: Sequence[Term]) -> list[Term]:
    """As few of the formulas as give the goal, and none if they contradict what is known."""
    solver = (shared() or Memory()).solver

    def needed(goal: Term, some: Sequence[Term], engine: Engine) -> list[Term] | None:
        proof = attempt(arithmetic, goal, [*map(logic.assume, (*known, *some))], solver, engine, _LIMIT)
        return None if proof is None else [each for each in some if each in proof.hypotheses]

    engine: Engine = "linear"
    if (core := needed(goal, said, engine)) is None and goal.op is not Op.EQ:
        core = needed(goal, said, engine := "incremental")
    for each in reversed(core or ()):
        assert core is not None
        fewer = needed(goal, [x for x in core if x != each], engine) if each in core else None
        core = core if fewer is None else fewer
    is_void = not core or needed(all_of([goal, ~goal]), core, engine) is not None
    return [] if is_void else core or []


def _plainly(statement: Term) -> Term:
    """With like things spelled alike, and with a number for each array, as z3 knows no others."""
    if statement.op in CONNECTIVES:
        return statement.with_args(*map(_plainly, statement.args))
    if statement.op not in RELATIONS or any(side.sort == INFINITE for side in statement.args):
        return statement
    sides = map(shape, statement.args)
    with suppress(SortError):
        return statement.with_args(*(variable(repr(x)) if isinstance(x.sort, Array) else x for x in sides))
    return statement


def _opened(law: Offered) -> tuple[set[Term], Offered]:
    """The letters that it quantifies, and what it says of them."""
    general, term, listed = set[Term](), law.term, law.listed
    while term.op is listed.op is Op.FORALL:
        x, term = unbind(term.args[0])
        listed, general = listed.args[0](x), general | {x}
    return general, Offered(term, listed, law.offer)


def _instances(offered: Offered, goal: Term, claim: Term) -> Iterator[Offered]:
    """The formula at the values for which a part of it is a part of the goal."""
    general, opened = _opened(offered)
    term = opened.term
    relation = term.args[1] if term.op is Op.IMPLIES else term
    if relation.op not in RELATIONS:
        return
    unknowns = frozenset(general)
    parts = [each for each in subterms(goal) if each.args]
    matches = (
        match(pattern, part, unknowns, {})
        for pattern in landmarks(relation)
        if pattern.args and pattern.free & unknowns
        for part in parts
        if head(part) == head(pattern)
    )
    found = {tuple(each.items()): each for each in matches if each and not _is_before_the_start(each)}
    for values in list(found.values())[:_MOST_INSTANCES]:
        with suppress(SortError):
            if not restates(instance := substitute(term, values), claim):
                yield replace(offered, term=instance)


def _is_before_the_start(values: Match) -> bool:
    """A rule for xₖ₊₁ does not give x₀."""
    return any(x.sort == INTEGER and (rational(shape(value)) or 0) < 0 for x, value in values.items())


def _throughout(offered: Offered, goal: Term, claim: Term) -> Offered:
    """The formula for all values of the letters that the claim binds, and that its leap has free."""
    term, listed = offered.term, offered.listed
    for x in in_order((goal.free - claim.free) & term.free):
        integrals = (each.args for each in occurrences(claim) if each.op is Op.INTEGRAL and each.closed)
        bounds = next(([low < x, x < high] for low, high, f in integrals if f.spelling == x.name), [])
        within = all_of(each for each in bounds if all(side.sort != INFINITE for side in each.args))
        term, listed = (forall(x, implies(within, y)) if x in y.free else y for y in (term, listed))
    return replace(offered, term=term, listed=listed)
