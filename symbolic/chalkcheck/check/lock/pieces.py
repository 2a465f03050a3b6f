"""A formula cut into pieces: the links of its chains, and whatever stands beside them."""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import TypeAlias

from chalkcheck.check.lock.entries import Formula, Record
from chalkcheck.check.lock.spellings import CLOSING, CONNECTIVES, MIRRORED, OPENING, OPERATIONS
from chalkcheck.check.lock.tokens import GAP, NEW_ROW, Token, is_name, is_relation, symbols_of, tokens_of
from chalkcheck.check.sources import is_script

Symbols: TypeAlias = tuple[str, ...]

_STOPS = (",", ";")
_CLAUSE_WORD = re.compile(
    r"(?i)\\text\{(if|for|all|any|every|each|some|where|when|whenever|with|such|that|and|or|so|then|as|iff"
    r"|otherwise|is|are|hence|thus|therefore|provided|since|i|e|s|t|a)\}"
)
_JOINTS = CONNECTIVES | {
    rf"\text{{{each}}}" for each in ("and", "so", "then", "hence", "thus", "where", "for")
}
_SHORTEST_EQUATION = 6  # symbols; a shorter one beside a formula is more likely to be its condition


@dataclass(frozen=True)
class Side:
    symbols: Symbols = ()
    text: str = ""  # as it stands in the formula


@dataclass(eq=False)
class Piece:
    """A link. With no sign it is an expression, some words, or a whole formula that need not be cut."""

    formula: Formula
    left: Side
    sign: Side = Side()
    right: Side = Side()
    offset: int = 0  # of its sign in the text of the formula
    goes_on: bool = False  # its left side is the right side of the piece before
    aside: bool = False  # it may qualify the rest of the formula, so to add or remove it is to change that
    steps: list[Record] = field(default_factory=list)

    @cached_property
    def symbols(self) -> Symbols:
        return self.left.symbols + self.sign.symbols + self.right.symbols

    @property
    def text(self) -> str:
        return " ".join(side.text for side in (self.left, self.sign, self.right) if side.text)

    @property
    def names(self) -> set[str]:
        return set(filter(is_name, self.symbols))

    @property
    def shape(self) -> Symbols:
        """Its symbols, whatever the names."""
        return tuple("" if is_name(symbol) else symbol for symbol in self.symbols)

    @property
    def mirrored(self) -> Symbols:
        """The same link, read from right to left."""
        sign = MIRRORED.get("".join(self.sign.symbols))
        return (*self.right.symbols, sign, *self.left.symbols) if sign else self.symbols

    @cached_property
    def _pairs(self) -> Counter[object]:
        return Counter([*self.symbols, *pairwise(self.symbols)])

    def likeness(self, other: "Piece") -> float:
        """From 0 to 1: the share of their symbols, and pairs of neighbours, that they have in common."""
        return 2 * (self._pairs & other._pairs).total() / max(self._pairs.total() + other._pairs.total(), 1)


def whole(formula: Formula) -> Piece:
    return Piece(formula, Side((), formula.text), steps=list(formula.steps))


def cut(formula: Formula, previous: Formula | None = None) -> list[Piece]:
    """Its pieces, each with its steps. If it begins with a sign, it goes on from the previous formula."""
    if is_script(formula.document):
        return [Piece(formula, Side(symbols_of(formula.text), formula.text), steps=list(formula.steps))]
    pieces = _pieces(formula, formula.text) or [Piece(formula, Side())]
    if previous and pieces[0].sign.symbols and not pieces[0].left.symbols:
        for last in [each for each in _pieces(previous, previous.text) if not each.aside][-1:]:
            pieces[0].left, pieces[0].goes_on = last.right if last.right.symbols else last.left, True
    _deal(formula.steps, pieces)
    return pieces


def pieces_of(text: str) -> list[Piece]:
    return cut(Formula("", "", text, text))


def is_relational(text: str) -> bool:
    return any(
        is_relation(each.text) or each.text in CONNECTIVES for each, depth in _depths(text) if not depth
    )


def sides_of(written: str) -> tuple[Symbols, Symbols]:
    """What stands before the first relation sign of a step, and after it."""
    signs = [each for each, depth in _depths(written) if not depth and is_relation(each.text)]
    if not signs:
        return symbols_of(written), ()
    return symbols_of(written[: signs[0].start]), symbols_of(written[signs[0].end :])


