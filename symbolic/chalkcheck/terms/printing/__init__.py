"""Terms as a textbook would set them, in LaTeX that needs only amsmath and amssymb.

What is printed can be read back. These spellings steer the page:

- on APPLY, "_" for a subscript and "()" for an argument; with neither, a leading integer is a subscript;
- on a sum, product or negation, "brackets" keeps brackets that could be left out;
- "root" on a power, "log" on LN, "probability" on the expectation of an indicator, and a decimal's digits;
- "max" or "min" on a supremum or infimum, and "members" on an operator that runs through a set.
"""

from chalkcheck.terms.printing import analysis, arithmetic, logic, probability
from chalkcheck.terms.printing.page import Page
from chalkcheck.terms.term import Term

__all__ = ["latex"]

_RULES = arithmetic.RULES | analysis.RULES | logic.RULES | probability.RULES


def latex(term: Term) -> str:
    return Page(_RULES, frozenset(symbol.name for symbol in term.free)).text(term)
