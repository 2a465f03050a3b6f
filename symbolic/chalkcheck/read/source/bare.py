r"""Displays whose delimiters are defined in a file that was not found: \eq{…}, \beq … \eeq or an environment.

They are known by what they hold: a relation, and something that TeX sets only in a formula.
"""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Container, Mapping, Sequence

from chalkcheck.read.source.tokens import Token

_RELATION = re.compile(r"[=<>≤≥]|\\([lgn]eq?|[lg]eqslant|approx|equiv|propto)")
_MATHEMATICAL = re.compile(
    r"\^|\\([dt]?frac|sum|prod|int|sqrt|log|ln|exp|left|cdot|partial|nabla|infty|[lgn]eq?|math(bb|bf|cal))"
)
_STRUCTURE = re.compile(r"\\(par|item|(sub)*section)")


class Bare:
    def __init__(self, tokens: Sequence[Token], openers: Container[str], ends: Mapping[int, int]) -> None:
        """`ends` says where each brace and each environment is closed."""
        self.texts, self.ends = [token.text for token in tokens], ends
        self.places: dict[str, list[int]] = defaultdict(list)
        for index, text in enumerate(self.texts):
            self.places[text].append(index)
        self.relations, self.signs = self.where(_RELATION.fullmatch), self.where(_MATHEMATICAL.fullmatch)
        self.walls = self.where(lambda text: text in openers or _STRUCTURE.fullmatch(text))

    def where(self, test: Callable[[str], object]) -> list[int]:
        return sorted(index for text, places in self.places.items() if test(text) for index in places)

    def opened_at(self, at: int) -> range | None:
        """What lies within the display that the command there opens, if it opens one."""
        text, first = self.texts[at], at + 1
        candidates = [range(first, self.ends.get(at, first))]
        if text.startswith("\\b"):
            closers = self.places.get("\\end" + text[6:] if text.startswith("\\begin") else "\\e" + text[2:])
            candidates.append(range(first, _next(closers or [], first, first)))
        while len(candidates) < 4 and self.texts[first : first + 1] == ["{"] and first in self.ends:
            candidates.append(range(first + 1, self.ends[first]))
            first = self.ends[first] + 1
        return next(filter(self.is_a_formula, candidates), None)

    def is_a_formula(self, part: range) -> bool:
        relation, sign, wall = (
            _next(each, part.start, part.stop) in part for each in (self.relations, self.signs, self.walls)
        )
        return relation and sign and not wall


def _next(places: Sequence[int], start: int, otherwise: int) -> int:
    at = bisect_left(places, start)
    return places[at] if at < len(places) else otherwise
