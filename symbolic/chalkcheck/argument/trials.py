"""Trying a claim at some points that meet the facts."""

from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

from chalkcheck.kernel.evaluation import certify
from chalkcheck.kernel.sequent import Sequent
from chalkcheck.prove.polynomials import is_elementary
from chalkcheck.prove.samples import is_numerical
from chalkcheck.prove.shapes import shape
from chalkcheck.read.scope.symbols import arity
from chalkcheck.refute.search import Search, find_counterexample
from chalkcheck.terms import (
    INTEGER,
    REAL,
    Array,
    Function,
    Op,
    Sort,
    SortError,
    Term,
    between,
    bind,
    build,
    forall,
    implies,
    in_order,
    sqrt,
    substitute,
    subterms,
    variable,
)

_OF_ARRAYS = (Op.MATMUL, Op.SCALE, Op.TRANSPOSE, Op.INVERSE, Op.INNER, Op.IDENTITY, Op.ZERO, Op.INVERTIBLE)
FEW = 8  # points
_MOST_ARGUMENTS = 5  # of a function for which values are drawn


@lru_cache(maxsize=512)
def trial(claim: Term, facts: tuple[Term, ...], effort: float = 0.1) -> Search:
    """A quick look at some points, which spares the prover what is false."""
    claim, facts = solved(claim, facts)
    sequent = Sequent(facts, claim)
    if any(arity(each.sort) > _MOST_ARGUMENTS for term in (claim, *facts) for each in term.free):
        return Search(None, 0)
    try:
        found = find_counterexample(sequent, effort=effort, simple=False)
    except SortError:  # Unknown notation may take an argument, such as ∞, for which no function can be drawn.
        return Search(None, 0)
    if not found.counterexample and any(map(_is_drawn_as_zero, claim.free)):
        return Search(None, 0)
    if not found.counterexample and claim.free and 0 < found.tested < FEW and effort < 0.35:
        return trial(claim, facts, 0.2 if effort < 0.2 else 0.35)  # the first points are the trivial ones
    for sides in (claim.args, claim.args[::-1]) if claim.op is Op.IFF and not found.counterexample else ():
        if one_way := trial(implies(*sides), facts, effort).counterexample:  # its points meet the first side
            return replace(found, counterexample=certify(sequent, one_way.world))
    return found


def _is_drawn_as_zero(symbol: Term) -> bool:
    """A function with arrays for values is, unless it takes such an array too or is a sequence."""
    sort, taken = symbol.sort, list[Sort]()
    while isinstance(sort, Function):
        taken.append(sort.argument)
        sort = sort.result
    return isinstance(sort, Array) and sort not in taken and any(each != INTEGER for each in taken)


def second_look(claim: Term, facts: tuple[Term, ...]) -> Search:
    """A longer trial, unless the quick one has settled it or could hardly evaluate the claim."""
    found = trial(claim, facts)
    if found.counterexample or found.tested < FEW:
        return found
    return trial(claim, facts, 0.35 if all(map(is_numerical, (claim, *facts))) else 0.25)


def things(*terms: Term) -> frozenset[Term]:
    """What the algebra of numbers and arrays takes as it comes: letters, means, sums and the like."""
    return frozenset(each for each in subterms(*terms, within=_is_algebra) if not _is_algebra(each))


def _is_algebra(term: Term) -> bool:
    return is_elementary(term) or term.op in _OF_ARRAYS


def looks_like_algebra(claim: Term, facts: tuple[Term, ...]) -> bool:
    """Does it hold at some points if each mean, sum or unknown function's value is just a positive number?"""
    hidden = in_order(each for each in things(claim, *facts) if each.args and each.sort == REAL)
    names = {each: variable(f"z {number}") for number, each in enumerate(hidden)}
    with suppress(SortError):
        plain = (*(substitute(each, names) for each in facts), *(each > 0 for each in names.values()))
        found = trial(substitute(claim, names), plain, 0.2)
        return found.tested >= FEW // 2 and not found.counterexample
    return False


def solved(claim: Term, facts: tuple[Term, ...]) -> tuple[Term, tuple[Term, ...]]:
    """Both with the facts built in that few drawn points would meet.

    An update rule xₜ₊₁ = … and a standard deviation are written out, and a convex function is a parabola.
    """
    for rule in facts:
        rest = tuple(each for each in facts if each != rule)
        if (parabola := _parabola(rule)) is not None:
            values, curvature = parabola
            with suppress(SortError):
                return solved(
                    substitute(claim, values), (*(substitute(each, values) for each in rest), curvature)
                )
        if (deviation := _deviation(rule)) is not None:
            with suppress(SortError):
                return solved(
                    substitute(claim, deviation), tuple(substitute(each, deviation) for each in rest)
                )
        if rule.op is Op.EQ and _is_free_to_choose(rule.args[0], (rule.args[1], claim, *rest)):
            with suppress(SortError):
                values = {rule.args[0]: rule.args[1]}
                return solved(substitute(claim, values), tuple(substitute(each, values) for each in rest))
    return claim, facts


def _deviation(fact: Term) -> dict[Term, Term] | None:
    """The value of σ, if the fact is that σ² = Var X."""
    for square, variance in (fact.args, fact.args[::-1]) if fact.op is Op.EQ else ():
        if variance.op is Op.VARIANCE and square.op is Op.POW and square.args[1].data == 2:
            sigma = square.args[0]
            if sigma.op is Op.VARIABLE and sigma not in variance.free:
                return {sigma: sqrt(variance)}
    return None


def convexity(fact: Term) -> str:
    """ "convex" or "concave", if it says that of a real function."""
    found = _parabola(fact)
    return "" if found is None else "convex" if found[1].op is Op.GE else "concave"


@lru_cache(maxsize=512)
def _parabola(fact: Term) -> tuple[dict[Term, Term], Term] | None:
    if fact.op is not Op.FORALL or [each.sort for each in fact.free] != [Function(REAL, REAL)]:
        return None
    (f,) = fact.free
    x, y, weight = map(variable, "xyw")
    inside, chord = f(weight * x + (1 - weight) * y), weight * f(x) + (1 - weight) * f(y)
    value, slope, curvature = (variable(f.name + mark) for mark in ("(0)", "'(0)", "''"))
    for op in (Op.GE, Op.LE):
        convex = inside <= chord if op is Op.GE else inside >= chord
        if shape(fact) == shape(forall([x, y, weight], implies(between(0, weight, 1), convex))):
            return {f: bind(x, value + slope * x + curvature * x**2 / 2)}, build(op, curvature, 0)
    return None


def _is_free_to_choose(entry: Term, terms: tuple[Term, ...]) -> bool:
    """Is it an entry of a sequence, absent from the first term, that no other entry in the terms can be?"""
    if entry.op is not Op.APPLY or entry.args[0].op is not Op.VARIABLE or entry in subterms(terms[0]):
        return False
    sequence, index = entry.args

    def is_apart(term: Term) -> bool:
        if term.op is Op.APPLY and term.args[0] == sequence:
            return term == entry or (term.closed and unshifted(term.args[1]) == unshifted(index))
        return term != sequence and all(is_apart(part) for part in term.args if sequence in part.free)

    return index.sort == INTEGER and all(map(is_apart, terms))


def unshifted(index: Term) -> Term:
    """The t of t + 1."""
    return index.args[0] if index.op is Op.ADD and not any(each.free for each in index.args[1:]) else index
