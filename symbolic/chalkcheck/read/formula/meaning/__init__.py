"""From a tree to a term: one rule for each type of node."""

from chalkcheck.read.formula.meaning import (
    analysis,
    arithmetic,
    integrals,
    logic,
    names,
    notions,
    probability,
    properties,
)

RULES = names.RULES | arithmetic.RULES | analysis.RULES | probability.RULES | logic.RULES | properties.RULES
RULES |= integrals.RULES | notions.RULES
