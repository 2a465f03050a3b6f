"""Earlier steps, as theorems that a context can learn."""

from collections.abc import Sequence
from itertools import takewhile

from chalkcheck.kernel import logic
from chalkcheck.kernel.theorem import Theorem
from chalkcheck.prove.context import Context
from chalkcheck.prove.inference import actually, for_all, given, instantiate, parts, rewritten, sides
from chalkcheck.prove.polynomials import mentions, opaque_atoms
from chalkcheck.prove.theory import attempt
from chalkcheck.steps import Premise
from chalkcheck.terms import Op, Term, all_of, conjuncts, in_order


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


def applied(context: Context, recalled: Sequence[Theorem]) -> tuple[Context, list[Theorem]]:
    """The premises, each freed of its conditions if the others prove them, and a context that knows them all.

    Left as a rule, a theorem would have its conditions looked at again for every side condition of the proof.
    """
    plain = [each for each in recalled if each.conclusion.op is not Op.IMPLIES]
    context, conditional = context.knowing(*plain), []
    for theorem in (each for each in recalled if each.conclusion.op is Op.IMPLIES):
        conditions = conjuncts(theorem.conclusion.args[0])
        depth = int(any(each.op in (Op.FORALL, Op.SURELY) for each in conditions))
        proofs = list(
            takewhile(bool, (context.find(each) or context.find(each, depth) for each in conditions))
        )
        if len(proofs) < len(conditions):
            conditional.append(theorem)
        else:
            conclusions = parts(actually(given(theorem, *filter(None, proofs))))
            context = context.knowing(*conclusions)
            plain += conclusions
    return context.knowing(*conditional), plain + conditional


def towards(goal: Term, known: Sequence[Theorem]) -> list[Theorem]:
    """What is known, in the goal's own terms wherever an equation offers them in place of others."""
    equations = [each for each in known if each.conclusion.op is Op.EQ]
    offers = [
        each
        for each in (*equations, *map(logic.symmetry, equations))
        if mentions(goal, sides(each)[1])
        and opaque_atoms(sides(each)[0])
        and not mentions(goal, sides(each)[0])
    ]
    return [attempt(rewritten, each, *offers) or each for each in known] if offers else []
