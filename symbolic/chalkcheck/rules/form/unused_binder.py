r"""A sum, product or extremum never uses its variable, while a letter like it is free inside.

```latex
\[ R^* = \min_{g} \mathbb{E}[(Y - f(X))^2] \]
```

The other letter must be free nowhere else in the formula. A constant summand is no slip.
"""

from collections.abc import Iterator

from chalkcheck.read.formula.tex.atoms import Atom, Atoms, walk
from chalkcheck.rules.atoms import COUNTERS, are_akin, binders_in, extent, free_in, is_garbled, letters_in
from chalkcheck.rules.page import Flaw, Passage


def check(passage: Passage) -> Iterator[Flaw]:
    for binder in (each for row in passage.rows for each in binders_in(row) if each.letter):
        if binder.letter in letters_in(binder.body) or is_garbled(binder.rest):
            continue
        if any(atom.text == binder.letter for atom in free_in(binder.rest)):
            continue
        free = [atom for side in passage.sides for atom in free_in(side)]
        inside = {id(atom) for atom in walk(binder.body)}
        outside = {atom.text for atom in free if id(atom) not in inside} | binder.sign.letters
        conditions = letters_in([atom for chain in passage.chains for each in chain.clauses for atom in each])
        others = {
            atom.text
            for atom in free
            if atom.text not in outside | conditions
            and are_akin(atom.text, binder.letter)
            and _could_range(atom, binder.body)
        }
        if len(others) == 1:
            (other,) = others
            message = (
                f"{passage.quoted(binder.sign)} never uses ${binder.letter}$, and ${other}$ is free in it. "
                f"It may be meant to run over ${other}$."
            )
            yield Flaw(extent(binder.variables), message, other)


def _could_range(atom: Atom, body: Atoms) -> bool:
    """A t that is no script of a letter is rather a constant than an index."""
    bearers = (each for each in walk(body) if each.kind == "letter" and each.text != "e")
    is_a_script = any(atom is script for each in bearers for script in walk((*each.sub, *each.sup)))
    return not atom.scripted and (is_a_script or atom.text not in COUNTERS)
