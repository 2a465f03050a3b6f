"""The life of a goal: take its logic apart, normalize it, ask z3, and only then try the tactics."""

from __future__ import annotations

from typing import TYPE_CHECKING

from chalkcheck.kernel import logic
from chalkcheck.kernel.theorem import Theorem
from chalkcheck.prove import saturation
from chalkcheck.prove.inference import backwards, choose
from chalkcheck.prove.matching import is_arithmetical, quoted
from chalkcheck.prove.polynomials import is_comparison
from chalkcheck.prove.theory import attempt
from chalkcheck.terms import TRUE, Op, Term, conjuncts, rational, unbind

if TYPE_CHECKING:
    from chalkcheck.prove.context import Context

_DEEPEST_NESTING = 120


def prove(context: Context, goal: Term, depth: int) -> Theorem | None:
    theorem = context.facts.get(goal) or context.proved.get(goal)
    if theorem is not None or context.failed.get(goal, -1) >= depth:
        return theorem
    for theorem in context.search.proofs.get(goal, ()):
        if theorem.hypotheses <= context.hypotheses:
            return theorem
    question = (goal, len(context.facts), len(context.rules), len(context.solved))
    if question in context.pending or len(context.pending) > _DEEPEST_NESTING:
        context.search.circles += 1
        return None
    with context.asking(question):
        theorem = attempt(_prove, context, goal, depth)
    if theorem is None:
        context.failed[goal] = depth
    else:
        assert theorem.conclusion == goal, (theorem.conclusion, goal)
        context.proved[goal] = theorem
        context.search.proofs.setdefault(goal, []).append(theorem)
    return theorem


def _prove(context: Context, goal: Term, depth: int) -> Theorem | None:
    context.search.spend(0.05 + 0.01 * goal.size)
    match goal:
        case Term(Op.AND):
            return _conjunction(context, goal, depth)
        case Term(Op.IMPLIES, (condition, conclusion)) if condition != TRUE:
            return logic.discharge(condition, suppose(context, condition, conclusion, depth))
        case Term(Op.FORALL, (f,)):
            x, body = unbind(f, context.taken)
            return logic.generalize(x, context.prove(body, depth))
        case Term(Op.SURELY, (statement,)):
            return logic.necessitate(context.surely.prove(statement, depth))
    theorem = _as_written(context, goal)
    if theorem is not None:
        return theorem
    equivalence = context.normalize(goal)
    if equivalence is not None:
        return backwards(equivalence, context.prove(equivalence.conclusion.args[1], depth))
    return _normal(context, goal, depth)


def _as_written(context: Context, goal: Term) -> Theorem | None:
    tactics = (
        theory.as_written[goal.op] for theory in context.search.theories if goal.op in theory.as_written
    )
    return quoted(context, goal) or next(
        filter(None, (attempt(each, context, goal, 0) for each in tactics)), None
    )


def _conjunction(context: Context, goal: Term, depth: int) -> Theorem:
    """Each part may use those before it."""
    proofs: list[Theorem] = []
    for part in conjuncts(goal):
        proof = context.find(part) or context.knowing(*proofs).prove(part, depth) if depth else None
        proofs.append(proof or context.prove(part))
    return logic.regroup(goal, *proofs)


def suppose(context: Context, condition: Term, goal: Term, depth: int) -> Theorem:
    """Prove the goal on the hypothesis of a condition, naming whatever the condition says exists."""
    inside = context.assuming(condition)
    for part in conjuncts(condition):
        if part.op is Op.EXISTS:
            witness, body = unbind(part.args[0], [*inside.taken, goal])
            return choose(
                context.search.solver, logic.assume(part), witness, suppose(inside, body, goal, depth)
            )
    return inside.prove(goal, depth)


def _normal(context: Context, goal: Term, depth: int) -> Theorem | None:
    theories = context.search.theories
    for theory in theories:
        if goal.op in theory.predicates:
            theorem = attempt(theory.predicates[goal.op], context, goal, depth)
            if theorem is not None:
                return theorem
    if is_comparison(goal) and _is_false_outright(goal) and depth == 0:
        return None
    theorem = saturation.obvious(context, goal)
    if theorem is not None or depth == 0:
        return theorem
    if is_arithmetical(goal) and context.samples.refute(goal):
        return None
    quickly = (attempt(tactic, context, goal, depth) for theory in theories for tactic in theory.shortcuts)
    theorem = next(filter(None, quickly), None) or saturation.thoroughly(context, goal)
    if theorem is not None:
        return theorem
    for theory in theories:
        for tactic in theory.tactics:
            theorem = attempt(tactic, context, goal, depth)
            if theorem is not None:
                return theorem
    return None


def _is_false_outright(goal: Term) -> bool:
    left, right = map(rational, goal.args)
    if left is None or right is None:
        return False
    truths = {Op.EQ: left == right, Op.LT: left < right, Op.GT: left > right}
    truths |= {Op.NE: left != right, Op.GE: left >= right, Op.LE: left <= right}
    return not truths[goal.op]
