r"""A part of a line differs from the line before and from the line after, which agree with each other.

```latex
\begin{align*}
  R_T &\le \frac{D^2}{2\eta} + \frac{\eta}{2} \sum_{t=1}^T \|g_t\|^2 + V_T \\
      &\le \frac{D}{2\eta} + \frac{\eta}{2} T G^2 + V_T \\
      &\le \frac{D^2}{2\eta} + \frac{\eta}{2} T G^2 + 1
\end{align*}
```

One edit mends both links, and neither has to be understood for that. Something else must change in each.
"""

from collections.abc import Iterator
from itertools import product

from chalkcheck.read.formula.tex.atoms import Atoms, walk, written
from chalkcheck.rules.atoms import is_garbled, signed_terms
from chalkcheck.rules.differences import sole_difference
from chalkcheck.rules.page import Flaw, Passage, quoted
from chalkcheck.rules.slips import ABSURD, Slip

RANK = 1
_SMALLEST, _MOST = 3, 40  # atoms in a part, and parts that are compared


def check(passage: Passage) -> Iterator[Flaw]:
    for chain in passage.chains:
        for sides in zip(chain.sides, chain.sides[1:], chain.sides[2:], strict=False):
            if all(sides) and not any(map(is_garbled, sides)):
                yield from _odd_parts(*sides)


def _odd_parts(before: Atoms, line: Atoms, after: Atoms) -> Iterator[Flaw]:
    if sole_difference(before, line) or sole_difference(after, line):
        return
    for parts_of, slips in ((_terms, tuple(Slip)), (_atoms, (*ABSURD, Slip.INDEX))):
        above, here, below = map(parts_of, (before, line, after))
        kept = [part for part in above if part in below and part not in here][:_MOST]
        odd = [part for part in here if part not in above and part not in below][:_MOST]
        for old, new in product(kept, odd):
            if (change := sole_difference(old, new)) and change.slip in slips:
                message = (
                    f"The lines before and after it have {quoted(written(old))}, "
                    f"where this one has {quoted(written(new))}."
                )
                yield Flaw(change.span, message, change.undoing, frozenset())


def _terms(side: Atoms) -> list[Atoms]:
    terms = signed_terms(side)
    return [term for term in terms if len(terms) > 1 and len(list(walk(term))) > _SMALLEST]


def _atoms(side: Atoms) -> list[Atoms]:
    return [(atom,) for atom in walk(side) if atom.letters and len(list(walk([atom]))) >= _SMALLEST]
