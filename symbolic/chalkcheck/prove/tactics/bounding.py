"""Replace a sum, an expectation or a variable by a bound that is known for it."""

from chalkcheck.kernel.theorem import Theorem
from chalkcheck.prove.context import Context
from chalkcheck.prove.laws import derive, law
from chalkcheck.prove.matching import instances
from chalkcheck.prove.polynomials import (
    affine,
    atoms,
    canonical,
    gap,
    is_comparison,
    is_inequality,
    is_strict,
    like,
    mentions,
)
from chalkcheck.prove.theory import Stuck, Theory, attempt, require
from chalkcheck.terms import Op, Term, all_of, equal, implies


@law()
def _adding(g: Term, m: Term, h: Term, rest: Term) -> Theorem:
    weak = implies((m >= 0) & (h >= 0), g >= rest)
    cases = [weak, implies((m > 0) & (h > 0), g > rest), implies(equal(h, 0), equal(g, rest))]
    return derive(implies(equal(g, m * h + rest), all_of(cases)))


def eliminate(context: Context, goal: Term, atom: Term, bound: Theorem, depth: int) -> Theorem:
    """The gap is a multiple of the bound's gap, plus a rest in which the atom is gone."""
    ours, theirs = affine(gap(goal), atom), affine(gap(bound.conclusion), atom)
    if ours is None or theirs is None:
        raise Stuck
    multiple = canonical(ours[0] / theirs[0])
    rest = canonical(ours[1] - multiple * theirs[1])
    require(not mentions(rest, atom))
    known = [bound, context.algebra(gap(goal), multiple * gap(bound.conclusion) + rest)]
    positive = context.find(multiple > 0) if is_strict(goal) and is_strict(bound.conclusion) else None
    if bound.conclusion.op is not Op.EQ:
        known.append(positive or context.prove(multiple >= 0))
    known.append(context.prove(rest >= 0 if positive else like(goal, rest), depth))
    theorem = context.linearly(goal, _adding(gap(goal), multiple, gap(bound.conclusion), rest), *known)
    return context.remark(theorem, "Use {}.", bound.conclusion)


def bounding(context: Context, goal: Term, depth: int) -> Theorem | None:
    require(depth > 1 and is_inequality(goal))
    known = [*context.facts.values(), *instances(context, [goal], 1)]
    bounds = [each for each in known if is_comparison(each.conclusion) and each.conclusion.op is not Op.NE]
    for atom in sorted(
        (atom for atom in atoms(goal) if atom.args and atom.free), key=lambda each: -each.size
    )[:2]:
        for bound in [each for each in reversed(bounds) if atom in atoms(each.conclusion)][:3]:
            theorem = attempt(eliminate, context, goal, atom, bound, depth - 1)
            if theorem is not None:
                return theorem
    return None


THEORY = Theory(tactics=[bounding])
