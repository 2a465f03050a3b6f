"""Assumptions taken apart into what a search can use: definitions to follow, and bounds to draw within."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

from chalkcheck.terms import (
    LAW,
    ONE,
    REAL,
    RELATIONS,
    TRUE,
    ZERO,
    Op,
    SortError,
    Term,
    add,
    all_of,
    bind,
    build,
    fits,
    forall,
    implies,
    in_order,
    multiply,
    rational,
    substitute,
    subterms,
    unbind,
)

OPPOSITE = {Op.EQ: Op.NE, Op.NE: Op.EQ, Op.LT: Op.GE, Op.LE: Op.GT, Op.GT: Op.LE, Op.GE: Op.LT}


@dataclass(frozen=True)
class Fact:
    """For all values of the indices that meet the guard, the body holds."""

    body: Term
    indices: tuple[Term, ...] = ()
    guard: Term = TRUE
    written: Term = TRUE  # the body before definitions were put in

    @cached_property
    def term(self) -> Term:
        return forall(self.indices, implies(self.guard, self.body))

    @cached_property
    def weighs(self) -> bool:
        """Does it depend on the probabilities of the outcomes, and not only on how many there are?"""
        return _weighs(self.term)

    @property
    def is_plain(self) -> bool:
        return not self.indices and self.guard == TRUE


@dataclass(frozen=True)
class Bound:
    """slope × atom + offset stands in the relation (=, < or ≤) to 0. The atom is x, or x at some indices."""

    fact: Fact
    atom: Term
    relation: Op
    slope: Term
    offset: Term

    @cached_property
    def edge(self) -> Term:
        return -self.offset / self.slope


def _weighs(term: Term) -> bool:
    return term.op is Op.INDEPENDENT or term.sort == LAW or any(map(_weighs, term.args))


def is_comparison(term: Term) -> bool:
    return term.op in RELATIONS and all(fits(side.sort, REAL) for side in term.args)


def facts_of(
    term: Term, context: Sequence[Term], indices: tuple[Term, ...] = (), guard: Term = TRUE
) -> Iterator[Fact]:
    """Facts that together say the same as the term. Their indices are fresh for the context."""
    parts: Sequence[Term]
    match term:
        case Term(Op.AND | Op.SURELY, parts):
            pass
        case Term(Op.FORALL, (function,)):
            index, body = unbind(function, [*context, *indices])
            parts, indices = [body], (*indices, index)
        case Term(Op.IMPLIES, (condition, conclusion)):
            parts, guard = [conclusion], all_of([guard, condition])
        case Term(Op.NOT, (Term(op, sides),)) if op in OPPOSITE:
            parts = [build(OPPOSITE[op], *sides)]
        case Term(Op.GE | Op.GT, (left, right)):
            parts = [build(Op.LE if term.op is Op.GE else Op.LT, right, left)]
        case Term(Op.LE | Op.LT, (Term(Op.ABS, (inner,)), right)):
            parts = [build(term.op, inner, right), build(term.op, -inner, right)]
        case _:
            parts = []
            yield Fact(term, indices, guard, term)
    for part in parts:
        yield from facts_of(part, context, indices, guard)


def applied(term: Term) -> tuple[Term, tuple[Term, ...]]:
    """A term as a head and its arguments, of which there may be none."""
    if term.op is not Op.APPLY:
        return term, ()
    head, arguments = applied(term.args[0])
    return head, (*arguments, term.args[1])


def affine(term: Term, atom: Term) -> tuple[Term, Term] | None:
    """The slope and the offset, if the term is plainly affine in the atom and holds its head nowhere else."""
    head = applied(atom)[0]
    if term == atom or head not in term.free:
        return (ONE, ZERO) if term == atom else (ZERO, term)
    varying = [arg for arg in term.args if head in arg.free]
    if term.op not in (Op.ADD, Op.NEG, Op.MUL, Op.DIV) or (term.op is not Op.ADD and len(varying) > 1):
        return None
    lines = [line for arg in varying if (line := affine(arg, atom))]
    others = [arg for arg in term.args if head not in arg.free]
    if len(lines) < len(varying) or (term.op is Op.DIV and head in term.args[1].free):
        return None
    slope, offset = add(line[0] for line in lines), add(line[1] for line in lines if line[1] != ZERO)
    if term.op is Op.ADD:
        return slope, add(part for part in (offset, *others) if part != ZERO)
    factor = -ONE if term.op is Op.NEG else 1 / others[0] if term.op is Op.DIV else multiply(others)
    return factor if slope == ONE else factor * slope, ZERO if offset == ZERO else factor * offset


def bound_on(variable: Term, fact: Fact) -> Bound | None:
    body = fact.body
    if body.op is Op.NE or not is_comparison(body) or variable in fact.guard.free:
        return None
    for atom in subterms(body):
        mine = applied(atom)[0] == variable and fits(atom.sort, REAL)
        if mine and (line := affine(body.args[0] - body.args[1], atom)):
            return Bound(fact, atom, body.op, *line)
    return None


def _definition(fact: Fact, free: set[Term]) -> tuple[Term, Term] | None:
    """The variable that an equation determines, and its value. A guard on the indices is ignored."""
    if fact.body.op is not Op.EQ or (fact.guard != TRUE and not fact.indices):
        return None
    options = [fact.body.args, fact.body.args[::-1]]
    if fact.is_plain:
        lines = [bound_on(x, fact) for x in reversed(in_order(fact.body.free & free))]
        options += [(line.atom, line.edge) for line in lines if line and rational(line.slope)]
    for atom, value in options:
        head, arguments = applied(atom)
        if head in free and head not in value.free and in_order(arguments) == in_order(fact.indices):
            for argument in reversed(arguments):
                value = bind(argument, value)
            if fits(value.sort, head.sort) and (head.random or not value.random):
                return head, value
    return None


def eliminate(facts: list[Fact], free: set[Term]) -> tuple[dict[Term, Term], list[Fact]]:
    """Solve the equations that give a variable outright, and put its value into the other facts."""
    definitions: dict[Term, Term] = {}
    kept: list[Fact] = []
    while facts:
        fact, *facts = facts
        if found := _definition(fact, free - definitions.keys()):
            with suppress(SortError):
                change = dict([found])
                kept, facts = _changed(kept, change), _changed(facts, change)
                definitions = {x: substitute(value, change) for x, value in definitions.items()} | change
                continue
        kept.append(fact)
    return definitions, kept


def _changed(facts: list[Fact], change: dict[Term, Term]) -> list[Fact]:
    return [
        replace(each, body=substitute(each.body, change), guard=substitute(each.guard, change))
        for each in facts
    ]


def consequences(bounds: Sequence[Bound]) -> list[Fact]:
    """Each lower bound lies below each upper one, which the variables drawn earlier should respect."""
    plain = [(each, slope) for each in bounds if each.fact.is_plain and (slope := rational(each.slope))]
    return [
        Fact(build(Op.LT if Op.LT in (low.relation, high.relation) else Op.LE, low.edge, high.edge))
        for low, falling in plain
        for high, rising in plain
        if falling < 0 < rising and (low.edge.free or high.edge.free)
    ][:8]
