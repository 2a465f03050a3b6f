"""What a context says about a random term, and the quick way to the side conditions of a law."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from chalkcheck.kernel import logic
from chalkcheck.kernel.functions import characterization
from chalkcheck.kernel.theorem import Theorem
from chalkcheck.prove.context import Context
from chalkcheck.prove.inference import parts
from chalkcheck.prove.matching import Match, Rule, instance, match
from chalkcheck.prove.polynomials import (
    atoms,
    canonical,
    collect,
    constant,
    gap,
    is_comparison,
    is_elementary,
    is_strict,
    is_transparent,
    mentions,
    nested_atoms,
)
from chalkcheck.prove.theory import Exhausted, Stuck, attempt
from chalkcheck.terms import (
    BASE_LAW,
    ONE,
    REAL,
    TRUE,
    ZERO,
    Function,
    Op,
    Term,
    build,
    conjuncts,
    fits,
    subterms,
    unbind,
)

STRUCTURAL = (Op.MEASURABLE, Op.COARSER, Op.INDEPENDENT, Op.BOUNDED, Op.INTEGRABLE)
_MOST_INSTANCES = 8
_DEEPEST_NESTING = 100


def sure(context: Context) -> Context:
    return context.plain.surely


def is_random(term: Term) -> bool:
    return term.random


def is_mean(term: Term) -> bool:
    return term.op is Op.EXPECTATION and term.args[1] == BASE_LAW and fits(term.sort, REAL)


def sources(term: Term) -> list[Term]:
    """The random variables, entries of random sequences, sums and means that a formula is made of."""
    return [atom for atom in nested_atoms(term) if atom.random and not is_elementary(atom)]


def shown(context: Context, goal: Term) -> Theorem | None:
    """A proof by the structure of the goal, with no normal forms and no search. It holds almost surely."""
    context = sure(context)
    theorem = context.facts.get(goal) or context.proved.get(goal)
    if theorem is not None and theorem.sure:
        return theorem
    failures, tried = context.search.failures, context.once("tried", list[Term])
    theorem = None
    if goal not in tried and len(context.pending) < _DEEPEST_NESTING:
        earlier = len(tried)
        tried.append(goal)
        try:
            with context.asking((goal, id(context))):
                theorem = attempt(_show, context, goal)
        except Exhausted:  # It did not fail, and may be asked again when there is more work.
            tried.remove(goal)
            raise
        if theorem is not None:
            context.proved[goal] = theorem
            # Others of its kind may have failed only because they led back to this one.
            tried[earlier:] = [each for each in tried[earlier:] if each.op is not goal.op]
    context.search.failures = failures + (theorem is None)
    return theorem


def _show(context: Context, goal: Term) -> Theorem:
    context.search.spend(0.1 + 0.01 * goal.size)
    match goal:
        case Term(Op.AND):
            return logic.regroup(goal, *(show(context, part) for part in conjuncts(goal)))
        case Term(Op.FORALL, (f,)):
            k, body = unbind(f, context.taken)
            return logic.generalize(k, show(context, body))
        case Term(Op.IMPLIES, (condition, conclusion)) if not condition.random and condition != TRUE:
            return logic.discharge(condition, show(context.assuming(condition), conclusion))
    if goal.op not in STRUCTURAL:
        return context.prove(goal)
    provers = (
        theory.predicates[goal.op] for theory in context.search.theories if goal.op in theory.predicates
    )
    theorem = attempt(next(provers), context, goal, 0)
    if theorem is None:
        context.search.failures += 1
        raise Stuck
    return theorem


def show(context: Context, goal: Term) -> Theorem:
    theorem = shown(context, goal)
    if theorem is None:
        raise Stuck
    return theorem


def granted(context: Context, law: Theorem, *known: Theorem) -> Theorem:
    """The conclusion of a law whose conditions are known, or can be shown."""
    if law.conclusion.op is not Op.IMPLIES:
        return law
    condition = law.conclusion.args[0]
    given = {part for each in known for part in conjuncts(each.conclusion)}
    proofs = [show(context, part) for part in conjuncts(condition) if part not in given]
    return logic.modus_ponens(law, logic.regroup(condition, *known, *proofs))


def _matches(rule: Rule, patterns: Sequence[Term], targets: Sequence[Term]) -> Iterator[tuple[Term, ...]]:
    """Values of the rule's variables at which it mentions the first target, and perhaps the others."""
    unknowns = frozenset(rule.variables)
    triggers = [part for part in subterms(*patterns) if part.args and not is_transparent(part)]

    def extend(found: Match, among: Sequence[Term]) -> Iterator[tuple[Term, ...]]:
        if len(found) == len(unknowns):
            yield tuple(found[x] for x in rule.variables)
            return
        for trigger in (each for each in triggers if (each.free & unknowns) - found.keys()):
            for target in among:
                more = match(trigger, target, unknowns, found) if trigger.op is target.op else None
                if more is not None:
                    yield from extend(more, targets[::-1])

    return extend({}, targets[:1] if targets[0].args else targets[1:])


