"""What a chain says of its ends, and how one such conclusion may misquote another."""

from dataclasses import dataclass

from chalkcheck.read.formula import read_formula
from chalkcheck.read.formula.tex.atoms import Atoms, written
from chalkcheck.rules.atoms import extent, is_garbled
from chalkcheck.rules.differences import Difference, sole_difference
from chalkcheck.rules.page import Passage
from chalkcheck.rules.slips import ABSURD

_WEAK = {"<": r"\le", ">": r"\ge", ":=": "="}


@dataclass(frozen=True)
class Conclusion:
    home: Passage
    left: Atoms
    sign: str
    right: Atoms

    @property
    def line(self) -> int:
        return self.home.formula.locate(extent(self.right)[0]).line

    def gives(self, other: "Conclusion") -> bool:
        """May the other follow from it? It does unless it is seen not to, for some made-up values."""
        from chalkcheck.rules.models import samples  # It brings in FLINT.

        formula = read_formula(f"{written(self.right)} {other.sign} {written(other.right)}", self.home.scope)
        claims = [link.claim for chain in formula.chains for link in chain.links]
        if len(claims) != 1 or claims[0] is None:
            return other.sign != "="
        return all(each.truth(claims[0]) for each in samples({}, (), claims[0]))


def conclusions(passage: Passage) -> list[Conclusion]:
    found = []
    for chain in (each for each in passage.chains if each.signs and all(each.sides)):
        signs = {_WEAK.get(sign.text, sign.text) for sign in chain.signs} - {"="}
        if len(signs) <= 1 and signs <= {r"\le", r"\ge", r"\sim"} and not is_garbled(chain.sides[-1]):
            found.append(Conclusion(passage, chain.sides[0], min(signs, default="="), chain.sides[-1]))
    return found


def misquotation(original: Conclusion, copy: Conclusion) -> Difference | None:
    alike = (original.left, original.sign) == (copy.left, copy.sign)
    change = sole_difference(original.right, copy.right) if alike else None
    return change if change and change.slip in ABSURD else None
