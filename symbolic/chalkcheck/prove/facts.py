"""Taking in new facts: split them, solve for variables, normalize, and keep quantified ones as rules."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import TYPE_CHECKING

from chalkcheck.kernel import logic
from chalkcheck.kernel.theorem import Theorem
from chalkcheck.prove.inference import actually, parts
from chalkcheck.prove.matching import Rule, is_ground
from chalkcheck.prove.polynomials import affine, atoms, canonical, constant, gap, is_comparison, opaque_atoms
from chalkcheck.prove.theory import attempt
from chalkcheck.prove.vectors.equations import solved
from chalkcheck.terms import Op, Term, build, conjuncts, equal, fits, forall, unbind
from chalkcheck.terms.sorts import dimensions

if TYPE_CHECKING:
    from chalkcheck.prove.context import Context


def learn(context: Context, theorems: Iterable[Theorem]) -> Context:
    """Fill a new context. Short facts go first, as they tend to settle the side conditions of long ones."""
    ground = []
    for theorem in chain(theorems, _released(context)):
        context.taken |= theorem.conclusion.free.union(*(each.free for each in theorem.hypotheses))
        for part in _split(context, theorem):
            if is_ground(part.conclusion):
                ground.append(part)
            else:
                context.rules += Rule.all_in(part)
            context.proved[part.conclusion] = part
    ground.sort(key=lambda each: each.conclusion.size)
    unsolved = [each for each in ground if not attempt(_solve, context, each)]
    if len(unsolved) < len(ground):
        unsolved = [*context.facts.values(), *unsolved]
        context.facts = {}
        context.lasting.maps[:] = [{}]
    for theorem in unsolved:
        for fact in parts(context.plain.restate(theorem)):
            for each in filter(None, (fact, attempt(solved, context.plain, fact))):
                context.facts.setdefault(each.conclusion, each)
        context.failed.clear()
        context.passing.clear()
        vars(context).pop("samples", None)
        vars(context).pop("hypotheses", None)
    return context


def _released(context: Context) -> Iterator[Theorem]:
    """The inherited rules that have no variables, once their conditions are among the new facts."""
    for rule in [
        each for each in context.rules if not each.variables and each.conclusion not in context.proved
    ]:
        if all(part in context.proved for part in conjuncts(rule.condition)):
            yield rule.source


def _split(context: Context, theorem: Theorem) -> Iterator[Theorem]:
    match theorem.conclusion:
        case Term(Op.AND):
            for part in parts(theorem):
                yield from _split(context, part)
        case Term(Op.SURELY):
            yield from _split(context, actually(theorem))
        case Term(Op.NOT, (Term(Op.EXISTS, (f,)) as statement,)):
            x, body = unbind(f)
            yield theorem
            yield context.linearly(forall(x, ~body), theorem, logic.existence(statement))
        case Term(Op.NOT, (Term(Op.OR, cases),)):
            for case in cases:
                yield from _split(context, context.linearly(~case, theorem))
        case Term(Op.NOT, (inner,)) if is_comparison(inner):
            yield context.linearly(opposite(inner), theorem)
        case Term(Op.IMPLIES, (condition, _)) if all(part in context.proved for part in conjuncts(condition)):
            proof = logic.regroup(condition, *(context.proved[part] for part in conjuncts(condition)))
            yield from _split(context, logic.modus_ponens(theorem, proof))
        case _:
            yield theorem


def opposite(comparison: Term) -> Term:
    left, right = comparison.args
    if comparison.op in (Op.EQ, Op.NE):
        return build(Op.NE if comparison.op is Op.EQ else Op.EQ, left, right)
    return build({Op.LT: Op.GE, Op.LE: Op.GT, Op.GT: Op.LE, Op.GE: Op.LT}[comparison.op], left, right)


def _solve(context: Context, equation: Theorem) -> bool:
    """Use an equation to do away with a variable."""
    statement = equation.conclusion
    if statement.op is not Op.EQ:
        return False
    for variable, value in _solutions(statement):
        allowed = fits(value.sort, variable.sort) and (variable.random or not value.random)
        if allowed and variable not in context.solved and variable not in _reach(context, value):
            if any(variable in length.free for each in context.taken for length in dimensions(each.sort)):
                continue
            solution = equal(variable, value)
            context.solved[variable] = (
                equation if solution == statement else context.linearly(solution, equation)
            )
            return True
    return False


def _solutions(equation: Term) -> Iterator[tuple[Term, Term]]:
    left, right = equation.args
    if left.op is Op.VARIABLE:
        yield left, right
    if right.op is Op.VARIABLE and is_comparison(equation) and not opaque_atoms(left):
        yield right, left
    if is_comparison(equation) and all(atom.op is Op.VARIABLE for atom in atoms(equation)):
        for atom in atoms(equation):
            line = affine(gap(equation), atom)
            if line is not None and constant(line[0]) is not None and line[1].op is not Op.DIV:
                yield atom, canonical(-line[1] / line[0])


def _reach(context: Context, term: Term) -> set[Term]:
    """The variables in a term, and in the values of those that are solved for."""
    values = (context.solved[each].conclusion.args[1] for each in term.free if each in context.solved)
    return set(term.free).union(*(_reach(context, value) for value in values))
