"""The tactics of calculus, cheapest first."""

from chalkcheck.prove.calculus.concavity import concavity
from chalkcheck.prove.calculus.monotonicity import monotonicity, reformulation
from chalkcheck.prove.calculus.splitting import by_sign_of_a_factor, by_subdivision, splitting
from chalkcheck.prove.theory import Theory

THEORY = Theory(
    tactics=[reformulation, monotonicity, by_subdivision, concavity, splitting, by_sign_of_a_factor]
)
