"""LaTeX formulas to terms. The parse is trusted, so it is never partial, and never a silent guess.

A formula passes through four stages, each a folder:

1. `tex` turns characters into atoms, with one spelling for each sign and the brackets paired;
2. `syntax` parses atoms into a tree, once `layout` has cut a display into the sides of its links;
3. `evidence` settles which symbols are vectors, integers or random;
4. `meaning` turns the tree into a term.
"""

from chalkcheck.read.formula.assumptions import Assumption, read_assumption
from chalkcheck.read.formula.chains import Chain, Formula, Kind, Link, read_formula
from chalkcheck.read.formula.conventions import (
    as_claim,
    connected,
    counted,
    counting_from_one,
    generalised,
    indices,
    is_one_entry,
    is_singled_out,
    laws,
    nestings,
    occurrences,
    running,
    whole_values,
)
from chalkcheck.read.formula.customs import (
    adaptedness,
    copies,
    draws,
    fixed_starts,
    independences,
    index_ranges,
    masses,
    members_at_hand,
    named_moments,
    optimal_values,
    points_of_domains,
    projections,
    ranges_of_laws,
    sample_means,
    tacit,
    two_values,
    usual_ranges,
    weights_of_norms,
)
from chalkcheck.read.formula.glossary import Symbol
from chalkcheck.read.formula.limits import Unread
from chalkcheck.read.formula.scope import Scope
from chalkcheck.read.formula.usage import SymbolTable, Usage

__all__ = [
    "Assumption",
    "Chain",
    "Formula",
    "Kind",
    "Link",
    "Scope",
    "Symbol",
    "SymbolTable",
    "Unread",
    "Usage",
    "adaptedness",
    "as_claim",
    "connected",
    "copies",
    "counted",
    "counting_from_one",
    "draws",
    "fixed_starts",
    "generalised",
    "independences",
    "index_ranges",
    "indices",
    "is_one_entry",
    "is_singled_out",
    "laws",
    "masses",
    "members_at_hand",
    "named_moments",
    "nestings",
    "occurrences",
    "optimal_values",
    "points_of_domains",
    "projections",
    "ranges_of_laws",
    "read_assumption",
    "read_formula",
    "running",
    "sample_means",
    "tacit",
    "two_values",
    "usual_ranges",
    "weights_of_norms",
    "whole_values",
]
