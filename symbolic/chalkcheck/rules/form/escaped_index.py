r"""The index of a sum stands outside that sum, on one side of an equation only.

```latex
\[ \sum_{t=1}^T a_t b_t = a_t \sum_{s=1}^T b_s \]
```

Under E, P or Var the index may stand for any one of identically distributed terms, so there it gets no alarm.
Nor does it where the text speaks of that index, or beside the number of terms, as in `n x_i`.
"""

from collections.abc import Iterator

from chalkcheck.read.formula.syntax.reach import PAIR
from chalkcheck.read.formula.tex.atoms import Atom, Atoms, walk, written
from chalkcheck.rules.atoms import (
    COUNTERS,
    SUMS,
    binders_in,
    extent,
    free_in,
    is_garbled,
    letters_in,
    rows_in,
)
from chalkcheck.rules.page import Flaw, Passage


def check(passage: Passage) -> Iterator[Flaw]:
    for chain in (each for each in passage.chains if len(each.sides) > 1 and not each.aside):
        if not all(chain.sides) or any(is_garbled(side) or r"\dots" in written(side) for side in chain.sides):
            continue
        free = [{atom.text for atom in free_in(side)} for side in chain.sides]
        in_clauses = letters_in([atom for each in chain.clauses for atom in each])
        for at, (sign, side) in enumerate(zip(chain.signs, chain.sides[1:], strict=True), 1):
            sums = [each for row in rows_in(chain.sides[at - 1]) for each in binders_in(row)]
            for binder in (each for each in sums if each.sign.sign in SUMS and each.letter in COUNTERS):
                index, lost = binder.letter, (free[at - 1] & free[0] & COUNTERS) - free[at]
                if sign.text != "=" or any(index in each for each in free[:at]) or _pairs(side, index):
                    continue
                for atom in () if _counts(side, binder.sign) else _subscripts(side, index)[:1]:
                    if not lost and index in in_clauses | _in_the_prose(passage):
                        continue
                    message = (
                        f"${index}$ is the index of {passage.quoted(binder.sign)}, but stands outside it."
                    )
                    meant = min(lost) if len(lost) == 1 else None
                    advice = f" It may be meant to be ${meant}$." if meant else ""
                    yield Flaw(extent([atom]), message + advice, meant)


def _subscripts(side: Atoms, index: str) -> list[Atom]:
    """Its free occurrences in subscripts, outside the arguments of any function or moment."""
    outside = [atom for atom in _outside_calls(side) if atom.kind == "letter"]
    below = {id(each) for atom in outside for each in walk(atom.sub)}
    return [atom for atom in free_in(side) if atom.text == index and id(atom) in below]


def _outside_calls(row: Atoms) -> Iterator[Atom]:
    for before, atom in zip((None, *row), row, strict=False):
        if atom.text in (r"\mathbb{E}", "E", r"\mathbf{E}"):
            return
        yield atom
        if not (atom.kind == "bracket" and before and before.kind in ("letter", "operator", "word")):
            for part in atom.parts:
                yield from _outside_calls(part)


def _pairs(side: Atoms, index: str) -> bool:
    """A sum over j < i may run over i too."""
    sums = (atom for atom in walk(side) if atom.sign in SUMS and not atom.sup)
    return any(PAIR.fullmatch(written(each.sub)) and index in each.letters for each in sums)


def _counts(side: Atoms, sign: Atom) -> bool:
    """Does the number of terms stand in it as a factor?"""
    return any(atom.text in letters_in(sign.sup) for atom in _outside_calls(side) if atom.kind == "letter")


def _in_the_prose(passage: Passage) -> frozenset[str]:
    others = (each for each in passage.page.among(passage.sentence) if not each.formula.displayed)
    return frozenset().union(*(each.formula.letters for each in others if each is not passage))
