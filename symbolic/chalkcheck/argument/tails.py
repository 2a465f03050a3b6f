"""A bound on ℙ(X > t) in terms of t, at the level that a claim has for X: "setting the bound equal to δ"."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice, product

from chalkcheck.argument.views import Offered, View, restates
from chalkcheck.hints import Offer
from chalkcheck.prove.leap.reduction import upward
from chalkcheck.prove.matching import match
from chalkcheck.prove.polynomials import canonical, gap, is_inequality, is_strict, root_in
from chalkcheck.read.scope.symbols import recast
from chalkcheck.terms import (
    ONE,
    REAL,
    ZERO,
    Op,
    SortError,
    Term,
    build,
    fits,
    forall,
    implies,
    in_order,
    indicator,
    substitute,
    subterms,
    variable,
)

_MOST_BOUNDS = 2
_OPPOSITE = dict.fromkeys((Op.LE, Op.LT), (Op.GE, Op.GT)) | dict.fromkeys((Op.GE, Op.GT), (Op.LE, Op.LT))


def at_the_claims_level(view: View) -> Iterator[Offered]:
    """The claim may speak of the bound's event or of its complement."""
    events = chances(view.claim)
    spoken_of = Counter(x for each in view.assumed for x in each.free)
    bare = (x for x in view.assumed if all(spoken_of[t] == 1 for t in x.free - view.claim.free))
    said = map(_as_a_bound, (*view.statements, *(Offered(x, x, Offer(x)) for x in bare)))
    return islice((x for each in said for x in _instances(each, events, view.claim)), _MOST_BOUNDS)


def _as_a_bound(offered: Offered) -> Offered:
    """Of ℙ(U ≤ t) = t, it is the bound that holds for every t > 0."""
    if offered.term.op is offered.listed.op is Op.EQ and chances(offered.term.args[0]):
        return Offered(build(Op.LE, *offered.term.args), build(Op.LE, *offered.listed.args), offered.offer)
    return offered


def complement(claim: Term, said: Iterable[Term]) -> Term | None:
    """ℙ(X ≥ t) ≤ δ for ℙ(X ≤ t) ≥ 1 − δ, as tail bounds are stated. It has X > t if the last one said has."""
    if claim.op not in (Op.LE, Op.GE):
        return None
    level, chance = upward(claim).args
    if chance.op is not Op.EXPECTATION or chance.args[0].op is not Op.INDICATOR or chances(level):
        return None
    (event,), terms = chance.args[0].args, level.args if level.op is Op.ADD else ()
    if not is_inequality(event) or terms[:1] != (ONE,):
        return None
    rest = terms[1].args[0] if len(terms) == 2 and terms[1].op is Op.NEG else canonical(ONE - level)
    last = next((x for each in said for x in chances(each)), None)
    op = _OPPOSITE[event.op][last is not None and is_strict(last) and not is_strict(event)]
    return chance.with_args(indicator(build(op, *event.args)), *chance.args[1:]) <= rest


def chances(statement: Term) -> list[Term]:
    """The inequalities whose probabilities it has."""
    means = (each.args[0] for each in subterms(statement) if each.op is Op.EXPECTATION and each.closed)
    return [each.args[0] for each in means if each.op is Op.INDICATOR and is_inequality(each.args[0])]


def _instances(offered: Offered, events: list[Term], claim: Term) -> Iterator[Offered]:
    """It is listed for every t in the range that the text gives, or else for every t > 0."""
    relation = offered.term.args[1] if offered.term.op is Op.IMPLIES else offered.term
    bounds = [each for each in relation.args if not chances(each)] if is_inequality(relation) else []
    for bound, theirs, ours in product(bounds, chances(relation), events):
        for old in in_order(
            x for x in bound.free & theirs.free - claim.free if fits(x.sort, REAL) and not x.random
        ):
            with suppress(SortError):
                t = variable(old.name, REAL)  # It is taken for an integer if it counts rounds elsewhere.
                term, listed, event = (recast(x, {old: t}) for x in (offered.term, offered.listed, theirs))
                if term.op is not Op.IMPLIES or t not in term.args[0].free:
                    term, listed = (_if_positive(t, each) for each in (term, listed))
                if (level := _level(event, ours, t)) is not None:
                    instance = substitute(term, {t: level})
                    if level.op is not Op.VARIABLE or not restates(instance.args[1], claim):
                        yield Offered(instance, forall(t, listed), offered.offer)


def _if_positive(t: Term, statement: Term) -> Term:
    if statement.op is Op.IMPLIES:
        return implies(statement.args[0] & (t > ZERO), statement.args[1])
    return implies(t > ZERO, statement)


def _level(theirs: Term, ours: Term, t: Term) -> Term | None:
    """The t at which the two events have one boundary."""
    for sides in (ours.args, ours.args[::-1]):
        found = match(theirs, theirs.with_args(*sides), frozenset({t}), {})
        if found and not found[t].random:
            return found[t]
    for sign in (1, -1):
        level = root_in(canonical(gap(theirs) - sign * gap(ours)), t)
        if level is not None and not level.random:
            return level
    return None
