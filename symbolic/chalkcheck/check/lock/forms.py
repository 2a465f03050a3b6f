"""When two links say the same: side by side, each side is equal to the one that it replaced.

That the two links are equivalent would not do, since any two true statements are, and any two false ones.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import TypeAlias

from chalkcheck.check.lock.pieces import Piece, Symbols
from chalkcheck.check.lock.renaming import differ_in_bound_names, renamed
from chalkcheck.check.lock.spellings import CLOSING, MIRRORED, OPENING
from chalkcheck.check.lock.tokens import is_relation

Equation: TypeAlias = tuple[Symbols, Symbols]

_ORDERS = ("=", "<", ">", r"\le", r"\ge", r"\ne")


def ways_to_agree(old: Piece, new: Piece, renaming: Mapping[str, str]) -> list[list[Equation]]:
    """They agree if all the equations of any one list hold. An empty list asks for nothing."""
    left, right = renamed(old.left.symbols, renaming), renamed(old.right.symbols, renaming)
    sign, now = "".join(old.sign.symbols), "".join(new.sign.symbols)
    turns = [(left, right)] * (sign == now) + [(right, left)] * (MIRRORED.get(sign) == now)
    ways = []
    for left, right in turns:
        sides = ((left, new.left.symbols), (right, new.right.symbols))
        ways.append([(a, b) for a, b in sides if a != b and not differ_in_bound_names(a, b)])
    return [way for way in ways if all(a and b for a, b in way)]


def transposition(old: Piece, new: Piece, renaming: Mapping[str, str]) -> list[list[Equation]]:
    """If terms have only crossed the sign, it is enough that the difference of the sides is the same."""
    left, right = renamed(old.left.symbols, renaming), renamed(old.right.symbols, renaming)
    sign, now = "".join(old.sign.symbols), "".join(new.sign.symbols)
    sides = (new.left.symbols, new.right.symbols)
    if sign not in _ORDERS or _terms(left) + _terms(right) != _terms(sides[0]) + _terms(sides[1]):
        return []
    turns = [(left, right)] * (sign == now) + [(right, left)] * (MIRRORED[sign] == now)
    return [[(_minus(*turn), _minus(*sides))] for turn in turns if all((*turn, *sides))]


def innermost(equation: Equation) -> Iterator[Equation]:
    """The least bracketed parts outside which the two agree. These may be read though the whole is not."""
    old, new = equation
    shorter = min(len(old), len(new))
    head = next((at for at in range(shorter) if old[at] != new[at]), shorter)
    tail = next((at for at in range(shorter - head) if old[-1 - at] != new[-1 - at]), shorter - head)
    opened: list[int] = []
    for at, symbol in enumerate(old):
        if symbol in OPENING:
            opened.append(at)
        elif symbol in CLOSING and opened and (start := opened.pop()) < head and at >= len(old) - tail:
            parts = old[start + 1 : at], new[start + 1 : len(new) - len(old) + at]
            if (
                "_" not in old[:start][-1:]
                and old[start - 2 : start] != ("^", "{")
                and all(map(_is_a_term, parts))
            ):
                yield parts
            return


def _is_a_term(symbols: Symbols) -> bool:
    depth = 0
    for symbol in symbols:
        depth += (symbol in OPENING) - (symbol in CLOSING)
        if depth < 0 or (depth == 0 and (symbol in ",;:|" or is_relation(symbol))):
            return False
    return bool(symbols) and depth == 0


def _minus(left: Symbols, right: Symbols) -> Symbols:
    return ("(", *left, ")", "-", "(", *right, ")")


def _terms(symbols: Symbols) -> Counter[Symbols]:
    terms: list[list[str]] = [[]]
    depth = 0
    for symbol in symbols:
        depth += (symbol in OPENING) - (symbol in CLOSING)
        if depth == 0 and symbol in ("+", "-"):
            terms.append([])
        else:
            terms[-1].append(symbol)
    return Counter(tuple(term) for term in terms if term not in ([], ["0"]))
