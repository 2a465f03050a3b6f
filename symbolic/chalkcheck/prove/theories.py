"""All that the prover knows. Tactics are tried in this order."""

from chalkcheck.prove import finiteness
from chalkcheck.prove.analysis import theory as analysis
from chalkcheck.prove.calculus import derivatives
from chalkcheck.prove.calculus import theory as calculus
from chalkcheck.prove.leap import theory as leap
from chalkcheck.prove.probability import theory as probability
from chalkcheck.prove.scalars import (
    constants,
    exponentials,
    factorials,
    logarithms,
    piecewise,
    powers,
    trigonometry,
)
from chalkcheck.prove.sums import theory as sums
from chalkcheck.prove.tactics import abstraction, bounding, connectives, induction
from chalkcheck.prove.vectors import theory as vectors

THEORIES = (
    constants.THEORY,
    exponentials.THEORY,
    logarithms.THEORY,
    powers.THEORY,
    trigonometry.THEORY,
    factorials.THEORY,
    derivatives.THEORY,
    finiteness.THEORY,
    connectives.THEORY,
    piecewise.THEORY,
    leap.THEORY,
    probability.THEORY,
    analysis.THEORY,
    sums.THEORY,
    vectors.THEORY,
    bounding.THEORY,
    abstraction.THEORY,
    calculus.THEORY,
    analysis.LATE,
    induction.THEORY,
    connectives.LATE,
)
WITHOUT_RANGES = tuple(theory for theory in THEORIES if theory not in (sums.THEORY, leap.THEORY))
