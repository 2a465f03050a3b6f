r"""Two cases have the same condition and different values, or the only two cases have the same value.

```latex
\[ |x| = \begin{cases} x & x \ge 0 \\ -x & x \ge 0 \end{cases} \]
```

Two outcomes may have the same probability, so a condition that gives one is not compared.
"""

import re
from collections.abc import Iterator
from itertools import combinations

from chalkcheck.read.formula.tex.atoms import Atoms, has, split, walk, written
from chalkcheck.read.formula.tex.spellings import RELATIONS
from chalkcheck.rules.atoms import extent, letters_in
from chalkcheck.rules.page import Flaw, Passage


def check(passage: Passage) -> Iterator[Flaw]:
    for atom in (each for each in walk(passage.atoms) if each.kind == "cases"):
        cells = [[_trimmed(cell) for cell in split(row, {"&"})] for row in atom.parts]
        cases = [row for row in cells if len(row) == 2 and all(row) and not has(row[0], RELATIONS)]
        for (value, condition), (other, again) in combinations(cases, 2):
            chancy = re.search(r"prob|w\. ?p", written(condition))
            if condition == again and value != other and has(condition, RELATIONS) and not chancy:
                message = f"Two cases have the condition {passage.quoted(*again)}, and different values."
                yield Flaw(extent(again), message)
            elif value == other and len(cells) == 2 and letters_in(value) and not chancy:
                yield Flaw(extent(other), f"Both cases have the value {passage.quoted(*other)}.")


def _trimmed(cell: Atoms) -> Atoms:
    return tuple(atom for atom in cell if atom.sign not in (",", ".", ";", r"\quad"))