def about(context: Context, wanted: Callable[[Term], bool], term: Term, *others: Term) -> Iterator[Theorem]:
    """The wanted facts and instances of rules that mention the term. The others help to choose instances."""
    for fact, theorem in list(context.facts.items()):
        statement = fact.args[1] if fact.op is Op.IMPLIES else fact
        if any(wanted(part) and mentions(part, term) for part in conjuncts(statement)):
            proof = attempt(context.granted, theorem)
            yield from (part for part in (parts(proof) if proof else ()) if wanted(part.conclusion))
    names = {each for each in term.free if each.random or isinstance(each.sort, Function)}
    for rule in context.rules:
        if wanted(rule.conclusion) and names <= rule.conclusion.free:
            found = dict.fromkeys(islice(_matches(rule, rule.patterns(context), [term, *others]), 50))
            for values in islice(found, _MOST_INSTANCES):
                proof = instance(context, rule, values, 0)
                yield from (part for part in (parts(proof) if proof else ()) if wanted(part.conclusion))


@dataclass(frozen=True)
class Bound:
    side: int  # 1 above, −1 below
    value: Term
    proof: Theorem  # of a comparison with the term on the left


def _is_constraint(statement: Term) -> bool:
    cases = statement.args if statement.op is Op.OR else (statement,)
    return statement.random and all(is_comparison(case) and case.op is not Op.NE for case in cases)


def _read_off(term: Term, comparison: Term) -> Iterator[tuple[int, Term]]:
    """The bounds on a term that a comparison gives, if it is linear in the term or in its size."""
    part, ours = max(
        collect(term, is_random).items(), key=lambda each: (each[0].random, each[0].order), default=(ONE, ONE)
    )
    excess = gap(comparison)
    sizes = [atom for atom in atoms(excess) if atom.op is Op.ABS and mentions(atom, part) and atom != part]
    for size in sizes[:1]:
        for side, value in _read_off(size, comparison):
            for sign in (1, -1) if side > 0 else ():
                yield from _read_off(term, sign * size.args[0] <= value)
    multiple = constant(collect(excess, is_random).get(part, ZERO) / ours)
    if multiple and part != ONE and not mentions(value := canonical(term - excess / multiple), part):
        yield from ((side, value) for side in (1, -1) if comparison.op is Op.EQ or side * multiple < 0)


def _stated_bounds(context: Context, term: Term) -> Iterator[Bound]:
    largest = max((atom for atom in atoms(term) if atom.random), key=lambda atom: atom.order)
    for theorem in about(context, _is_constraint, largest):
        statement = theorem.conclusion
        cases = statement.args if statement.op is Op.OR else (statement,)
        found = [dict(attempt(lambda: list(_read_off(term, case))) or ()) for case in cases]  # noqa: B023
        for side in (side for side in (-1, 1) if all(side in each for each in found)):
            values = [each[side] for each in found]
            value = (
                context.normal(build(Op.MAX if side > 0 else Op.MIN, *values)) if values[1:] else values[0]
            )
            ops = (Op.LT, Op.GT) if is_strict(statement) else (Op.LE, Op.GE)
            claim = build(ops[side < 0], term, value)
            pieces = [each for each in (*atoms(statement), value) if each.op in (Op.ABS, Op.MAX, Op.MIN)]
            proof = attempt(context.linearly, claim, theorem, *map(characterization, pieces))
            if proof is not None:
                yield Bound(side, value, proof)


def bounds(context: Context, term: Term) -> list[Bound]:
    """What is said to lie above or below a random number, or above what is above it; fixed bounds first."""
    context = sure(context)

    def stated(of: Term) -> list[Bound]:
        return context.once(("bounds", of), lambda: attempt(lambda: list(_stated_bounds(context, of))) or [])

    found = list(stated(term)) if any(atom.random for atom in atoms(term)) else []
    for near in islice(found, 6):
        for far in stated(near.value) if near.value.random and not is_transparent(near.value) else ():
            if far.side == near.side and all(far.value != each.value for each in found) and far.value != term:
                claim = term <= far.value if far.side > 0 else term >= far.value
                found.append(Bound(far.side, far.value, context.linearly(claim, near.proof, far.proof)))
    return sorted(found, key=lambda each: each.value.random)


def _random_atoms(term: Term) -> int:
    return sum(atom.random for atom in atoms(term))


def ranges_of(context: Context, term: Term) -> list[tuple[Bound, Bound]]:
    """Pairs of a lower and an upper bound. Those of a sum or product have fewer random atoms than it."""
    found = [
        each
        for each in bounds(context, term)
        if not is_transparent(term) or _random_atoms(each.value) < _random_atoms(term)
    ]
    return [(low, high) for low in found if low.side < 0 for high in found if high.side > 0]
