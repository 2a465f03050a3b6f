"""The letters of a term, and the small repairs that make two readings of one letter meet."""

import re
from collections.abc import Container, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import permutations, product
from typing import NamedTuple

from chalkcheck.notions.defined.distribution import FOLLOWS
from chalkcheck.read.formula import indices, occurrences
from chalkcheck.read.scope.sizes import sized_as
from chalkcheck.terms import (
    INTEGER,
    ONE,
    REAL,
    RELATIONS,
    TRIVIAL,
    Array,
    Function,
    Op,
    Sort,
    SortError,
    Term,
    bind,
    rational,
    subterms,
    unfold,
    variable,
)
from chalkcheck.terms.opaque import spine, template_of

_LINEAR = (Op.VARIABLE, Op.ADD)


@lru_cache(maxsize=4096)
def variables(term: Term) -> tuple[Term, ...]:
    """The free variables that are written in the term, which the sizes of its arrays are not."""
    return tuple(part for part in subterms(term) if part.op is Op.VARIABLE)


class Letter(NamedTuple):
    """The x of x > 0 is not the x of xₜ."""

    name: str
    arity: int


def letter(symbol: Term) -> Letter:
    return Letter(symbol.name, arity(symbol.sort))


def letters_of(*terms: Term) -> frozenset[Letter]:
    return frozenset(letter(each) for term in terms for each in variables(term))


@lru_cache(maxsize=4096)
def subjects_of(term: Term) -> frozenset[Letter]:
    """What is said of xₜ is not said of t. But n ≤ xₜ is said of n."""
    written = variables(term)
    if not any(arity(each.sort) for each in written):
        return letters_of(term)
    bounded = {
        x for side in term.args for x in (side, *side.args) if term.op in RELATIONS and side.op in _LINEAR
    }
    counters = {each for each in written if each.sort == INTEGER} - (bounded - set(indices(term)))
    return frozenset(letter(each) for each in written if each not in counters)


def stem(name: str) -> str:
    """The x of x* and of x′."""
    return re.split(r"['_^](?![^{]*\})", name)[0]


def is_literal(term: Term | None) -> bool:
    return term is not None and (rational(term) is not None or term.op in (Op.ZERO, Op.IDENTITY))


def head(term: Term) -> Term:
    """The f of f(x), the x of x_t."""
    return spine(term)[0]


def arguments(term: Term) -> list[Term]:
    return [each.args[1] for each in spine(term)[1]]


def arity(sort: Sort) -> int:
    return 1 + arity(sort.result) if isinstance(sort, Function) else 0


def is_called(symbol: Term) -> bool:
    """Is it a function, and no mere sequence?"""
    return isinstance(symbol.sort, Function) and symbol.sort.argument != INTEGER


def recast(term: Term, changes: Mapping[Term, Term]) -> Term:
    """Read variables anew, as integers or as random. Unlike a substitution, this reaches under E."""
    if term in changes:
        return changes[term]
    if term.free.isdisjoint(changes) and TRIVIAL not in changes:
        return term
    return term.with_args(*(recast(part, changes) for part in term.args))


def same_letter(first: Term, second: Term) -> bool:
    """Are they one symbol, read once as real and once as an integer, or once as random?"""
    shapes = {first.sort, second.sort}
    return first.name == second.name and (len(shapes) == 1 or shapes == {REAL, INTEGER})


def in_terms_of(claim: Term, term: Term) -> Term:
    """The term may have been read before the text said that n is an integer, X random, or x in ℝᵈ."""
    with suppress(SortError):
        term = sized_as(claim, term)
        pairs = product(variables(term), variables(claim))
        return recast(term, {old: new for old, new in pairs if old != new and same_letter(old, new)})
    return term


def as_random_as(term: Term, definitions: Sequence[tuple[Term, Term]]) -> Term:
    """A letter that is random in one definition is so in all, and so is what is defined in terms of it."""
    chancy = {letter(x) for each in definitions for side in each for x in variables(side) if x.random}
    for symbol, value in definitions:
        chancy |= {letter(symbol)} if recast(value, _made_random(value, chancy)).random else set()
    return recast(term, _made_random(term, chancy))


def _made_random(term: Term, letters: Container[Letter]) -> dict[Term, Term]:
    arrays = (x for x in variables(term) if isinstance(x.sort, Array) and not x.random)
    return {x: variable(x.name, x.sort, random=True) for x in arrays if letter(x) in letters}


