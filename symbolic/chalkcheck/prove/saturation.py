"""Gather what is known about the atoms of a goal, and let z3 and FLINT do the rest."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import combinations, islice
from typing import TYPE_CHECKING

from chalkcheck.kernel import logic
from chalkcheck.kernel.algebra import identity
from chalkcheck.kernel.arithmetic import Engine, arithmetic
from chalkcheck.kernel.theorem import Theorem
from chalkcheck.prove.inference import NONLINEAR, ROUTINE, backwards, parts, rewritten, sides, then
from chalkcheck.prove.matching import instances, is_arithmetical
from chalkcheck.prove.normal import after
from chalkcheck.prove.polynomials import (
    atoms,
    atoms_of,
    constant,
    is_comparison,
    is_counting,
    is_linear,
    nested_atoms,
)
from chalkcheck.prove.theory import Among, attempt, require
from chalkcheck.terms import PROPOSITION, REAL, Op, Term, fits
from chalkcheck.terms.opaque import spine

if TYPE_CHECKING:
    from chalkcheck.prove.context import Context

_Z3_WORK_PER_UNIT = 2000
_MOST_NESTED = 5  # side conditions of the lemmas for side conditions


def ask(context: Context, goal: Term, known: Iterable[Theorem], engine: Engine, limit: int) -> Theorem | None:
    search, premises = context.search, list({each.conclusion: each for each in known}.values())
    before = search.solver.work
    theorem = attempt(arithmetic, goal, premises, search.solver, engine, limit)
    search.spend(0.5 + 0.05 * len(premises) + (search.solver.work - before) / _Z3_WORK_PER_UNIT)
    return theorem


@lru_cache(maxsize=50_000)
def _subjects(fact: Term) -> frozenset[Term]:
    """What a fact is about: its atoms and its unknown functions, but not the ends of its sums."""
    found = nested_atoms(fact)
    return frozenset([*found, *(spine(atom)[0] for atom in found if atom.op is Op.APPLY)])


def relevant(context: Context, goal: Term, *, closely: bool = False) -> list[Theorem]:
    """The facts that a chain of shared variables, or if `closely` of subjects, ties to the goal."""
    if not goal.free:
        return list(context.facts.values())
    ties = {fact: _subjects(fact) if closely else fact.free for fact in context.facts}
    reached, size = {*goal.free, *_subjects(goal)}, 0
    while size < len(reached):
        size = len(reached)
        reached.update(*(tie | fact.free for fact, tie in ties.items() if not reached.isdisjoint(tie)))
    return [theorem for fact, theorem in context.facts.items() if ties[fact] <= reached]


def lemmas(context: Context, atom: Term) -> list[Theorem]:
    def compute() -> list[Theorem]:
        sources = [theory.lemmas[atom.op] for theory in context.search.theories if atom.op in theory.lemmas]
        found = [each for source in sources for each in attempt(lambda: list(source(context, atom))) or ()]  # noqa: B023
        return [part for each in found for part in parts(context.restate(each))]

    return context.remember(("lemmas", atom), compute, []) if atom.op is not Op.VARIABLE else []


def with_lemmas(context: Context, goal: Term, known: Sequence[Theorem], rounds: int = 3) -> list[Theorem]:
    """The known facts, with lemmas about their atoms and the goal's, and about the atoms of those lemmas."""
    gathered, seen = list(known), set[Term]()
    newest = [goal, *(each.conclusion for each in known)]
    for _ in range(rounds):
        waiting = [atom for atom in atoms_of(newest) if atom not in seen]
        seen.update(waiting)
        found = [lemma for atom in waiting for lemma in lemmas(context.plain, atom)]
        gathered += found
        newest = [each.conclusion for each in found]
    return gathered


def _all_atoms(goal: Term, known: Iterable[Theorem]) -> list[Term]:
    return atoms_of([goal, *(each.conclusion for each in known)])


def _among(context: Context, sources: Iterable[Among], terms: Sequence[Term]) -> list[Theorem]:
    return [each for source in sources for each in attempt(lambda: list(source(context, terms))) or ()]  # noqa: B023


def comparisons(context: Context, goal: Term, known: Sequence[Theorem]) -> list[Theorem]:
    unknowns = [atom for atom in _all_atoms(goal, known) if atom.args]
    sources = [congruences, *(source for theory in context.search.theories for source in theory.comparisons)]
    return _among(context.plain, sources, unknowns) if len(unknowns) > 1 else []


