"""Which facts bear on a claim: above all, those that speak of the parts in which its sides differ."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache

from chalkcheck.read.scope.facts import Fact
from chalkcheck.read.scope.ledger import Reach
from chalkcheck.read.scope.symbols import Letter, letters_of
from chalkcheck.terms import INTEGER, RELATIONS, Op, Term

Feature = tuple[int, float]  # a letter or a part of a formula, whatever its indices, and how telling it is

MOST_OFFERS = 10
_MOST_DIRECT = 7  # the other places are for what these speak of
_LEAST_SCORE = 0.12
_BONUS = {Reach.CITED: 1.0, Reach.NEAR: 0.0, Reach.FAR: -0.1}
_ARITHMETIC = frozenset({Op.ADD, Op.MUL, Op.NEG, Op.DIV, Op.POW})
_INDEX = hash("index")


def ranked(
    claim: Term, cited: Iterable[Fact], about: Callable[[frozenset[Letter]], Iterable[tuple[Fact, Reach]]]
) -> list[tuple[Fact, Reach]]:
    """The most relevant facts first. Those about other symbols have no effect on the order."""
    own, differing = frozenset(_features(claim)), _differing(claim)
    reaches = dict(about(letters_of(claim))) | dict.fromkeys(cited, Reach.CITED)
    direct = _best(reaches, own, differing, _MOST_DIRECT)
    brought = frozenset().union(*(_of(fact) for fact in direct[:3])) - own
    further = dict(about(frozenset().union(*(each.letters for each in direct[:3]))))
    further = {fact: reach for fact, reach in (further | reaches).items() if fact not in direct}
    chosen = direct + _best(further, own | brought, differing | brought, MOST_OFFERS - len(direct))
    return [(fact, reaches.get(fact) or further[fact]) for fact in chosen]


def _best(
    reaches: Mapping[Fact, Reach], known: frozenset[Feature], wanted: frozenset[Feature], most: int
) -> list[Fact]:
    scores = {fact: _score(fact, reach, known, wanted) for fact, reach in reaches.items()}
    candidates = [fact for fact, score in scores.items() if score >= _LEAST_SCORE]
    clauses = sorted({fact.clause for fact in candidates}, reverse=True)
    recency = {clause: 0.3 / rank for rank, clause in enumerate(clauses, 1)}
    candidates.sort(key=lambda fact: (scores[fact] + recency[fact.clause], fact.clause), reverse=True)
    return (
        list({fact.terms: fact for fact in reversed(candidates)}.values())[::-1][:most] if candidates else []
    )


def _score(fact: Fact, reach: Reach, known: frozenset[Feature], wanted: frozenset[Feature]) -> float:
    """The share of the fact that the claim speaks of, in which what differs between its sides counts most."""
    features = _of(fact)
    telling = sum(weight for _, weight in features & wanted)
    if fact.defines and not wanted.isdisjoint(_features(fact.term)):
        return 0.7 + _BONUS[reach]
    if reach is Reach.FAR and not any(weight > 1 for _, weight in features & wanted):
        return 0  # mere letters are used again and again
    shared = sum(weight for _, weight in features & known)
    strange = sum(weight for _, weight in features - known)
    share = (shared + 2 * telling) / (shared + 2 * telling + strange + 3) if telling else 0
    return share + _BONUS[reach] * bool(shared)


def _of(fact: Fact) -> frozenset[Feature]:
    return frozenset().union(*map(_features, fact.terms))


def _differing(claim: Term) -> frozenset[Feature]:
    if claim.op not in RELATIONS:
        return frozenset(_features(claim))
    left, right = map(_features, claim.args)
    return frozenset((left - right) + (right - left))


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
