"""A bound that holds for every λ, at the best λ."""

from collections.abc import Iterator
from contextlib import suppress

from chalkcheck.argument.proofs import EFFORT
from chalkcheck.argument.views import Offered, View
from chalkcheck.prove.calculus.anchors import stationary_points
from chalkcheck.prove.calculus.segments import Curve
from chalkcheck.prove.polynomials import is_inequality
from chalkcheck.prove.samples import is_numerical
from chalkcheck.prove.search import Prover
from chalkcheck.prove.theory import attempt
from chalkcheck.terms import (
    REAL,
    Op,
    SortError,
    Term,
    all_of,
    conjuncts,
    forall,
    implies,
    in_order,
    substitute,
    subterms,
)

_MOST_BOUNDS, _MOST_POINTS = 3, 2


def at_their_best(view: View) -> Iterator[Offered]:
    """The latest bounds on a side of the claim, each where it is stationary in its one other letter."""
    bounds = (each for each in view.statements if _other_side(each.term, view.claim) is not None)
    for offered in list(bounds)[:_MOST_BOUNDS] if is_inequality(view.claim) else ():
        bound = _other_side(offered.term, view.claim)
        assert bound is not None
        match [x for x in in_order(bound.free - view.claim.free) if x.sort == REAL and not x.random]:
            case [x] if x in offered.listed.free and not _is_hidden(x, bound):
                with suppress(SortError):
                    yield from _instances(offered, bound, x, view)


def _other_side(statement: Term, claim: Term) -> Term | None:
    relation = statement.args[1] if statement.op is Op.IMPLIES else statement
    others = [each for each in relation.args if each not in claim.args] if is_inequality(relation) else []
    return others[0] if len(others) == 1 else None


def _is_hidden(x: Term, bound: Term) -> bool:
    """Under a mean or an unknown function, there is no telling which value is best."""
    return any(x in each.free and each.op in (Op.APPLY, Op.EXPECTATION) for each in subterms(bound))


def _instances(offered: Offered, bound: Term, x: Term, view: View) -> Iterator[Offered]:
    """It is listed for every x in the range that the text gives, or else for every x > 0."""
    own = conjuncts(offered.term.args[0]) if offered.term.op is Op.IMPLIES else []
    given = [each for each in view.assumed if x in each.free]
    if not all(map(is_inequality, given)):
        return
    within = all_of(given if any(x in each.free for each in (*own, *given)) else [x > 0])
    signs = (each > 0 for each in in_order(bound.free) if each.sort == REAL and is_numerical(each))
    context = Prover(tuple(signs), effort=EFFORT).context
    points = attempt(lambda: stationary_points(context, Curve.of(context, bound, x))) or []
    for point in points[:_MOST_POINTS]:
        instance = substitute(implies(within, offered.term), {x: point})
        yield Offered(instance, forall(x, implies(within, offered.listed)), offered.offer)