def as_the_claim_has_it(claim: Term, term: Term) -> Term:
    """Each formula is read by itself, so a vector may be taken for a matrix, or a real for an index."""
    term, ours = in_terms_of(claim, term), variables(claim)
    theirs = (each for each in variables(term) if each not in ours and template_of(each) is None)
    pairs = ((old, new) for old in theirs for new in ours if letter(old) == letter(new))
    changes = {old: new for old, new in pairs if _written(old, term) == _written(new, claim)}
    for some in (changes, *({old: new} for old, new in changes.items())):
        with suppress(SortError):
            term = recast(term, some)
    return term


def with_one_sort_each(claim: Term) -> Term:
    """V_h and V_π are values of one V, though only the h is known to be an integer."""
    pairs = permutations(variables(claim), 2)
    alike = (each for each in pairs if letter(each[0]) == letter(each[1]) and template_of(each[0]) is None)
    for narrow, wide in (each for each in alike if _written(each[0], claim) == _written(each[1], claim)):
        with suppress(SortError):
            claim = recast(claim, {narrow: wide}) if narrow.random == wide.random else claim
    return claim


def _written(symbol: Term, term: Term) -> set[str]:
    """How it takes its first argument there. The p of pᵢ need not be that of p(A)."""
    return {each.spelling for each in occurrences(term) if each.op is Op.APPLY and each.args[0] == symbol}


def capture(term: Term, symbol: Term, value: Term) -> Term:
    """Write out a definition wherever a binder is meant to see into it, as d/dx does into y = x²."""
    if symbol not in term.free:
        return term
    if term.op is Op.LAMBDA and term.closed:
        assert isinstance(term.sort, Function)
        for bound in variables(value):
            if bound.name == term.spelling and bound.sort == term.sort.argument and bound not in term.free:
                return bind(bound, unfold(term(bound), [(symbol, value)]))
    return term.with_args(*(capture(part, symbol, value) for part in term.args))


def what_is_said(statement: Term) -> Term:
    """The statement without its "for all" and its conditions. Its bound variables are left loose."""
    while statement.op in (Op.FORALL, Op.LAMBDA, Op.IMPLIES):
        statement = statement.args[-1]
    return statement


def bound_letters(term: Term) -> frozenset[str]:
    inner = frozenset().union(*map(bound_letters, term.args))
    return inner | {term.spelling} if term.op is Op.LAMBDA else inner


_SIGNS = {Op.LT: {-1}, Op.LE: {-1, 0}, Op.EQ: {0}, Op.GE: {0, 1}, Op.GT: {1}, Op.NE: {-1, 1}}


def rival_laws(old: Term, new: Term) -> bool:
    first, second = (FOLLOWS.arguments(what_is_said(each)) for each in (old, new))
    return bool(first and second and first[0] == second[0] and first[1] != second[1])


def rival(old: Term, new: Term) -> bool:
    """Are they the conditions of different cases, as x ≤ 1 and x ≥ 1 are, or x = 0 and x > 2?"""
    if old.op not in RELATIONS or new.op not in RELATIONS or old == new:
        return rival_laws(old, new)
    for subject, bound, signs in _seen_from_each_side(old):
        for other, limit, wanted in _seen_from_each_side(new):
            first, second = rational(bound), rational(limit)
            if subject != other or rational(subject) is not None:
                continue
            if bound == limit:  # Nobody assumes a ≤ b where only a = b would be left.
                return not (signs & wanted) or signs & wanted == {0} != wanted
            if signs == {0} == wanted and limit.op is Op.ADD and limit.args == (bound, ONE):
                return True  # n = k, and then n = k + 1
            if first is not None and second is not None:
                towards = 1 if second > first else -1
                return first != second and towards not in signs and -towards not in wanted
    return False


def _seen_from_each_side(relation: Term) -> list[tuple[Term, Term, set[int]]]:
    (left, right), signs = relation.args, _SIGNS[relation.op]
    return [(left, right, signs), (right, left, {-sign for sign in signs})]


def is_range(relation: Term) -> bool:
    """Does it say where a symbol lies, as x > 0, |z| ≤ 1 and n ≥ 2/ε do?"""
    if relation.op not in RELATIONS:
        return relation.op is not Op.AND or all(map(is_range, relation.args))
    sides = [side.args[0] if side.op in (Op.ABS, Op.NORM) else side for side in relation.args]
    return any(
        head(side).op is Op.VARIABLE and head(side) not in other.free for side, other in (sides, sides[::-1])
    )
