r"""An average is divided by a letter other than the number of its terms.

```latex
\[ \bar{x} = \frac{1}{m} \sum_{i=1}^n x_i \]
```

The divisor must look like a count, occur nowhere else in the formula, and not be mentioned beside it.
"""

from collections.abc import Iterator
from itertools import pairwise

from chalkcheck.read.formula.tex.atoms import split, written
from chalkcheck.rules.atoms import extent, lone_letter, variables_of
from chalkcheck.rules.page import Flaw, Passage

_COUNTS = frozenset("mnMNT")


def check(passage: Passage) -> Iterator[Flaw]:
    for fraction, sign in (pair for row in passage.rows for pair in pairwise(row)):
        if fraction.kind != "frac" or sign.sign != r"\sum" or written(fraction.parts[0]) != "1":
            continue
        divisor, count = lone_letter(fraction.parts[1]), lone_letter(sign.sup)
        counts = _COUNTS | {lone_letter(variables_of(sign)).upper()}
        if not count or divisor not in counts - {count, ""} or written(split(sign.sub, {"="})[-1]) != "1":
            continue
        if sum(abs(home.position - passage.position) < 3 for home, _ in passage.page.uses[divisor]) == 1:
            message = f"The sum has ${count}$ terms, but is divided by ${divisor}$."
            yield Flaw(extent(fraction.parts[1]), message, count)
