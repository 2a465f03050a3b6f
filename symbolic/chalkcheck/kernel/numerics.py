"""Theorems by exact and ball arithmetic."""

from collections.abc import Mapping
from fractions import Fraction

from chalkcheck.kernel.evaluation import Range, holds
from chalkcheck.kernel.theorem import require, rule
from chalkcheck.terms import LIMITING, Op, Term, all_of, between, build, implies

Box = Mapping[Term, tuple[Fraction, Fraction]]


def _finite(term: Term) -> list[Term]:
    """Evaluation takes ±∞ for the value of a divergent series, but a theorem speaks of real numbers."""
    require(term.closed or term.op not in LIMITING, "a limit under a binder cannot be shown finite")
    own = [build(Op.CONVERGES, term)] if term.op in LIMITING else []
    return own + [each for arg in term.args for each in _finite(arg)]


@rule
def evaluation(proposition: Term, precision: int = 64) -> Term:
    """A proposition with no variables, if evaluation shows it for certain."""
    require(not proposition.free, "there must be no variables")
    require(holds(all_of([*_finite(proposition), proposition]), {}, precision) is True, "it must be true")
    return proposition


@rule
def subdivision(proposition: Term, box: Box, most_pieces: int) -> Term:
    """A proposition holds in a box, if ball arithmetic shows it on each piece of a subdivision."""
    require(proposition.free <= box.keys() and not proposition.random, "the box must bound every variable")
    require(bool(box) and all(low <= high for low, high in box.values()), "the box must not be empty")
    checked = all_of([*_finite(proposition), proposition])
    waiting, count = [dict(box)], 0
    while waiting:
        piece, count = waiting.pop(), count + 1
        truth = holds(checked, {x: Range(*ends) for x, ends in piece.items()})
        require(truth is not False and count <= most_pieces, "it must be certain on every piece")
        if truth is None:
            x, (low, high) = max(piece.items(), key=lambda each: each[1][1] - each[1][0])
            waiting += [{**piece, x: (low, (low + high) / 2)}, {**piece, x: ((low + high) / 2, high)}]
    return implies(all_of(between(low, x, high) for x, (low, high) in box.items()), proposition)
