"""Hypotheses that go without saying, as T ≥ 1 does beside 1 ≤ t ≤ T."""

from collections.abc import Sequence
from functools import lru_cache

from chalkcheck.kernel import logic
from chalkcheck.kernel.arithmetic import Solver
from chalkcheck.kernel.theorem import Theorem
from chalkcheck.prove.inference import linearly
from chalkcheck.prove.theory import attempt
from chalkcheck.terms import ONE, RELATIONS, Op, Term, conjuncts


def without_implied(hypotheses: Sequence[Term], beside: Sequence[Term] = ()) -> list[Term]:
    """One is left out only if the kernel derives it from those that stay, by linear arithmetic."""
    kept = list(hypotheses)
    for hypothesis in hypotheses:
        others = [each for each in kept if each != hypothesis]
        if _follows(hypothesis, tuple(part for each in (*others, *beside) for part in conjuncts(each))):
            kept = others
    return kept


@lru_cache(maxsize=4096)
def _follows(goal: Term, premises: tuple[Term, ...]) -> bool:
    if not any(each.free & goal.free for each in premises):
        return False
    known = [_first_case(each) for each in premises if each.op in (*RELATIONS, Op.FORALL)]
    return attempt(linearly, Solver(), goal, *known) is not None


def _first_case(premise: Term) -> Theorem:
    """A hypothesis on every round speaks of round 1."""
    supposed = logic.assume(premise)
    return attempt(logic.specialize, supposed, ONE) or supposed
