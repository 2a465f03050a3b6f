r"""A long sum is broken over two rows, and neither has the sign that joins them.

```latex
\begin{align*}
  S = & \sum_{i=1}^n a_i^2 + \sum_{i=1}^n b_i^2 \\
      & \sum_{i=1}^n c_i^2
\end{align*}
```

The second row must begin with the same sum as the last term of the first, so it cannot be a factor of it.
"""

from collections.abc import Iterator
from itertools import pairwise

from chalkcheck.read.formula.tex.atoms import has, has_words, split
from chalkcheck.read.formula.tex.spellings import RELATIONS
from chalkcheck.rules.atoms import terms_of, unsigned
from chalkcheck.rules.page import Flaw, Passage


def check(passage: Passage) -> Iterator[Flaw]:
    rows = [tuple(atom for atom in row if atom.sign != "&") for row in split(passage.atoms, {r"\\"})]
    for at, (above, row) in enumerate(pairwise(rows)):
        if not (above and row) or row[0].sign != r"\sum" or not row[0].sub or above[-1].kind == "sign":
            continue
        terms = terms_of(split(above, RELATIONS)[-1])
        goes_on = any(each and each[0].sign in RELATIONS for each in rows[at + 2 : at + 3])
        if has(row, RELATIONS) or has_words((*above, *row)) or goes_on:
            continue
        if len(terms) > 1 and unsigned(terms[-1])[:1] == row[:1]:
            message = (
                f"No sign joins {passage.quoted(row[0])} to the sum in the row above. A $+$ may be missing."
            )
            yield Flaw((row[0].start, row[0].start + len(r"\sum")), message, r"+ \sum")
