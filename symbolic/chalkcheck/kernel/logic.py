"""The logical core: hypotheses, implication, quantifiers, equality, induction, and "almost surely"."""

from collections.abc import Iterable, Sequence

from chalkcheck.kernel.assertions import as_cited, conclusion_of, hypotheses_of
from chalkcheck.kernel.sequent import Sequent
from chalkcheck.kernel.theorem import Inference, Theorem, require, rule
from chalkcheck.terms import (
    INTEGER,
    PROPOSITION,
    Function,
    Op,
    Term,
    all_of,
    build,
    conjuncts,
    equal,
    fits,
    forall,
    iff,
    implies,
    shields,
    substitute,
    surely,
    unbind,
)


@rule
def assume(proposition: Term) -> Inference:
    """φ ⊢ φ."""
    return Inference(proposition, hypotheses=frozenset({proposition}))


@rule
def cite(sequent: Sequent) -> Inference:
    """What another step asserts. Every theorem that follows from it says so, and the linker checks it."""
    conditions, conclusion = as_cited(sequent)
    return Inference(conclusion, hypotheses=frozenset(conditions), cites=frozenset({sequent}))


def establishes(theorem: Theorem, sequent: Sequent, premises: Iterable[Sequent] = ()) -> bool:
    """Does the theorem say all that the sequent asserts, citing only the premises? That is `proved`."""
    grounded = theorem.hypotheses <= set(hypotheses_of(sequent)) and theorem.citations <= set(premises)
    return grounded and theorem.conclusion == conclusion_of(sequent)


@rule
def discharge(condition: Term, theorem: Theorem) -> Inference:
    """From Γ ⊢ ψ infer Γ ⊢ φ ⇒ ψ, where Γ loses φ and its conjuncts."""
    remaining = theorem.hypotheses - {condition, *conjuncts(condition)}
    return Inference(implies(condition, theorem.conclusion), (theorem,), remaining)


@rule
def modus_ponens(implication: Theorem, condition: Theorem) -> Inference:
    """From φ ⇒ ψ (or φ ⇔ ψ) and φ infer ψ."""
    statement = implication.conclusion
    require(statement.op in (Op.IMPLIES, Op.IFF), "the first premise must be an implication")
    require(statement.args[0] == condition.conclusion, "the second premise must be its condition")
    return Inference(statement.args[1], (implication, condition))


@rule
def regroup(proposition: Term, *premises: Theorem) -> Inference:
    """Infer a conjunction each of whose conjuncts is a conjunct of a premise."""
    known = {part for premise in premises for part in conjuncts(premise.conclusion)}
    require(known.issuperset(conjuncts(proposition)), "each conjunct must be proved")
    return Inference(proposition, premises)


@rule
def generalize(variable: Term, theorem: Theorem) -> Inference:
    """From Γ ⊢ φ(x) infer Γ ⊢ ∀x φ(x), if x is not free in Γ."""
    require(all(variable not in each.free for each in theorem.hypotheses), "the variable must be arbitrary")
    return Inference(forall(variable, theorem.conclusion), (theorem,))


@rule
def specialize(theorem: Theorem, *values: Term) -> Inference:
    """From ∀x₁…xₙ φ infer φ at the values, which must have the variables' sorts.

    A random value may stand for a constant only where φ speaks of one outcome at a time (`substitute` sees
    to that). The constant must be an integer, for then there are just countably many null sets to avoid,
    or else φ must not be random, for then there are none.
    """
    body, instance = theorem.conclusion, dict[Term, Term]()
    for value in values:
        require(body.op is Op.FORALL, "there must be a quantifier for each value")
        variable, body = unbind(body.args[0], instance)
        require(fits(value.sort, variable.sort), "the value must have the variable's sort")
        instance[variable] = value
    for variable, value in instance.items():
        if value.random and not variable.random and variable.sort != INTEGER:
            require(not body.random, "a random value cannot stand for a constant among random terms")
            require(not isinstance(variable.sort, Function), "a random function cannot stand for a fixed one")
    return Inference(substitute(body, instance), (theorem,))


