"""Two versions of a formula, with the parts in which they differ."""

from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import TypeAlias

from chalkcheck.check.lock.tokens import GAP, NEW_ROW, Token, tokens_of

Span: TypeAlias = tuple[int, int]

_MOST_COMPARED = 500  # tokens; a longer stretch between the first difference and the last is marked whole


@dataclass(frozen=True)
class Marked:
    text: str
    marks: tuple[Span, ...] = ()  # an empty one is where the other version has something more


@dataclass(frozen=True)
class Change:
    old: Marked
    new: Marked


def change_between(old: str, new: str) -> Change:
    before, now = (
        [each for each in tokens_of(text) if each.text not in (GAP, NEW_ROW)] for text in (old, new)
    )
    a, b = [token.text for token in before], [token.text for token in now]
    shorter = min(len(a), len(b))
    head = next((at for at in range(shorter) if a[at] != b[at]), shorter)
    tail = next((at for at in range(shorter - head) if a[-1 - at] != b[-1 - at]), shorter - head)
    a, b = a[head : len(a) - tail], b[head : len(b) - tail]
    if max(len(a), len(b)) > _MOST_COMPARED:
        edits = [(0, len(a), 0, len(b))]
    else:
        edits = [each[1:] for each in SequenceMatcher(None, a, b, False).get_opcodes() if each[0] != "equal"]
    return Change(
        Marked(old, tuple(_span(before, head + i, head + j) for i, j, _, _ in edits)),
        Marked(new, tuple(_span(now, head + i, head + j) for _, _, i, j in edits)),
    )


def _span(tokens: Sequence[Token], first: int, stop: int) -> Span:
    if first < stop:
        return min(each.start for each in tokens[first:stop]), max(each.end for each in tokens[first:stop])
    at = tokens[first].start if first < len(tokens) else tokens[-1].end if tokens else 0
    return at, at
