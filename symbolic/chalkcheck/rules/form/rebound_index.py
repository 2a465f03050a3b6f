r"""Two nested sums run over the same variable, or a sum's upper limit is its own index.

```latex
\[ S = \sum_{i=1}^m \sum_{i=1}^n a_{ij} \]
```
"""

from collections.abc import Iterator

from chalkcheck.read.formula.tex.atoms import has
from chalkcheck.rules.atoms import SUMS, are_akin, binders_in, extent, free_in, variables_of
from chalkcheck.rules.page import Flaw, Passage


def check(passage: Passage) -> Iterator[Flaw]:
    for binder in (each for row in passage.rows for each in binders_in(row) if each.sign.sign in SUMS):
        if len(binder.variables) != 1 or binder.variables[0].kind != "letter":
            continue
        name = passage.quoted(*binder.variables)
        inner = binder.rest[0] if binder.rest else None
        if inner and inner.sign in SUMS and variables_of(inner) == binder.variables:
            free = {atom.text for atom in free_in(binder.body) if are_akin(atom.text, binder.letter)}
            meant = min(free) if len(free) == 1 else None
            advice = f"One may be meant to run over ${meant}$." if meant else "One needs another variable."
            message = f"{passage.quoted(binder.sign)} and the sign after it both run over {name}. {advice}"
            yield Flaw(extent(variables_of(inner)), message, meant)
        elif binder.sign.sup == binder.variables and has(binder.sign.sub, {"="}):
            message = f"{name} is both the index of {passage.quoted(binder.sign)} and its upper limit."
            yield Flaw(extent(binder.sign.sup), message)
