"""What a step that was not proved comes down to."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from itertools import combinations

from chalkcheck.kernel import logic
from chalkcheck.kernel.infinities import in_real_terms
from chalkcheck.prove.leap.engine import Leap, Way
from chalkcheck.prove.leap.index import subjects, symbols
from chalkcheck.prove.polynomials import is_comparison, is_counting
from chalkcheck.prove.search import Prover, obligations
from chalkcheck.prove.shapes import unknowns
from chalkcheck.prove.theory import Exhausted, attempt
from chalkcheck.terms import (
    RELATIONS,
    Array,
    Function,
    Op,
    Term,
    free_variables,
    fresh,
    substitute,
    subterms,
    variable,
)
from chalkcheck.terms.opaque import is_arbitrary, is_member

_EFFORT = 0.04
_EACH = 15  # units of work in which the facts may close a leap
_MOST = 3


@dataclass(frozen=True)
class Stage:
    """A relation on the way down from a claim. The claim may bind some of its variables."""

    goal: Term
    given: tuple[Term, ...]  # what may be supposed there, such as the range of an index
    written: Term  # the goal, as the author would write it


@dataclass(frozen=True)
class Descent:
    leaps: tuple[Stage, ...] = ()
    stages: tuple[Stage, ...] = ()  # those on the way to them, the outermost first


def needs(claim: Term, prover: Prover) -> tuple[Term, ...]:
    """The leaps of a claim that the facts do not close, or nothing if its leap is the claim itself."""
    return tuple(each.written for each in descent(claim, prover).leaps)


def descent(claim: Term, prover: Prover) -> Descent:
    """The kernel accepts that the leaps imply the claim, if it is defined and no sum is empty."""
    claim = in_real_terms(claim)
    lengths = [
        each.args[0] <= each.args[1] for each in subterms(claim) if each.op is Op.SUM and each.args[1].free
    ]

    def written(leaps: Iterable[Leap]) -> tuple[Stage, ...]:
        downward = claim.op in (Op.GE, Op.GT)
        stages = (Stage(x.goal, x.site.local, _as_written(x.goal, claim, downward)) for x in leaps)
        return tuple({each.written: each for each in stages}.values())

    prover.ensure(_EFFORT)
    with suppress(Exhausted, RecursionError):
        whole = prover.leap(claim, [*(attempt(obligations, claim) or ()), *lengths])
        while whole.opening is not None and len(whole.opening.parts) == 1:
            (whole,) = whole.opening.parts
        seen: list[Leap] = []
        found = _left_over(whole, claim, seen)
        stages = written(each for each in seen[1:] if each.goal.op in RELATIONS and each not in found)
        is_telling = whole not in found and len(found) <= _MOST and not _are_entangled(found)
        return Descent(written(found) if is_telling else (), stages)
    return Descent()


def _left_over(leap: Leap, claim: Term, seen: list[Leap]) -> list[Leap]:
    search = leap.site.search
    if leap.by_facts(_EACH) or search.within(_EACH, lambda: leap.close(0, leap.citing)):
        return []
    seen.append(leap)
    for way in leap.descents:
        if way.reduction.telling and not way.broken and _is_accepted(leap, way):
            found = [each for part in way.parts for each in _left_over(part, claim, seen)]
            apart = way.reduction.exact or len(way.parts) < 2 or _are_separate(found)
            if way is leap.opening:
                return found
            if apart and not any(_is_implausible(each, leap, claim) for each in found):
                return found
    return [leap]


def _are_separate(leaps: list[Leap]) -> bool:
    """Several leaps are worth showing only if each is about things of its own. Else terms may have moved."""
    own = [subjects(symbols(each.goal)) or symbols(each.goal) for each in leaps]
    return all(a.isdisjoint(b) for a, b in combinations(own, 2))


def _are_entangled(leaps: list[Leap]) -> bool:
    """AᵀA = Aᵀ and x = b would give AᵀAx = Aᵀb, but products of arrays are seldom equal factor by factor."""
    return len(leaps) > 1 and any(isinstance(side.sort, Array) for x in leaps for side in x.goal.args)


def _is_accepted(leap: Leap, way: Way) -> bool:
    supposed = (logic.assume(part.goal) for part in way.parts)
    return way is leap.opening or attempt(way.reduction.justify, *supposed) is not None


def _is_implausible(leap: Leap, larger: Leap, claim: Term) -> bool:
    """Is it false where the larger relation looks true, or false whatever the author may have in mind?"""
    goal, glance = leap.goal, leap.site.glance
    if glance.at(goal) is not False:
        return goal.op is Op.EQ and isinstance(goal.args[0].sort, Function)
    if larger.site.glance.at(larger.goal) or not goal.free:
        return True
    plain = not subjects(symbols(goal))
    if plain and not goal.free <= claim.free:  # Nothing more can be said of a bound variable than its range.
        return True
    if goal.op is not Op.EQ:
        return bool(glance.at(~goal) or (is_comparison(goal) and glance.at(goal.args[0] >= goal.args[1])))
    if is_counting(goal):  # Two entries of a sequence may well be equal at different indices.
        return True
    left, right = map(unknowns, goal.args)
    return left == right and all(each.op is Op.VARIABLE and not each.random for each in left)


def _as_written(goal: Term, claim: Term, downward: bool) -> Term:
    """With the claim's direction, and with the author's names for bound variables and members of sets."""
    if downward and goal.op in (Op.LE, Op.LT):
        goal = goal.args[1] >= goal.args[0] if goal.op is Op.LE else goal.args[1] > goal.args[0]
    for x in (each for each in free_variables(goal) if each not in claim.free):
        name = x.name.rstrip("'")
        members = (each for each in subterms(goal) if each.op is Op.APPLY and each.args[1] == x)
        old = next((each for each in members if is_arbitrary(each.args[0]) or is_member(each)), x)
        rest = substitute(goal, {old: fresh("_", [goal], old.sort, random=old.random)})
        if name == x.name or all(each.name != name for each in rest.free):
            goal = substitute(goal, {old: variable(name, old.sort, random=old.random)})
    return goal
