"""Derived rules of inference. They call the kernel, and do no search."""

from collections.abc import Mapping, Sequence

from chalkcheck.kernel import logic
from chalkcheck.kernel.arithmetic import Solver, arithmetic
from chalkcheck.kernel.theorem import Theorem
from chalkcheck.terms import TRUE, Op, Term, all_of, conjuncts

ROUTINE = 200_000  # units of z3's work, ample for a linear problem
NONLINEAR = 60_000  # what a thorough try allows for a problem with products


def sides(theorem: Theorem) -> tuple[Term, Term]:
    left, right = theorem.conclusion.args
    return left, right


def both(*theorems: Theorem) -> Theorem:
    return logic.regroup(all_of(each.conclusion for each in theorems), *theorems)


def parts(theorem: Theorem) -> list[Theorem]:
    if theorem.conclusion.op is not Op.AND:
        return [theorem]
    return [logic.regroup(part, theorem) for part in conjuncts(theorem.conclusion)]


def given(implication: Theorem, *conditions: Theorem) -> Theorem:
    """Modus ponens, where the condition may be a conjunction of what the theorems say."""
    return logic.modus_ponens(implication, logic.regroup(implication.conclusion.args[0], *conditions))


def cut(lemma: Theorem, theorem: Theorem) -> Theorem:
    """Remove from a theorem the hypotheses that a lemma proves."""
    if lemma.conclusion == TRUE:
        return theorem
    return logic.modus_ponens(logic.discharge(lemma.conclusion, theorem), lemma)


def then(*equations: Theorem | None) -> Theorem | None:
    """Join equations end to end. None stands for no change."""
    joined = None
    for equation in equations:
        if equation is not None:
            joined = equation if joined is None else logic.transitivity(joined, equation)
    return joined


def rewritten(theorem: Theorem, *equations: Theorem) -> Theorem:
    return logic.modus_ponens(logic.rewrite(theorem.conclusion, equations), theorem)


def backwards(equivalence: Theorem | None, theorem: Theorem) -> Theorem:
    """From φ ⇔ ψ and ψ infer φ."""
    return theorem if equivalence is None else logic.modus_ponens(logic.symmetry(equivalence), theorem)


def for_all(variables: Sequence[Term], theorem: Theorem) -> Theorem:
    for variable in reversed(variables):
        theorem = logic.generalize(variable, theorem)
    return theorem


def instantiate(theorem: Theorem, values: Mapping[Term, Term]) -> Theorem:
    """Replace variables that no hypothesis mentions."""
    return logic.specialize(for_all(list(values), theorem), *values.values()) if values else theorem


def almost_surely(theorem: Theorem) -> Theorem:
    """A proof of `surely(conclusion)`."""
    return logic.necessitate(theorem) if theorem.conclusion.random else theorem


def actually(theorem: Theorem) -> Theorem:
    """From a proof of `surely(φ)`, one of φ."""
    if theorem.conclusion.op is not Op.SURELY:
        return theorem
    return logic.modus_ponens(logic.actuality(theorem.conclusion), theorem)


def linearly(solver: Solver, goal: Term, *premises: Theorem) -> Theorem:
    """The goal follows by propositional logic, linear arithmetic and the rule of signs."""
    return arithmetic(goal, premises, solver, "linear", ROUTINE)


def choose(solver: Solver, existence: Theorem, witness: Term, proof: Theorem) -> Theorem:
    """From ∃x φ(x), and a proof on the hypothesis φ(c) for a new variable c, infer what that proves."""
    body = existence.conclusion.args[0](witness)
    goal = proof.conclusion
    excluded = linearly(solver, ~body, logic.discharge(body, proof), logic.assume(~goal))
    nowhere = logic.discharge(~goal, logic.generalize(witness, excluded))
    return linearly(solver, goal, nowhere, existence, logic.existence(existence.conclusion))


def exhibit(solver: Solver, goal: Term, witness: Term, proof: Theorem) -> Theorem:
    """From φ(t) infer the goal ∃x φ(x)."""
    meaning = logic.existence(goal)
    nowhere = meaning.conclusion.args[1].args[0]
    here = logic.discharge(nowhere, logic.specialize(logic.assume(nowhere), witness))
    return linearly(solver, goal, meaning, here, proof)
