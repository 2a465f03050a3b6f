"""An integral of the tail ℙ(X > t) is a mean, by the layer-cake formula."""

from collections.abc import Iterator, Sequence

from chalkcheck.kernel import integrals
from chalkcheck.kernel.theorem import Theorem
from chalkcheck.prove.analysis.antiderivatives import antiderivative
from chalkcheck.prove.context import Context
from chalkcheck.prove.polynomials import affine, atoms, canonical, gap, is_inequality, is_strict, nested_atoms
from chalkcheck.prove.theory import Stuck, attempt, require
from chalkcheck.terms import INFINITY, ZERO, Op, Term, bind, substitute, unbind


def _as_a_mean(context: Context, whole: Term) -> Theorem:
    t, body = unbind(whole.args[2], [*context.taken, whole])
    match [each for each in atoms(body) if each.op is Op.EXPECTATION and t in each.free]:
        case [Term(_, (Term(Op.INDICATOR, (event,)), *_)) as tail] if is_inequality(event):
            line, weight = affine(gap(event), t), canonical(body / tail)
            require(line is not None and not line[0].free and tail not in atoms(weight))
            assert line is not None
            primitive = antiderivative(weight, t)
            require(primitive is not None)
            assert primitive is not None
            primitive = canonical(primitive - context.normal(substitute(primitive, {t: ZERO})))
            law = integrals.layer_cake(
                whole, canonical(-line[1] / line[0]), bind(t, primitive), is_strict(event)
            )
            return context.remark(context.granted(law, 2), "By the layer-cake formula, {} is a mean.", whole)
    raise Stuck


def guesses(context: Context, propositions: Sequence[Term]) -> Iterator[Theorem]:
    goal = propositions[1]
    wholes = (goal.args[0],) if goal.op is Op.CONVERGES else nested_atoms(goal)
    for whole in (each for each in wholes if each.op is Op.INTEGRAL and each.args[:2] == (ZERO, INFINITY)):
        yield from filter(None, [attempt(_as_a_mean, context, whole)])