def congruences(_: Context, unknowns: Sequence[Term]) -> Iterator[Theorem]:
    """f(i) = f(j) if i = j, for unknown functions; and the like for sums whose ends may be equal."""

    def comparable(a: Term, b: Term) -> bool:
        if a.op is not b.op or len(a.args) != len(b.args) or a.op in (Op.EXP, Op.LN, Op.EXPECTATION):
            return False
        differing = [(x, y) for x, y in zip(a.args, b.args, strict=True) if x != y]
        return all(
            fits(x.sort, REAL) and fits(y.sort, REAL) and constant(x - y) is None for x, y in differing
        )

    def equations(a: Term, b: Term) -> Iterator[Theorem]:
        if a.op is b.op is Op.APPLY and a.args[0].op is b.args[0].op is Op.APPLY and a.args[0] != b.args[0]:
            inner = list(equations(a.args[0], b.args[0]))
            yield from [*inner, logic.congruence(a, b)] if inner else ()
        elif attempt(comparable, a, b) and (law := attempt(logic.congruence, a, b)):
            yield law

    return islice((law for a, b in combinations(unknowns[:25], 2) for law in equations(a, b)), 40)


def gather(context: Context, goal: Term, depth: int = 0) -> list[Theorem]:
    """The relevant facts, instances of rules, and lemmas."""
    known = relevant(context, goal, closely=not depth)
    if context.rules:
        known += instances(context, [goal], depth)
        if depth:
            known += instances(context, [goal, *(each.conclusion for each in known)], depth)
    return with_lemmas(context, goal, known)


def _within(goal: Term, known: Sequence[Theorem], steps: int) -> list[Theorem]:
    """The facts about the goal's atoms alone, or about atoms that `steps` facts lead to from them."""
    near = {*nested_atoms(goal)}
    for _ in range(steps):
        near.update(*(nested_atoms(each.conclusion) for each in known if near & {*atoms(each.conclusion)}))
    return [each for each in known if near.issuperset(atoms(each.conclusion))]


def _nonlinear(
    context: Context, goal: Term, known: Sequence[Theorem], limit: int, most: int
) -> Theorem | None:
    """Ask nlsat about ever more of the facts, while they have few unknowns."""
    asked = -1
    for steps in range(3):
        premises = _within(goal, known, steps)
        numbers = [atom for atom in _all_atoms(goal, premises) if atom.sort != PROPOSITION]
        if len(numbers) > most:
            break
        if len(premises) > asked and not all(map(is_linear, [goal, *(each.conclusion for each in premises)])):
            asked = len(premises)
            theorem = ask(context, goal, premises, "cylindrical", limit)
            if theorem is not None:
                return theorem
    return None


def obvious(context: Context, goal: Term) -> Theorem | None:
    """What a reader would not stop to check. Side conditions get no more than this."""
    if context.failed.get(goal, -1) >= 0:
        return None
    facts, rules = relevant(context, goal, closely=True), context.rules
    if goal.free and is_counting(goal):  # Most often the range of an index, which other ranges settle.
        ranges = [each for each in facts if is_counting(each.conclusion)]
        theorem = _unless_tried(context, goal, ranges, lambda: _by_arithmetic(context, goal, ranges))
        if theorem or (ranges == facts and not any(is_counting(rule.conclusion) for rule in rules)):
            return theorem
    structural = [each for fact, each in context.facts.items() if not is_arithmetical(fact)]
    usable = [*facts, *structural, *context.solved.values(), *(rule.source for rule in rules)]
    return _unless_tried(context, goal, usable, lambda: attempt(_with_lemmas, context, goal))


def _unless_tried(
    context: Context, goal: Term, usable: Iterable[Theorem], prove: Callable[[], Theorem | None]
) -> Theorem | None:
    """A goal that failed anywhere in this search fails again, unless more is known now."""
    known = frozenset(each.conclusion for each in usable)
    earlier = context.search.dead_ends.setdefault(goal, [])
    if any(known <= each for each in earlier):
        return None
    circles = context.search.circles
    theorem = prove()
    if theorem is None and circles == context.search.circles:
        earlier.append(known)
    return theorem


def _by_arithmetic(context: Context, goal: Term, known: Sequence[Theorem]) -> Theorem | None:
    return ask(context, goal, known, "linear", ROUTINE) or _nonlinear(context, goal, known, 10_000, 5)


def _with_lemmas(context: Context, goal: Term) -> Theorem | None:
    if goal.op is Op.EQ and is_comparison(goal):
        if theorem := attempt(context.algebra, goal.args[0], goal.args[1]):
            return theorem
    if context.rules and all(atom.op is Op.EXP for atom in atoms(goal)):
        if theorem := ask(context, goal, with_lemmas(context, goal, [], rounds=1), "linear", ROUTINE):
            return theorem
    with context.nested("obvious", _MOST_NESTED):
        known = gather(context, goal)
    return _by_arithmetic(context, goal, known + comparisons(context, goal, known))