def _depths(text: str) -> Iterator[tuple[Token, int]]:
    """Each token, and how many brackets it lies within. A bracket lies within itself."""
    depth = 0
    for token in tokens_of(text):
        depth += token.text in OPENING or token.text.startswith(r"\begin")
        yield token, depth
        depth -= depth > 0 and (token.text in CLOSING or token.text.startswith(r"\end"))


def _clauses(text: str) -> Iterator[tuple[list[tuple[Token, int]], bool]]:
    """The runs of mathematics and of logical words, and whether each is the first of its row."""
    run: list[tuple[Token, int]] = []
    first, pause = True, ""
    for token, depth in _depths(text):
        if not depth and token.text in (GAP, NEW_ROW, *_STOPS):
            pause += token.text
            continue
        if run and (depth <= 1 or pause) and _parts(run[-1][0].text, pause, token.text, depth):
            yield run, first
            run, first = [], NEW_ROW in pause or (first and all(each.text in _JOINTS for each, _ in run))
        if token.text not in (GAP, NEW_ROW) or depth:
            run.append((token, depth))
        pause = ""
    if run:
        yield run, first


def _parts(before: str, pause: str, after: str, depth: int) -> bool:
    """Does a clause end between these two?"""
    if not pause and depth and after not in OPENING:
        return False
    if is_relation(after) or is_relation(before) or before in OPERATIONS:
        return False
    if after in OPERATIONS and not any(stop in pause for stop in _STOPS):
        return False
    return bool(pause) or _is_logical(before) != _is_logical(after) or after in (r"\forall", r"\exists")


def _is_logical(symbol: str) -> bool:
    return symbol in CONNECTIVES or bool(_CLAUSE_WORD.fullmatch(symbol))


def _pieces(formula: Formula, text: str) -> list[Piece]:
    pieces: list[Piece] = []
    for clause, first in _clauses(text):
        signs = [at for at, (token, depth) in enumerate(clause) if not depth and is_relation(token.text)]
        tokens = [token for token, _ in clause]
        sides = [_side(text, tokens[a + 1 : b]) for a, b in pairwise([-1, *signs, len(tokens)])]
        if not signs and sides[0].symbols:
            qualifies = not _JOINTS.issuperset(sides[0].symbols)
            pieces.append(Piece(formula, sides[0], offset=tokens[0].start, aside=qualifies))
        for position, at in enumerate(signs):
            piece = Piece(formula, sides[position], _side(text, [tokens[at]]), sides[position + 1])
            stands_alone = piece.sign.symbols == ("=",) and len(clause) >= _SHORTEST_EQUATION
            piece.offset, piece.goes_on, piece.aside = (
                tokens[at].start,
                position > 0,
                not (first or stands_alone),
            )
            pieces.append(piece)
    if len(pieces) == 1:
        pieces[0].aside = False
    return pieces


def _side(text: str, tokens: Sequence[Token]) -> Side:
    while tokens and tokens[-1].text == ".":
        tokens = tokens[:-1]
    if not tokens:
        return Side()
    start, end = min(each.start for each in tokens), max(each.end for each in tokens)
    if size := re.search(r"\\(left|[bB]igg?l?)\s*$", text[max(start - 8, 0) : start]):
        start -= len(size[0])
    bare = re.sub(r"\\.", "", text[start:end])
    surplus = bare.count("{") - bare.count("}")
    return Side(tuple(each.text for each in tokens), "{" * -surplus + text[start:end] + "}" * surplus)


def _deal(steps: Sequence[Record], pieces: Sequence[Piece]) -> None:
    """A step goes to the link with its sides, or else to one with either side, or else to the next piece."""
    waiting: dict[object, deque[int]] = defaultdict(deque)
    for position, piece in enumerate(pieces if steps else ()):
        left, right = piece.left.symbols, piece.right.symbols
        for key in ((left, right), (None, right), (left, None)):
            waiting[key].append(position)
    position = -1
    for step in steps:
        left, right = sides_of(step.written)
        for queue in (waiting[key] for key in ((left, right), (None, right), (left, None))):
            while len(queue) > 1 and pieces[queue[0]].steps:
                queue.popleft()
            if queue:
                position = queue[0]
                break
        else:
            position = min(position + 1, len(pieces) - 1)
        pieces[position].steps.append(step)
