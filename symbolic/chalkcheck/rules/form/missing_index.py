r"""A summand has no index, though its symbol has that index everywhere else in the formula.

```latex
\[ \log \prod_{i=1}^n y_i! = \sum_{i=1}^n \log y! \]
```

Only the last side of a chain is looked at: a constant summand in an earlier one is about to be counted.
"""

from collections.abc import Iterator

from chalkcheck.read.formula.tex.atoms import walk
from chalkcheck.rules.atoms import (
    SUMS,
    binders_in,
    extent,
    free_in,
    is_garbled,
    letters_in,
    lone_letter,
    rows_in,
)
from chalkcheck.rules.page import Flaw, Passage


def check(passage: Passage) -> Iterator[Flaw]:
    lasts = (chain.sides[-1] for chain in passage.chains if chain.signs)
    for binder in (each for side in lasts for row in rows_in(side) for each in binders_in(row)):
        index = binder.letter
        if binder.sign.sign not in SUMS or not index or is_garbled(binder.rest):
            continue
        if index in letters_in(binder.body) or any(atom.text == index for atom in free_in(binder.rest)):
            continue
        everywhere = [atom for atom in walk(passage.atoms) if atom.kind == "letter"]
        for atom in (each for each in free_in(binder.body) if not each.scripted):
            others = [each for each in everywhere if each.text == atom.text and each is not atom]
            if all(each.sub for each in others) and any(lone_letter(each.sub) == index for each in others):
                meant = f"{passage.typed(atom)}_{{{index}}}"
                message = (
                    f"No term of {passage.quoted(binder.sign)} depends on ${index}$. "
                    f"Elsewhere in the formula {passage.quoted(atom)} is ${meant}$."
                )
                yield Flaw(extent([atom]), message, meant)
