r"""Two matrices, or a matrix and a vector, are multiplied although their declared sizes do not fit.

```latex
Let $X \in \mathbb{R}^{n \times d}$ and $y \in \mathbb{R}^n$.
\[ \hat\beta = (X^\top X)^{-1} X y \]
```

Only sizes that the text declares are used. The fix is a transpose, if one makes them fit.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from chalkcheck.read.formula.syntax.habits import TRANSPOSES
from chalkcheck.read.formula.syntax.tree import Key
from chalkcheck.read.formula.tex.atoms import ROUND, Atom, Atoms, written
from chalkcheck.rules.atoms import extent, terms_of, unsigned
from chalkcheck.rules.page import Flaw, Passage


@dataclass(frozen=True)
class _Size:
    rows: str
    columns: str

    def __str__(self) -> str:
        return rf"${self.rows} \times {self.columns}$"


def check(passage: Passage) -> Iterator[Flaw]:
    for first, second in (
        pair for row in passage.rows if passage.scope.stated.sizes for pair in pairwise(row)
    ):
        left, right = _size(first, passage), _size(second, passage)
        if not (left and right) or left.columns == right.rows or "1" in (left.columns, right.rows):
            continue
        message = (
            f"{passage.quoted(first)} is {left} and {passage.quoted(second)} is {right}, "
            "so they cannot be multiplied."
        )
        turned = [first] * (left.rows == right.rows) + [second] * (left.columns == right.columns)
        if len(turned) == 1 and not turned[0].sup:
            meant = passage.typed(*turned) + r"^\top "
            yield Flaw(extent(turned), f"{message} A transpose would make them fit.", meant)
        else:
            yield Flaw(extent([first, second]), message)


def _size(atom: Atom, passage: Passage) -> _Size | None:
    size = (
        _product(atom.inside, passage)
        if atom.is_bracket(ROUND) and not atom.sub
        else _declared(atom, passage)
    )
    mark = written(atom.sup)
    if size and mark in ("T", r"\prime", *TRANSPOSES):
        return _Size(size.columns, size.rows)
    return size if size and (not mark or (mark == "- 1" and size.rows == size.columns)) else None


def _declared(atom: Atom, passage: Passage) -> _Size | None:
    sizes = (
        passage.scope.stated.sizes.get(Key(atom.text), ()) if atom.kind == "letter" and not atom.sub else ()
    )
    names = [each.letter for each in sizes]
    return _Size(*[*names, "1"][:2]) if 0 < len(names) <= 2 and all(names) else None


def _product(row: Atoms, passage: Passage) -> _Size | None:
    """The size of its first term, if that of every factor is known."""
    factors = unsigned(terms_of(row)[0])
    sizes = [size for atom in factors if (size := _size(atom, passage))]
    fit = all(left.columns == right.rows for left, right in pairwise(sizes))
    return _Size(sizes[0].rows, sizes[-1].columns) if sizes and fit and len(sizes) == len(factors) else None