def untangle(context: Context, terms: Sequence[Term]) -> list[Theorem]:
    """Equations that write some atoms of the terms by means of the others."""
    sources = [source for theory in context.search.theories for source in theory.untangle]
    return _among(context, sources, [atom for atom in atoms_of(terms) if atom.args])


def untangled(context: Context, term: Term) -> Theorem | None:
    equations = untangle(context, [term])
    return logic.rewrite(term, equations) if equations else None


def expanded(context: Context, term: Term) -> Theorem | None:
    """term = its fully expanded and untangled form."""
    equation = context.expanding.normalize(term)
    return then(equation, untangled(context, after(term, equation)))


def _by_algebra(context: Context, goal: Term, known: Sequence[Theorem]) -> Theorem | None:
    """An equation, by division by the known ones."""
    left, right = goal.args
    equations = [each for each in known if each.conclusion.op is Op.EQ and is_comparison(each.conclusion)]
    for atom in nested_atoms(goal):
        for lemma in lemmas(context, atom):
            granted = attempt(context.granted, lemma) if lemma.conclusion.op is Op.IMPLIES else None
            equations += [part for part in (parts(granted) if granted else ()) if part.conclusion.op is Op.EQ]
    equations = [each for each in equations if is_comparison(each.conclusion)]
    for premises in (_within(goal, equations, 0), _within(goal, equations, 1), equations):
        theorem = attempt(context.algebra, left, right, *premises)
        if theorem is not None:
            return theorem
    return attempt(lambda: context.granted(identity(left, right, largest_power=10_000)))


def thoroughly(context: Context, goal: Term) -> Theorem | None:
    """All that can be done without splitting the goal. It is tried once, however deep the search goes."""
    return context.once(("thoroughly", goal), lambda: _thoroughly(context, goal))


def _thoroughly(context: Context, goal: Term) -> Theorem | None:
    if goal.op is Op.EQ and is_comparison(goal):
        equivalence = expanded(context, goal)
        simpler = after(goal, equivalence)
        theorem = _by_algebra(context, simpler, gather(context, simpler))
        if theorem is not None:
            return context.remark(backwards(equivalence, theorem), "Expand both sides: they agree.")
    known = gather(context, goal, 1)
    compared = known + comparisons(context, goal, known)
    theorem = ask(context, goal, compared, "linear", ROUTINE) or _nonlinear(
        context, goal, compared, NONLINEAR, 7
    )
    return theorem or _after_expanding(context, goal, known)


def _after_expanding(context: Context, goal: Term, known: list[Theorem]) -> Theorem | None:
    news = [each for each in known if each.conclusion.op is Op.EQ and each.conclusion not in context.facts]
    deep = context.knowing(*news).expanding
    equivalence = deep.normalize(goal)
    simpler = after(goal, equivalence)
    known = known + [part for each in known for part in parts(deep.restate(each))]
    known += map(deep.restate, instances(deep, [simpler], 1))
    known = with_lemmas(context, simpler, known)
    propositions = [simpler, goal, *dict.fromkeys(each.conclusion for each in known)]
    sources = [source for theory in context.search.theories for source in theory.guesses]
    guessed = [part for each in _among(context, sources, propositions) for part in parts(deep.restate(each))]
    equations = untangle(context, [simpler, *(each.conclusion for each in known + guessed)])
    for extra in ([], guessed) if guessed else ([],):
        premises = with_lemmas(context, simpler, known + extra)
        premises += comparisons(context, simpler, premises)
        target = logic.rewrite(simpler, equations) if equations else None
        if equations:
            premises = [rewritten(each, *equations) for each in premises]
            premises = with_lemmas(context, sides(target)[1] if target else simpler, premises)
        final = after(simpler, target)
        theorem = (
            ask(context, final, premises, "linear", ROUTINE)
            or (_by_algebra(context, final, premises) if final.op is Op.EQ and is_comparison(final) else None)
            or _nonlinear(context, final, premises, NONLINEAR, 7)
            or _incrementally(context, final, premises)
        )
        if theorem is not None:
            return backwards(equivalence, backwards(target, theorem))
    return None


def _incrementally(context: Context, goal: Term, known: Sequence[Theorem]) -> Theorem | None:
    premises = _within(goal, known, 2)
    if all(map(is_linear, [goal, *(each.conclusion for each in premises)])):
        return None
    return ask(context, goal, premises, "incremental", 30_000)


def insist(context: Context, goal: Term, depth: int) -> Theorem | None:
    """Late in the search, give nlsat much longer on a goal that is all algebra."""
    require(depth > 2 and all(atom.op in (Op.VARIABLE, Op.POW) for atom in atoms(goal)))
    return context.once(
        ("insist", goal), lambda: _nonlinear(context, goal, gather(context, goal), 2_000_000, 6)
    )
