"""The parts of a formula by which a fact is found. They have the same numbers in every process."""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from zlib import crc32

from chalkcheck.terms import INTEGER, RELATIONS, Op, Term

Feature = tuple[int, float]  # a letter or a part of a formula, whatever its indices, and how telling it is

ARITHMETIC = frozenset({Op.ADD, Op.MUL, Op.NEG, Op.DIV, Op.POW})
_INDEX = -2


def telling(features: Iterable[Feature]) -> frozenset[Feature]:
    """Those that can tie a fact to a claim in another section. Mere letters are used again and again."""
    return frozenset(each for each in features if each[1] > 1)


@lru_cache(maxsize=8192)
def features_of(term: Term) -> Counter[Feature]:
    found: list[Feature] = []
    _outline(term, (), found)
    return Counter(found)


def _outline(term: Term, bound: tuple[str, ...], found: list[Feature]) -> int:
    """The same number for terms that differ only in their indices, or in the order of sums and products."""
    if term.op is Op.LAMBDA:
        return _outline(term.args[0], (term.spelling, *bound), found)
    if term.op in (Op.VARIABLE, Op.BOUND):
        name = crc32((term.name if term.op is Op.VARIABLE else bound[int(str(term.data))]).encode())
        if term.sort != INTEGER or term.op is Op.VARIABLE:
            found.append((name, 0.3 if term.sort == INTEGER else 1))
        return _INDEX if term.sort == INTEGER else name
    parts = [_outline(each, bound, found) for each in term.args]
    if term.op in ARITHMETIC and _INDEX in parts and term.sort == INTEGER:
        return _INDEX
    head = crc32(f"{term.op} {term.data}".encode())
    outline = hash((head, *(sorted(parts) if term.op in (Op.ADD, Op.MUL) else parts)))
    if term.args and term.op not in RELATIONS and term.op is not Op.NEG:
        found.append((outline, 0.5 if term.op in ARITHMETIC else 1.5))
    return outline