@rule
def existence(statement: Term) -> Term:
    """∃x φ ⇔ ¬∀x ¬φ."""
    require(statement.op is Op.EXISTS, "the statement must be existential")
    variable, body = unbind(statement.args[0])
    return iff(statement, ~forall(variable, ~body))


@rule
def rewrite(term: Term, equations: Sequence[Theorem]) -> Inference:
    """From a = b infer t[a] = t[b], with ⇔ in place of = between propositions.

    Every occurrence of a left side is replaced, but an equation that holds only on an event is not used
    under an expectation.
    """
    require(all(each.conclusion.op in (Op.EQ, Op.IFF) for each in equations), "only equations rewrite")
    replacements = {each.conclusion.args[0]: each.conclusion.args[1] for each in equations}
    local = any(each.conclusion.random and not each.sure for each in equations)
    return Inference(same(term, substitute(term, replacements, pointwise=local)), tuple(equations))


def same(left: Term, right: Term) -> Term:
    return iff(left, right) if left.sort == PROPOSITION else equal(left, right)


@rule
def congruence(left: Term, right: Term) -> Term:
    """Equal arguments give equal values. Under an expectation they must be equal almost surely."""
    alike = left.op is right.op and left.data == right.data and len(left.args) == len(right.args)
    require(alike and bool(left.args) and left.op is not Op.LAMBDA, "the operators must be the same")
    require(left.op is not Op.CONVERGES, "convergence does not depend on the value alone")
    equations = all_of(same(a, b) for a, b in zip(left.args, right.args, strict=True) if a != b)
    return implies(surely(equations) if shields(left) else equations, same(left, right))


@rule
def symmetry(equation: Theorem) -> Inference:
    """From a = b infer b = a, and likewise for ⇔."""
    statement = equation.conclusion
    require(statement.op in (Op.EQ, Op.IFF), "the premise must be an equation")
    return Inference(same(statement.args[1], statement.args[0]), (equation,))


@rule
def transitivity(first: Theorem, second: Theorem) -> Inference:
    """From a = b and b = c infer a = c, and likewise for ⇔."""
    left, right = first.conclusion, second.conclusion
    require(left.op in (Op.EQ, Op.IFF) and left.op is right.op, "the premises must be equations")
    require(left.args[1] == right.args[0], "the equations must meet")
    return Inference(same(left.args[0], right.args[1]), (first, second))


@rule
def extensionality(f: Term, g: Term) -> Term:
    """Lambdas that agree everywhere are equal. Random ones must run over the integers."""
    require(f.op is g.op is Op.LAMBDA, "both must be lambdas")
    x, body = unbind(f, [g])
    require(x.sort == INTEGER or not (f.random or g.random), "random functions need the integers")
    return implies(forall(x, same(body, g(x))), equal(f, g))


@rule
def induction(statement: Term, start: Term) -> Term:
    """φ(m) ∧ (∀n ≥ m. φ(n) ⇒ φ(n+1)) ⇒ ∀n ≥ m. φ(n), for a lambda φ over the integers."""
    require(statement.sort == Function(INTEGER, PROPOSITION), "induction runs over the integers")
    require(start.sort == INTEGER and not start.random, "the start must be a fixed integer")
    n, body = unbind(statement, [start])
    step = forall(n, implies((n >= start) & body, statement(n + 1)))
    return implies(statement(start) & step, forall(n, implies(n >= start, body)))


@rule
def necessitate(theorem: Theorem) -> Inference:
    """What follows from hypotheses that are not random holds almost surely."""
    require(theorem.sure, "the hypotheses must not be random")
    return Inference(build(Op.SURELY, theorem.conclusion), (theorem,))


@rule
def actuality(statement: Term) -> Term:
    """If φ holds almost surely, then φ."""
    require(statement.op is Op.SURELY, "the statement must hold almost surely")
    return implies(statement, statement.args[0])
