"""What the prover knows of probability."""

from chalkcheck.prove.probability import comparison, convexity, expansion, guesses, unions
from chalkcheck.prove.probability.boundedness import prove_bounded
from chalkcheck.prove.probability.integrability import prove_integrable
from chalkcheck.prove.probability.measurability import prove_coarser, prove_independent, prove_measurable
from chalkcheck.prove.theory import Theory
from chalkcheck.terms import MOMENTS, Op

THEORY = Theory(
    simplify=dict.fromkeys(MOMENTS, expansion.simplify),
    expand={Op.EXPECTATION: expansion.expand},
    lemmas={Op.EXPECTATION: comparison.lemmas},
    predicates={
        Op.MEASURABLE: prove_measurable,
        Op.COARSER: prove_coarser,
        Op.INDEPENDENT: prove_independent,
        Op.BOUNDED: prove_bounded,
        Op.INTEGRABLE: prove_integrable,
        Op.NEAR: unions.by_borel_cantelli,
    },
    as_written={
        Op.MEASURABLE: prove_measurable,
        Op.BOUNDED: prove_bounded,
        Op.INTEGRABLE: prove_integrable,
        **dict.fromkeys((Op.EQ, Op.LE, Op.GE), comparison.by_events),
    },
    comparisons=[comparison.complements],
    guesses=[guesses.guesses],
    tactics=[
        comparison.choose_densities,
        unions.by_certainty,
        unions.by_union_bound,
        comparison.pointwise,
        convexity.by_cumulants,
        convexity.by_chord,
    ],
)
