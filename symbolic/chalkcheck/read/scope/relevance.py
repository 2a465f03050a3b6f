"""Which facts bear on a claim: above all, those that speak of the parts in which its sides differ."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache

from chalkcheck.read.scope.facts import Fact
from chalkcheck.read.scope.ledger import Reach
from chalkcheck.read.scope.symbols import Letter, letters_of
from chalkcheck.terms import INTEGER, RELATIONS, Op, Term, subterms

Feature = tuple[int, float]  # a letter or a part of a formula, whatever its indices, and how telling it is

MOST_OFFERS = 10
_SHORTLIST = 40
_LEAST_SCORE = 0.15
_BONUS = {Reach.CITED: 1.0, Reach.NEAR: 0.0, Reach.FAR: -0.1}
_ARITHMETIC = frozenset({Op.ADD, Op.MUL, Op.NEG, Op.DIV, Op.POW})
_INDEX = hash("index")


def ranked(
    claim: Term, cited: Iterable[Fact], about: Callable[[frozenset[Letter]], Iterable[tuple[Fact, Reach]]]
) -> list[tuple[Fact, Reach]]:
    """The most relevant facts first. Those about other symbols have no effect on the order.

    Each part of the claim has an interest. A fact that is chosen uses up some of the interest in its parts,
    and brings an interest in the new things that it speaks of.
    """
    interest = dict.fromkeys(_features(claim), 1.0) | dict.fromkeys(_differing(claim), 3.0)
    reaches = dict(about(letters_of(claim))) | dict.fromkeys(cited, Reach.CITED)
    chosen: dict[tuple[Term, ...], tuple[Fact, Reach]] = {}
    scores = _scores(reaches, interest)
    while scores and len(chosen) < MOST_OFFERS:
        best = max(scores, key=lambda fact: (scores[fact], fact.clause))
        chosen[best.terms] = best, reaches[best]
        interest |= {
            each: max(interest[each] * 0.6, 1.1) if interest.get(each, 0) > 1 else interest.get(each, 2.0)
            for each in _of(best)
        }
        further = dict(about(best.letters - letters_of(claim))) if len(chosen) <= 2 else {}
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
    """The share of the fact that is of interest. One that names a thing of interest is worth a look."""
    features = _of(fact)
    wanted = [each for each in features if interest.get(each, 0) > 1]
    if not wanted:
        return _BONUS[reach] * any(each in interest for each in features)
    if reach is Reach.FAR and not fact.defines and all(weight <= 1 for _, weight in wanted):
        return 0  # mere letters are used again and again
    shared = sum(interest.get(each, 0) * each[1] for each in features)
    strange = sum(each[1] for each in features if each not in interest)
    named = fact.term if fact.defines else fact.term.args[0] if fact.term.op is Op.EQ else None
    subject = (
        next(reversed(_features(named)), None) if named is not None and named.op not in _ARITHMETIC else None
    )
    share = shared / (shared + strange + 4)
    return (max(share, 0.25 * interest[subject]) if subject in wanted else share) + _BONUS[reach]


def _of(fact: Fact) -> frozenset[Feature]:
    return frozenset().union(*map(_features, fact.terms))


def _differing(claim: Term) -> frozenset[Feature]:
    if claim.op not in RELATIONS:
        return frozenset(_features(claim))
    left, right = map(_features, claim.args)
    entries = [
        {each for each in subterms(side) if each.op is Op.APPLY and each.closed} for side in claim.args
    ]
    shifted = (next(reversed(_features(each))) for each in entries[0] ^ entries[1])  # xₜ₊₁ against xₜ
    return frozenset((left - right) + (right - left)).union(shifted)


@lru_cache(maxsize=8192)
def _features(term: Term) -> Counter[Feature]:
    found: list[Feature] = []
    _outline(term, (), found)
    return Counter(found)


def _outline(term: Term, bound: tuple[str, ...], found: list[Feature]) -> int:
    """The same number for terms that differ only in their indices, or in the order of sums and products."""
    if term.op is Op.LAMBDA:
        return _outline(term.args[0], (term.spelling, *bound), found)
    if term.op in (Op.VARIABLE, Op.BOUND):
        name = term.name if term.op is Op.VARIABLE else bound[int(str(term.data))]
        if term.sort != INTEGER or term.op is Op.VARIABLE:
            found.append((hash(name), 0.3 if term.sort == INTEGER else 1))
        return _INDEX if term.sort == INTEGER else hash(name)
    parts = [_outline(each, bound, found) for each in term.args]
    if term.op in _ARITHMETIC and _INDEX in parts and term.sort == INTEGER:
        return _INDEX
    outline = hash((term.op, str(term.data), *(sorted(parts) if term.op in (Op.ADD, Op.MUL) else parts)))
    if term.args and term.op not in RELATIONS and term.op is not Op.NEG:
        found.append((outline, 0.5 if term.op in _ARITHMETIC else 1.5))
    return outline
