"""Earlier steps, as theorems that a context can learn."""

from chalkcheck.kernel import logic
from chalkcheck.kernel.theorem import Theorem
from chalkcheck.prove.inference import for_all, instantiate
from chalkcheck.steps import Premise
from chalkcheck.terms import Term, all_of, in_order


def recall(premise: Premise, hypotheses: frozenset[Term]) -> Theorem:
    """What the premise says, with those of its hypotheses that are not among ours as conditions."""
    cited = logic.cite(premise.sequent)
    changing = {*premise.general, *(variable for variable, _ in premise.instance)}
    conditions = [
        each for each in in_order(cited.hypotheses) if each not in hypotheses or each.free & changing
    ]
    theorem = logic.discharge(all_of(conditions), cited)
    values = {variable: value for variable, value in premise.instance if variable in theorem.conclusion.free}
    theorem = instantiate(theorem, values)
    return for_all([each for each in premise.general if each in theorem.conclusion.free], theorem)
