"""Terms as a textbook would set them, in LaTeX that needs only amsmath and amssymb.

What is printed can be read back. These spellings steer the page:

- on APPLY, "_" for a subscript and "()" for an argument; with neither, a leading integer is a subscript;
- on a sum, product or negation, "brackets" keeps brackets that could be left out;
- "root" on a power, "log" on LN, "probability" on the expectation of an indicator, and a decimal's digits;
- "max" or "min" on a supremum or infimum, and "members" on an operator that runs through a set.
"""

from chalkcheck.terms.operators import Op
from chalkcheck.terms.printing import analysis, arithmetic, logic, probability
from chalkcheck.terms.printing.page import Level, Page
from chalkcheck.terms.term import Term

__all__ = ["latex", "quantified", "sides"]

_RULES = arithmetic.RULES | analysis.RULES | logic.RULES | probability.RULES


def _page(term: Term) -> Page:
    return Page(_RULES, frozenset(symbol.name for symbol in term.free))


def latex(term: Term, *, bracketed: bool = False) -> str:
    """If `bracketed`, a statement that is looser than a relation gets brackets."""
    return _page(term).text(term, Level.RELATION if bracketed else Level.QUANTIFIER)


def sides(term: Term) -> tuple[str, str]:
    """A relation, cut before its sign. Any other term is all on the left."""
    if term.op not in logic.SIGNS:
        return latex(term), ""
    left, right = (_page(term).text(side, Level.SUM) for side in term.args)
    return left, f"{logic.SIGNS[term.op]} {right}"


def quantified(term: Term) -> tuple[list[str], Term]:
    """The ranges of a statement's leading "for all"s, and what it says of their variables."""
    page, ranges = _page(term), []
    while term.op is Op.FORALL:
        page, limits, term = logic.opened(page, term)
        ranges.append(limits)
    return ranges, term
