"""What the prover knows of finite ranges."""

from chalkcheck.prove.sums import comparison, normal
from chalkcheck.prove.theory import Theory
from chalkcheck.terms import OVER_A_RANGE, Op

THEORY = Theory(
    descend=dict.fromkeys(OVER_A_RANGE, normal.descend),
    simplify=dict.fromkeys(OVER_A_RANGE, normal.simplify),
    expand={Op.SUM: normal.expand_sum, Op.PRODUCT: normal.expand_product},
    lemmas=dict.fromkeys((Op.SUM, Op.PRODUCT), comparison.sign_lemmas),
    untangle=[normal.untangle],
    guesses=[comparison.guesses],
    shortcuts=[comparison.obviously_termwise, comparison.bound_extremes],
    tactics=[comparison.extremes, comparison.termwise],
)
