r"""A sum is written out with dots, and its last term is the same as its first.

```latex
\[ \sum_{k=1}^n k \, p_k = 1 \, p_1 + \dots + 1 \, p_1 \]
```

The side before it must be a sum whose terms depend on its index, and the term must hold its lower limit.
"""

from collections.abc import Iterator

from chalkcheck.read.formula.tex.atoms import split, walk, written
from chalkcheck.rules.atoms import binders_in, extent, letters_in, terms_of, unsigned
from chalkcheck.rules.page import Flaw, Passage


def check(passage: Passage) -> Iterator[Flaw]:
    for left, _, right in passage.links():
        terms = [unsigned(term) for term in terms_of(right)]
        if len(terms) != 3 or written(terms[1]) != r"\dots" or terms[0] != terms[2]:
            continue
        for binder in (each for each in binders_in(left) if each.letter in letters_in(each.body)):
            low = split(binder.sign.sub, {"="})[-1]
            inner = (each for atom in terms[0] for part in (*atom.parts, atom.sub) for each in walk(part))
            if binder.sign.sup and len(low) == 1 and low[0] in inner and letters_in(terms[0]):
                message = (
                    f"The last term repeats the first. It should be that of ${binder.letter} = "
                    f"{written(binder.sign.sup)}$."
                )
                yield Flaw(extent(terms[2]), message, letters=letters_in(terms[0]))
