"""Which facts bear on a claim: above all, those that speak of the parts in which its sides differ."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence

from chalkcheck.notions.defined.distribution import FOLLOWS
from chalkcheck.read.scope.facts import Fact
from chalkcheck.read.scope.features import ARITHMETIC, Feature, features_of, telling
from chalkcheck.read.scope.ledger import Reach
from chalkcheck.read.scope.symbols import Letter, letters_of
from chalkcheck.terms import RELATIONS, Op, Term, subterms

Search = Callable[[frozenset[Letter], frozenset[Feature]], Iterable[tuple[Fact, Reach]]]

MOST_OFFERS = 10
_SHORTLIST = 40
_LEAST_SCORE = 0.15
_A_LAW = 0.4  # the least score for the law of a variable of interest, whatever its parameters
_BONUS = {Reach.CITED: 1.0, Reach.NEAR: 0.0, Reach.FAR: -0.1}


def ranked(
    claim: Term, cited: Iterable[Fact], about: Search, values: Sequence[Term] = ()
) -> list[tuple[Fact, Reach]]:
    """The most relevant facts first. Those about other symbols have no effect on the order.

    Each part of the claim has an interest. A fact that is chosen uses up some of the interest in its parts,
    and brings an interest in the new things that it speaks of. So do the `values` of its symbols.
    """
    interest = {each: 1.5 for value in values for each in features_of(value)}
    interest |= dict.fromkeys(features_of(claim), 1.0) | dict.fromkeys(_differing(claim), 3.0)
    reaches = dict(about(letters_of(claim, *values), telling(interest))) | dict.fromkeys(cited, Reach.CITED)
    chosen: dict[tuple[Term, ...], tuple[Fact, Reach]] = {}
    scores = _scores(reaches, interest)
    while scores and len(chosen) < MOST_OFFERS:
        best = max(scores, key=lambda fact: (scores[fact], fact.clause))
        chosen[best.terms] = best, reaches[best]
        interest |= {
            each: max(interest[each] * 0.6, 1.1) if interest.get(each, 0) > 1 else interest.get(each, 2.0)
            for each in best.features
        }
        further = dict(about(best.letters - letters_of(claim), telling(interest))) if len(chosen) <= 2 else {}
        reaches = further | reaches
        scores = _scores(
            {each: reaches[each] for each in (*scores, *further) if each.terms not in chosen}, interest
        )
    return list(chosen.values())


def _scores(reaches: Mapping[Fact, Reach], interest: Mapping[Feature, float]) -> dict[Fact, float]:
    """Those of the best facts. The later ones gain a little."""
    scores = {
        fact: score
        for fact, reach in reaches.items()
        if (score := _score(fact, reach, interest)) >= _LEAST_SCORE
    }
    clauses = sorted({fact.clause for fact in scores}, reverse=True)
    recency = {clause: 0.2 / rank for rank, clause in enumerate(clauses, 1)}
    return dict(
        Counter({fact: score + recency[fact.clause] for fact, score in scores.items()}).most_common(
            _SHORTLIST
        )
    )


def _score(fact: Fact, reach: Reach, interest: Mapping[Feature, float]) -> float:
    """A remark on the claim's letters alone is worth a look."""
    wanted = [each for each in fact.features if interest.get(each, 0) > 1]
    is_a_remark = reach is Reach.NEAR and fact.is_asserted and not fact.steps
    letters = (x for each in fact.term.free for x in features_of(each) if x[1] == 1)
    if (drawn := FOLLOWS.arguments(fact.term)) and features_of(drawn[0]).keys() <= interest.keys():
        return max(_A_LAW + _BONUS[reach], _overlap(fact, reach, interest, wanted))
    if is_a_remark and all(each in interest for each in letters):  # as that D is 0 or 1, or f convex
        return max(_LEAST_SCORE, _overlap(fact, reach, interest, wanted) if wanted else 0)
    return _overlap(fact, reach, interest, wanted)


def _overlap(fact: Fact, reach: Reach, interest: Mapping[Feature, float], wanted: Sequence[Feature]) -> float:
    """The share of the fact that is of interest. One that names a thing of interest is worth a look."""
    features = fact.features
    if not wanted:
        return _BONUS[reach] * (1 if any(each in interest for each in features) else 0.5)
    if reach is Reach.FAR and not fact.defines and all(weight <= 1 for _, weight in wanted):
        return 0  # mere letters are used again and again
    shared = sum(interest.get(each, 0) * each[1] for each in features)
    strange = sum(each[1] for each in features if each not in interest)
    named = fact.term if fact.defines else fact.term.args[0] if fact.term.op is Op.EQ else None
    subject = (
        next(reversed(features_of(named)), None) if named is not None and named.op not in ARITHMETIC else None
    )
    share = shared / (shared + strange + 4)
    return (max(share, 0.25 * interest[subject]) if subject and subject in wanted else share) + _BONUS[reach]


def _differing(claim: Term) -> frozenset[Feature]:
    if claim.op not in RELATIONS:
        return frozenset(features_of(claim))
    left, right = map(features_of, claim.args)
    entries = [
        {each for each in subterms(side) if each.op is Op.APPLY and each.closed} for side in claim.args
    ]
    shifted = (next(reversed(features_of(each))) for each in entries[0] ^ entries[1])  # xₜ₊₁ against xₜ
    return frozenset((left - right) + (right - left)).union(shifted)
