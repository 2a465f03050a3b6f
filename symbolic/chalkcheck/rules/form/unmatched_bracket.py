r"""A display has a round or square bracket that is never closed, or was never opened.

```latex
\[ \operatorname{Var}(X) = \mathbb{E}[(X - \mu^2] \]
```

Half-open intervals, `\left.` and `\right.`, and a bracket that the next display closes get no alarm.
"""

import re
from collections.abc import Iterator

from chalkcheck.read.formula.tex.atoms import walk
from chalkcheck.read.formula.tex.tokens import Token, tokens
from chalkcheck.rules.page import Flaw, Passage

_CLOSERS = {"(": ")", "[": "]"}
_ON_PURPOSE = re.compile(r"\\(left|right)\s*\.|\][^][()=]*,[^][()=]*\[|\\begin\{(cases|array)")
_WORDS = re.compile(r"\\(text\w*|mbox|tag|label|intertext)\*?\s*\{([^{}]|\{[^{}]*\})*\}")


def check(passage: Passage) -> Iterator[Flaw]:
    if not passage.formula.displayed or not any(atom.kind == "error" for atom in walk(passage.atoms)):
        return
    excess = _excess(passage)
    beside = (each for each in map(passage.neighbour, (-1, 1)) if each)
    if not excess or _ON_PURPOSE.search(passage.text) or any(_excess(each) == -excess for each in beside):
        return
    if excess * _excess(passage, words=True) > 0 and (bracket := _culprit(_brackets(passage), excess)):
        fault = "is never closed" if bracket.text in _CLOSERS else "closes nothing"
        more, fewer = ("opening", "closing") if excess > 0 else ("closing", "opening")
        counts = f"{abs(excess)} more {more} than {fewer} brackets"
        yield Flaw((bracket.start, bracket.end), f"This '{bracket.text}' {fault}: the formula has {counts}.")


def _brackets(passage: Passage, *, words: bool = False) -> list[Token]:
    text = passage.text if words else _WORDS.sub(lambda found: " " * len(found[0]), passage.text)
    return [token for token in tokens(text) if token.text in ("(", ")", "[", "]")]


def _excess(passage: Passage, *, words: bool = False) -> int:
    return sum(1 if token.text in _CLOSERS else -1 for token in _brackets(passage, words=words))


def _culprit(brackets: list[Token], excess: int) -> Token | None:
    """The first that a bracket of the other shape cuts short, or else one that is left over."""
    waiting: list[Token] = []
    crossed = []
    for bracket in brackets if excess > 0 else reversed(brackets):
        if (bracket.text in _CLOSERS) == (excess > 0):
            waiting.append(bracket)
        elif waiting and ((partner := waiting.pop()).text in "()") != (bracket.text in "()"):
            crossed.append(partner)
    return next(iter([*crossed, *waiting[-1:]]), None)
