"""Goals that are equivalences, disjunctions, negations or existential, and cases among the facts."""

from functools import partial
from operator import is_not

from chalkcheck.kernel.logic import actuality
from chalkcheck.kernel.theorem import Theorem
from chalkcheck.prove.context import Context, first
from chalkcheck.prove.facts import opposite
from chalkcheck.prove.inference import exhibit
from chalkcheck.prove.polynomials import gap, is_comparison, nested_atoms, root_in
from chalkcheck.prove.saturation import insist
from chalkcheck.prove.theory import Theory, attempt, require
from chalkcheck.terms import (
    FALSE,
    ONE,
    ZERO,
    Op,
    Term,
    all_of,
    conjuncts,
    equal,
    fits,
    free_variables,
    implies,
    subterms,
    unbind,
)


def _logic(context: Context, goal: Term, depth: int) -> Theorem | None:
    match goal:
        case Term(Op.IFF, (left, right)):
            return context.linearly(goal, context.prove(implies(left, right) & implies(right, left), depth))
        case Term(Op.OR, cases) if cases:
            attempts = (implies(all_of(~other for other in cases if other != case), case) for case in cases)
            proof = first(context.find(each, depth) for each in attempts)
            return proof and context.linearly(goal, proof)
        case Term(Op.NOT, (Term(Op.SURELY, (event,)) as inner,)):
            proof = context.find(implies(inner, FALSE), depth) or context.prove(~event, depth)
            return context.linearly(goal, proof, actuality(inner))
        case Term(Op.NOT, (inner,)):
            meaning = opposite(inner) if is_comparison(inner) else implies(inner, FALSE)
            return context.linearly(goal, context.prove(meaning, depth))
        case Term(Op.NE, (left, right)) if is_comparison(goal):
            proof = first(context.find(each, depth) for each in (left > right, left < right))
            return context.linearly(goal, proof or context.prove(implies(equal(left, right), FALSE), depth))
    return None


def _existence(context: Context, goal: Term, depth: int) -> Theorem | None:
    """Try the values that the statement solves for, then the terms that are about."""
    (f,) = goal.args
    x, body = unbind(f, context.taken)
    comparisons = [part for part in conjuncts(body) if is_comparison(part)]
    roots = [attempt(root_in, gap(each), x) for each in comparisons]
    about = [part for part in subterms(body) if part.op in (Op.VARIABLE, Op.APPLY)]
    about += [atom for fact in context.facts for atom in nested_atoms(fact)]
    shifted = [root + step for root in roots if root is not None for step in (1, -1)]
    enclosed = free_variables(*(fact for fact in context.facts if fact.op is Op.NEAR))
    candidates = [
        each
        for each in [*roots, *about, *shifted, ZERO, ONE, *enclosed]
        if each is not None and x not in each.free
    ]
    for value in list(dict.fromkeys(each for each in candidates if fits(each.sort, x.sort)))[:12]:
        proof = attempt(_by_witness, context, goal, value, min(depth, 1))
        if proof is not None:
            return proof
    return None


def _by_witness(context: Context, goal: Term, witness: Term, depth: int) -> Theorem:
    return exhibit(context.search.solver, goal, witness, context.prove(goal.args[0](witness), depth))


def _use_existence(context: Context, goal: Term, depth: int) -> Theorem | None:
    for fact, theorem in context.facts.items():
        if fact.op is Op.EXISTS:
            rest = context.keeping(partial(is_not, theorem))
            return rest.choose(theorem, goal, lambda inside, _: inside.prove(goal, depth))
    return None


def _two_bounds(context: Context, goal: Term, depth: int) -> Theorem | None:
    """a = b, since a ≤ b and b ≤ a."""
    require(goal.op is Op.EQ and is_comparison(goal) and depth > 2)
    left, right = goal.args
    return context.linearly(
        goal, context.prove(left <= right, depth - 2), context.prove(left >= right, depth - 2)
    )


def _cases_among_facts(context: Context, goal: Term, depth: int) -> Theorem | None:
    require(depth > 1)
    for fact in context.facts:
        if fact.op is Op.OR and fact.free & goal.free and not any(map(context.find, fact.args)):
            return context.by_cases(goal, fact.args, depth - 1)
    return None


THEORY = Theory(predicates={Op.EXISTS: _existence}, tactics=[_logic, _use_existence])
LATE = Theory(tactics=[insist, _cases_among_facts, _two_bounds])
