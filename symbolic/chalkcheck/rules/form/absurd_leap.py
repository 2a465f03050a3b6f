r"""A term is carried from one line to the next with a sign, a number or an exponent changed.

```latex
\[ \mathrm{KL}(p \| q) + 2 \lambda \|w\|^2 = H(p, q) - H(p) + 4 \lambda \|w\|^2 \]
```

The rest of the step need not be understood. But the term must have a symbol that none of the other changed
terms has, or they might make up for it. In an inequality a term may grow, so only a changed sign counts
there.
"""

from collections.abc import Iterator
from itertools import product

from chalkcheck.read.formula.tex.atoms import Atoms, walk, written
from chalkcheck.rules.atoms import is_garbled, letters_in, signed_terms
from chalkcheck.rules.differences import sole_difference
from chalkcheck.rules.page import Flaw, Passage, quoted
from chalkcheck.rules.slips import ABSURD, Slip

RANK = 2


def check(passage: Passage) -> Iterator[Flaw]:
    for left, sign, right in passage.links():
        if sign.text in ("=", r"\le", r"\ge") and not is_garbled((*left, *right)):
            yield from _carried(left, right, ABSURD if sign.text == "=" else (Slip.SIGN,))


def _carried(left: Atoms, right: Atoms, slips: tuple[Slip, ...]) -> Iterator[Flaw]:
    before, after = signed_terms(left), signed_terms(right)
    gone, come = (
        [term for term in these if term not in those] for these, those in ((before, after), (after, before))
    )
    if not (1 < len(gone) < 8 and 1 < len(come) < 8) or r"\dots" in written((*left, *right)):
        return
    for old, new in product(gone, come):
        change = sole_difference(old, new)
        others = [atom for term in (*gone, *come) if term not in (old, new) for atom in term]
        if change and change.slip in slips and (own := _subjects(old) - letters_in(others)):
            message = (
                f"{quoted(written(old))} has become {quoted(written(new))}, "
                f"and nothing else that changes has ${min(own)}$ in it."
            )
            yield Flaw(change.span, message, change.undoing, letters_in(old))


def _subjects(term: Atoms) -> set[str]:
    """Its letters, but for those of its coefficients and scripts."""
    inner = (each for atom in term if atom.kind == "bracket" for each in walk(atom.inside))
    scripts = {id(each) for atom in walk(term) for each in walk((*atom.sub, *atom.sup))}
    return {atom.text for atom in (*term, *inner) if atom.kind == "letter" and id(atom) not in scripts}
