r"""A plus, minus or times sign has nothing after it, or a sign is typed twice.

```latex
\[ \mathbb{E}[X^2] = \operatorname{Var}(X) + . \]
```

A sign may end a row or a display that the next one goes on from, and `0+` is a limit from the right.
"""

import re
from collections.abc import Iterator
from itertools import pairwise

from chalkcheck.read.formula.tex.atoms import Atom
from chalkcheck.rules.atoms import extent
from chalkcheck.rules.page import Flaw, Passage

_OPERATIONS = ("+", "-", r"\times", r"\cdot")
_RELATIONS = ("=", r"\le", r"\ge")
_BLANK = re.compile(r"(\s|\\[,;:! ]|~)*")


def check(passage: Passage) -> Iterator[Flaw]:
    atoms = passage.atoms if passage.formula.displayed else ()
    for before, (sign, after) in zip(atoms, pairwise(atoms[1:]), strict=False):
        if not _is_operand(before) or not _BLANK.fullmatch(passage.text, sign.end, after.start):
            continue
        if sign.sign in _OPERATIONS and (after.sign == "." or after.sign in _RELATIONS):
            if (
                not (sign.sign == "+" and after.sign == "=" and sign.end == after.start)
                and before.text != "0"
            ):
                message = f"Nothing follows the {passage.quoted(sign)} after {passage.quoted(before)}."
                yield Flaw(extent([sign]), f"{message} A term is missing, or the sign is one too many.", "")
        elif sign.sign == after.sign and sign.sign in ("+", *_RELATIONS) and sign.end < after.start:
            yield Flaw(extent([after]), f"The {passage.quoted(sign)} is typed twice.", "")


def _is_operand(atom: Atom) -> bool:
    return atom.kind in ("letter", "number", "bracket", "frac", "sqrt", "group")
