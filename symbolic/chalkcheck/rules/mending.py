"""Finding where the author would type a correction that is known only as a term.

The two are printed and compared. The difference is tried at each place in the text where it could go, until
the formula is read as the correction.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import islice, takewhile

from chalkcheck.read.formula import read_formula
from chalkcheck.rules.page import Passage
from chalkcheck.terms.printing import latex

_TOKEN = re.compile(r"\\[A-Za-z]+|\\.|\d+|\S")
_IDLE = frozenset([*"{}&", *(f"\\{name}" for name in ("left", "right", ",", ";", "!", "cdot", "limits"))])
_SPELLINGS = {r"\leq": r"\le", r"\geq": r"\ge", r"\leqslant": r"\le", r"\geqslant": r"\ge"}
_MOST_TRIES = 60

Rewriting = tuple[tuple[int, int], str]  # a span of the text, and what to put there


def rewriting(passage: Passage, wrong: str, right: str) -> Rewriting | None:
    """`wrong` is a link of the formula as it is printed, and `right` the same as it is corrected."""
    text, before = passage.text, _links(passage.text, passage)
    for (start, end), new in islice(_candidates(text, wrong, right), _MOST_TRIES):
        if _links(text[:start] + new + text[end:], passage).count(right) > before.count(right):
            return (start, end), new
    return None


def _links(text: str, passage: Passage) -> list[str]:
    links = (link for chain in read_formula(text, passage.scope).chains for link in chain.links)
    return [latex(link.claim) for link in links if link.claim is not None]


def _tokens(text: str) -> list[re.Match[str]]:
    return [token for token in _TOKEN.finditer(text) if token[0] not in _IDLE]


def _words(tokens: Sequence[re.Match[str]]) -> list[str]:
    return [_SPELLINGS.get(token[0], token[0]) for token in tokens]


def _shared(old: Sequence[str], new: Sequence[str]) -> int:
    """How many words they begin with alike."""
    return sum(1 for _ in takewhile(bool, map(str.__eq__, old, new)))


def _candidates(text: str, wrong: str, right: str) -> Iterator[Rewriting]:
    old, new, typed = _words(_tokens(wrong)), _words(_tokens(right)), _tokens(text)
    head = _shared(old, new)
    tail = _shared(old[head:][::-1], new[head:][::-1])
    gone, come = old[head : len(old) - tail], _tokens(right)[head : len(new) - tail]
    inserted = right[come[0].start() : come[-1].end()] if come else ""
    inserted += "}" * (inserted.count("{") - inserted.count("}"))
    inserted += " " * bool(re.search(r"\\[A-Za-z]+$", inserted))
    if gone:
        for start, end in _places(gone, typed):
            yield from (((start, end), each) for each in (inserted, f"{{{inserted}}}"))
            yield (start - 1, end + 1), inserted  # with the brace around it
            yield (start, end + 1), inserted
        return
    gap = "" if inserted.startswith(("^", "_")) else " "
    for start, end in _places(old[max(head - 1, 0) : head], typed):
        stops = (stop for stop in range(end, end + 3) if set(text[end:stop]) <= {"}"})
        yield from (((start, stop), text[start:stop] + gap + inserted) for stop in stops)
        yield (start, end), f"{{{text[start:end]}{gap}{inserted}}}"
    for start, end in _places(old[head : head + 1], typed):
        yield (start, end), f"{inserted}{gap}{text[start:end]}"


def _places(words: list[str], typed: Sequence[re.Match[str]]) -> Iterator[tuple[int, int]]:
    spelled = _words(typed)
    for at in range(len(typed)) if words else ():
        if spelled[at : at + len(words)] == words:
            yield typed[at].start(), typed[at + len(words) - 1].end()
