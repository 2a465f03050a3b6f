"""What the printing rules share: precedence, brackets, and the choice of bound names."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from enum import IntEnum, auto
from itertools import chain, count
from typing import NamedTuple

from chalkcheck.terms.operators import Op
from chalkcheck.terms.sorts import INTEGER, Function
from chalkcheck.terms.term import Term, variable


class Level(IntEnum):
    """How tightly a piece of print holds together."""

    QUANTIFIER = auto()
    IMPLICATION = auto()
    DISJUNCTION = auto()
    CONJUNCTION = auto()
    RELATION = auto()
    SUM = auto()
    SIGNED = auto()  # −ab
    OPEN = auto()  # ∑ aᵢ and ln x, which would swallow a factor that came after them
    PRODUCT = auto()
    FACTOR = auto()  # x² and ½, which cannot take an exponent
    ATOM = auto()


class Print(NamedTuple):
    text: str
    level: Level = Level.ATOM


Rule = Callable[["Page", Term], Print]

_TALL = re.compile(r"\\(frac|sum|prod|int|binom|begin|lim|sup|inf)(?![a-z])|\\(max|min)_")


def is_tall(text: str) -> bool:
    return _TALL.search(text) is not None


def fence(text: str, left: str = "(", right: str = ")") -> str:
    space = " " if left[-1].isalpha() else ""
    if is_tall(text):
        left, right = rf"\left{left}", rf"\right{right}"
    return f"{left}{space}{text}{space}{right}"


def script(text: str) -> str:
    return text if len(text) == 1 else f"{{{text}}}"


@dataclass(frozen=True)
class Page:
    rules: Mapping[Op, Rule]
    taken: frozenset[str]  # the names that are free, or bound further out
    small: bool = False  # in an exponent or a subscript
    cramped: bool = False  # in a fraction

    def print(self, term: Term) -> Print:
        return self.rules[term.op](self, term)

    def text(self, term: Term, level: Level = Level.QUANTIFIER) -> str:
        """The term, in brackets if it holds together less tightly than `level`."""
        text, found = self.print(term)
        return text if found >= level else fence(text)

    def listed(self, terms: Iterable[Term]) -> str:
        return ", ".join(self.text(term, Level.RELATION) for term in terms)

    def raised(self, term: Term) -> str:
        return replace(self, small=True).text(term)

    def enter(self, function: Term) -> tuple[Page, Term, Term]:
        """The page inside a lambda, its variable under a name that is not in use, and its body."""
        assert isinstance(function.sort, Function)
        sort = function.sort.argument
        usual = "ijklmstr" if sort == INTEGER else "xyzuvw"
        wished = function.spelling or usual[0]
        near = {"t": "su", "s": "ur", "n": "mk"}.get(wished, "")
        names = chain([wished], near, usual, (wished + "'" * primes for primes in count(1)))
        name = next(each for each in names if each not in self.taken)
        bound = variable(name, sort, random=bool(function.data))
        return replace(self, taken=self.taken | {name}), bound, function(bound)
