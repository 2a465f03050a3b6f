"""The instances of the library's theorems that speak of the parts of a claim."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice

from chalkcheck.library.fitting import Fitter, Values, from_one
from chalkcheck.library.index import Entry, theorems
from chalkcheck.prove.polynomials import is_comparison, is_elementary, nested_atoms
from chalkcheck.prove.shapes import dummy, shape
from chalkcheck.prove.theory import attempt
from chalkcheck.steps import Premise
from chalkcheck.terms import (
    INTEGER,
    MOMENTS,
    Op,
    Term,
    build,
    conjuncts,
    free_variables,
    in_order,
    substitute,
    subterms,
    variable,
)

_MOST_FITS = 4  # of each conclusion of a theorem
_COUNTS = (Op.BINOMIAL, Op.FACTORIAL)
_MARKED = (Op.EXP, Op.LN)  # a variant with these is not for a claim without them
_WEAKER = {Op.GT: Op.GE, Op.LT: Op.LE}
_OF_NOTIONS = "/theorems/notions/"  # A notion writes out what these say, so no step needs them.
_LARGEST = 400  # parts of a claim


@dataclass(frozen=True)
class Instance:
    entry: Entry
    premise: Premise
    conditions: tuple[Term, ...]
    conclusion: Term
    is_named: bool  # the author cites it
    strangers: int  # how many of the sums, means and the like in its conclusion the claim lacks

    def covers(self, claim: Term) -> bool:
        """Has its conclusion just the sums, means and the like that the claim has?"""
        own = {shape(each) for each in _things(self.conclusion)}
        wanted = [_looks(each) for each in _things(claim)]
        return not self.strangers and bool(wanted) and all(each & own for each in wanted)

    def invents_a_value(self, facts: Sequence[Term]) -> bool:
        """Does it fit only because a mean, say, is taken to be 0, which no fact says?"""
        said = {leaf for each in facts for leaf in _leaves(each)}
        asked = (leaf for each in self.conditions for leaf in _leaves(each))
        return any(x.op is Op.EQ and not x.args[1].free and x not in said for x in asked)


def instances(
    claim: Term, leaps: Sequence[Term], facts: Sequence[Term], names: Sequence[str]
) -> list[Instance]:
    """The likeliest first. A theorem that is not named must speak of nothing but parts of the claim."""
    if claim.size > _LARGEST:
        return []
    parts = [each for each in subterms(claim, *leaps) if each.args][::-1]
    shapes, found = {x for each in parts for x in _looks(each)}, dict[Term, Instance]()
    operators = {each.op for each in parts}

    def literalness(each: Instance) -> tuple[bool, ...]:
        return each.conclusion == claim, {*_things(each.conclusion)} <= {*parts}, each.is_named

    for entry in (each for each in theorems().values() if _OF_NOTIONS not in each.source):
        is_named = any(name.lower() in entry.title.lower() for name in names)
        marks, conditions, conclusions = _marked(entry)
        for conclusion in (each for each in conclusions if is_named or _operators(each) <= operators):
            fits = list[Values]()
            attempt(fits.extend, islice(_fits(conditions, conclusion, parts, facts, is_named), _MOST_FITS))
            for values in fits:
                said = [attempt(substitute, each, values) for each in (conclusion, *conditions)]
                statement, *asked = (
                    (each for each in said if each is not None) if None not in said else [claim]
                )
                strangers = sum(shape(each) not in shapes for each in _things(statement))
                is_akin = not strangers and (_things(conclusion) or shape(statement) in shapes)
                if None not in said and (is_named or is_akin) and not _is_trivial(statement):
                    general = tuple(
                        in_order(
                            {x for each in values.values() for x in each.free}
                            - claim.free
                            - {*free_variables(*facts)}
                        )
                    )
                    premise = Premise(
                        entry.key, entry.sequent, tuple((marks[x], values[x]) for x in values), general
                    )
                    new = Instance(entry, premise, tuple(asked), statement, is_named, strangers)
                    found[shape(statement)] = max(found.get(shape(statement), new), new, key=literalness)

    def oddness(each: Instance) -> tuple[int, ...]:
        foreign = {x.op for x in subterms(each.conclusion)}.intersection(_MARKED) - operators
        doubts = (claim.op is Op.EQ and each.conclusion.op is not Op.EQ) + each.invents_a_value(facts)
        return each.strangers, len(foreign), not each.is_named, doubts, -len(_things(each.conclusion))

    return sorted(found.values(), key=oddness)


def _looks(part: Term) -> set[Term]:
    """Its shapes in a theorem, whose sums count from 1 and whose tails include their ends."""
    events = (each for each in subterms(part) if each.op in _WEAKER and part.op is Op.EXPECTATION)
    closed = substitute(part, {each: build(_WEAKER[each.op], *each.args) for each in events})
    return {shape(each) for each in (part, from_one(part), closed)}


def _is_trivial(statement: Term) -> bool:
    """As 𝔼[X · 1] = 𝔼[X] 𝔼[1] and Var(1 · X) = 1² Var(X) are."""
    if statement.op is Op.EQ and shape(statement.args[0]) == shape(statement.args[1]):
        return True
    return any(each.op in MOMENTS and not each.args[0].random for each in _things(statement))


@cache
def _marked(entry: Entry) -> tuple[dict[Term, Term], list[Term], list[Term]]:
    """Its conditions and conclusions, in variables that no claim has, and for each of those its own."""
    own = free_variables(entry.sequent.claim, *entry.sequent.assumptions)
    marks = {x: variable(f"{x.name}?", x.sort, random=x.random) for x in own}
    conditions, conclusions = (
        [part for each in terms for part in conjuncts(substitute(each, marks))]
        for terms in (entry.sequent.assumptions, [entry.sequent.claim])
    )
    return {new: old for old, new in marks.items()}, conditions, conclusions


@cache
def _operators(conclusion: Term) -> set[Op]:
    """Those of its parts that no value of its symbols takes away."""
    return {each.op for each in _things(conclusion) if each.op is not Op.APPLY}


def _things(statement: Term) -> list[Term]:
    """Its sums, means and values of functions, the largest first."""
    things = (each for each in nested_atoms(statement) if each.op in _COUNTS or not is_elementary(each))
    return in_order(each for each in things if each.args)[::-1]


def _fits(
    conditions: list[Term], conclusion: Term, parts: Sequence[Term], facts: Sequence[Term], is_named: bool
) -> Iterator[Values]:
    """One side must be in the claim. The other symbols come from the claim too, or else from the facts."""
    fitter = Fitter(frozenset(free_variables(conclusion, *conditions)))
    things = _things(conclusion) or [x for x in fitter.rigid_parts(conclusion) if is_named or x.op is Op.LN]
    said = [leaf for each in facts for leaf in _leaves(each)]
    inside = Fitter(fitter.unknowns, frozenset({_INDEX, _POINT}))

    def completed(found: Values, clues: Sequence[Term]) -> Iterator[Values]:
        if len(found) == len(fitter.unknowns):
            yield found
        elif clues:
            clue, *rest = clues
            known = (clue.free & fitter.unknowns) <= found.keys()
            if clue.sort == conclusion.sort:
                at = [_INDEX, *(x for each in found.values() for x in each.free if x.sort == INTEGER)]
                fits: Iterator[dict[Term, Term]] = (
                    more
                    for leaf in said
                    for k in at
                    for more in inside.fit(clue, substitute(leaf, {_INDEX: k}), found)
                )
                fits = (
                    each
                    for each in fits
                    if not clue.free.isdisjoint(x for x in found if x.random or x.sort != INTEGER)
                )
            else:
                fits = fitter.fit_among(clue, parts, found)
            for more in () if known else islice(fits, 2):
                yield from completed(more, rest)
            yield from completed(found, rest)

    clues = [
        *things,
        *(leaf for each in conditions for leaf in _leaves(each)),
        *fitter.rigid_parts(conclusion),
    ]
    for first in things[:2]:
        for found in islice(fitter.fit_among(first, parts, {}), _MOST_FITS):
            yield from islice(completed(found, clues), 1)


_INDEX, _POINT = variable("#k", INTEGER), variable("#x")


def _leaves(fact: Term) -> Iterator[Term]:
    """The comparisons that it asserts, with one name for the index or the real that it may quantify."""
    match fact:
        case Term(Op.FORALL, (f,)) if dummy(f, _INDEX.name) == _INDEX:
            yield from _leaves(f(_INDEX))
        case Term(Op.FORALL, (f,)) if dummy(f, _POINT.name) == _POINT and _POINT not in f.free:
            yield from _leaves(f(_POINT))
        case Term(Op.IMPLIES, (_, conclusion)):
            yield from _leaves(conclusion)
        case Term(Op.AND, parts):
            yield from (leaf for each in parts for leaf in _leaves(each))
        case _ if is_comparison(fact):
            yield fact
