r"""A function is given by a formula in a numbered variable that is not among its parameters.

```latex
\[ g(x_1, x_2) = x_1 x_2 + x_3 \]
```
"""

from collections.abc import Iterator

from chalkcheck.read.formula.tex.atoms import ROUND, Atom, split, walk
from chalkcheck.rules.atoms import extent
from chalkcheck.rules.page import Flaw, Passage


def check(passage: Passage) -> Iterator[Flaw]:
    for chain in (each for each in passage.chains if each.signs and each.signs[0].text in ("=", ":=")):
        *name, bracket = chain.sides[0] or (None,)
        if not (bracket and bracket.is_bracket(ROUND) and name):
            continue
        parameters = [each[0] for each in split(bracket.inside, {","}) if len(each) == 1]
        letters = {each.text for each in parameters}
        whole = len(parameters) == len(split(bracket.inside, {","})) > 1 and len(letters) == 1
        if not whole or not all(map(_is_numbered, parameters)) or any(each.kind == "sign" for each in name):
            continue
        used = [atom for atom in walk(chain.sides[1]) if atom.text in letters and _is_numbered(atom)]
        others = [atom for atom in used if atom.sub not in (each.sub for each in parameters)]
        is_bound = any(
            atom.kind in ("sign", "operator") and (atom.sub or atom.sign == r"\int")
            for atom in walk(chain.sides[1])
        )
        if len(others) == 1 and len(used) > 1 and not is_bound and not _is_mentioned(others[0], passage):
            message = f"{passage.quoted(others[0])} is not a parameter of {passage.quoted(*chain.sides[0])}."
            yield Flaw(extent(others), message)


def _is_numbered(atom: Atom) -> bool:
    return atom.kind == "letter" and len(atom.sub) == 1 and atom.sub[0].kind == "number"


def _is_mentioned(atom: Atom, passage: Passage) -> bool:
    near = (each for home, each in passage.page.uses[atom.text] if abs(home.position - passage.position) < 6)
    return sum(each.sub == atom.sub for each in near) > 1
