r"""A bracket or a norm holds nothing but x − x, where the formula has x beside another term elsewhere.

```latex
\[ \frac{\mu}{2} \|x - x\|^2 \le f(x) - f(x^*) \]
```

In the middle of a chain it gets no alarm, as the next line may be about to cancel it.
"""

from collections.abc import Iterator

from chalkcheck.read.formula.tex.atoms import Atoms, walk
from chalkcheck.rules.atoms import extent, letters_in, terms_of, unsigned
from chalkcheck.rules.page import Flaw, Passage


def check(passage: Passage) -> Iterator[Flaw]:
    for chain in (each for each in passage.chains if each.signs):
        is_bounded = chain.signs[0].text in (r"\le", r"\ge", "<", ">")
        for side in (chain.sides[-1], *chain.sides[:is_bounded]):
            for bracket in (atom for atom in walk(side) if atom.kind == "bracket"):
                first, second = _difference(bracket.inside)
                if first and first == second and letters_in(first) and _has_a_rival(first, passage):
                    message = (
                        f"{passage.quoted(*bracket.inside)} is 0, but the rest of the formula has a "
                        "difference of two such terms. One of these may have lost a mark or an index."
                    )
                    yield Flaw(extent(bracket.inside), message)


def _difference(row: Atoms) -> tuple[Atoms, Atoms]:
    terms = terms_of(row)
    return (terms[0], unsigned(terms[1])) if len(terms) == 2 and terms[1][0].sign == "-" else ((), ())


def _has_a_rival(term: Atoms, passage: Passage) -> bool:
    differences = map(_difference, passage.rows)
    return any(a != b and letters_in(term) & letters_in(a) & letters_in(b) for a, b in differences)
