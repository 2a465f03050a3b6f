r"""A symbol is raised to the power 1, where the same formula has its inverse.

```latex
\[ (A B)^{-1} = B^{-1} A^{-1} = (B^{-1}) A^{1} \]
```

A symbol that has other numbers as superscripts, as iterates and listed powers do, gets no alarm.
"""

from collections.abc import Iterator

from chalkcheck.read.formula.tex.atoms import walk, written
from chalkcheck.rules.atoms import extent
from chalkcheck.rules.page import Flaw, Passage


def check(passage: Passage) -> Iterator[Flaw]:
    for atom in (each for each in walk(passage.atoms) if each.kind == "letter" and written(each.sup) == "1"):
        uses = passage.page.uses[atom.text]
        here = [written(each.sup) for home, each in uses if home is passage]
        counted = any(written(each.sup) in ("0", "2", "3", "n", "k", "t") for _, each in uses)
        if "- 1" in here and here.count("1") == 1 and not counted:
            message = f"{passage.quoted(atom)} has the power 1, and elsewhere in the formula the power $-1$."
            start, end = extent(atom.sup)
            yield Flaw((start, end), message, "-1" if passage.text[start - 1] == "{" else "{-1}")
