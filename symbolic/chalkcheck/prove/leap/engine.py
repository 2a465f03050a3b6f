"""Descend to the leaps of a goal, and close each as cheaply as can be."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property, partial

from chalkcheck.kernel import logic
from chalkcheck.kernel.theorem import Theorem
from chalkcheck.prove.leap.agreement import follows, same
from chalkcheck.prove.leap.citing import citations, distance
from chalkcheck.prove.leap.index import subjects, symbols
from chalkcheck.prove.leap.lemmas import descents
from chalkcheck.prove.leap.reduction import Reduction, upward
from chalkcheck.prove.leap.site import Site
from chalkcheck.prove.polynomials import gap, is_comparison
from chalkcheck.prove.shapes import shape
from chalkcheck.prove.theory import Exhausted, Search, attempt
from chalkcheck.terms import INFINITE, Op, Term, conjuncts

BY_FACTS = -1  # a depth at which nothing is tried but algebra and the facts
_MOST_CITATIONS = 5  # one after another
_WIDTH = 3  # of the ways to use a fact, so many are followed
_SMALL = 30
_RELATIONS = (Op.EQ, Op.LE, Op.LT)


class Promise(IntEnum):
    NONE = 0
    SOME = 1
    GOOD = 2  # it looks true with no more facts


def allowance(search: Search, depth: int) -> float:
    """The work for a try that may well be a mistake."""
    return min(0.75 * search.work, 60 * 3.0 ** max(depth, 0))


@dataclass(eq=False)
class Way:
    reduction: Reduction
    parts: list[Leap]
    cited: bool = False
    broken: bool = False  # the parts were proved, and still the goal did not follow

    def promise(self, citing: int) -> Promise:
        least = Promise.GOOD
        for part in self.parts[: 1 if self.cited else None]:
            least = least and min(least, part.promise(citing))
        return least


class Leap:
    """A goal at a site, with the ways to it that have been found so far."""

    def __init__(self, site: Site, goal: Term, known: dict[tuple[Site, Term], Leap] | None = None) -> None:
        self.site, self.goal = site, goal
        self.proof: Theorem | None = None
        self._known = {} if known is None else known
        self._known[site, goal] = self
        self._tried: dict[tuple[int, bool], int] = {}  # for each try, how many citations did not suffice
        self._promises: dict[int, Promise] = {}
        self._open = False
        self.citing = 0  # how many citations in a row have been looked into

    def _leap(self, goal: Term, site: Site | None = None) -> Leap:
        site = site or self.site
        return self._known.get((site, goal)) or Leap(site, goal, self._known)

    def _way(self, reduction: Reduction, site: Site | None = None) -> Way:
        return Way(reduction, [self._leap(part, site) for part in reduction.parts])

    @cached_property
    def opening(self) -> Way | None:
        """The way into a goal that is a conjunction, a law or the like."""
        site, goal = self.site, self.goal
        match goal:
            case Term(Op.AND):
                return self._way(Reduction(tuple(conjuncts(goal)), lambda *x: logic.regroup(goal, *x), True))
            case Term(Op.FORALL, (f,)):
                x, body = site.opened(f)
                return self._way(Reduction((body,), lambda proof: logic.generalize(x, proof), True))
            case Term(Op.SURELY, (statement,)):
                return self._way(Reduction((statement,), logic.necessitate, True), site.surely)
            case Term(Op.IMPLIES, (condition, conclusion)) if condition.op is not Op.EXISTS:
                discharged = Reduction(
                    (conclusion,), lambda proof: logic.discharge(condition, proof), True, not condition.random
                )
                return self._way(discharged, site.assuming(condition))
            case Term(Op.GE | Op.GT):
                return self._way(Reduction((upward(goal),), lambda proof: site.linearly(goal, proof), True))
        return None

    @cached_property
    def descents(self) -> list[Way]:
        self.site.search.spend(0.05 + 0.002 * self.goal.size)
        opening = [] if self.opening is None else [self.opening]
        if not self._is_relation and self.goal.op not in (Op.IFF, Op.IMPLIES):
            return opening
        return [*map(self._way, descents(self.site, self.goal)), *opening]

    @cached_property
    def citations(self) -> list[Way]:
        if not self._is_relation or any(way.reduction.exact for way in self.descents):
            return []
        found = citations(self.site, self.goal)[:_WIDTH]
        return [replace(self._way(each.reduction), cited=True) for each in found]

    @property
    def is_all_there_is(self) -> bool:
        """Does a search get the goal as it stands, and every fact?"""
        near = {each.theorem for each in self.site.bearing_on(self.goal)}
        every = all(each.is_range or each.theorem in near for each in self.site.index.facts)
        return every and not any(way.reduction.exact for way in self.descents)

    @property
    def _is_relation(self) -> bool:
        return self.goal.op in _RELATIONS and all(side.sort != INFINITE for side in self.goal.args)

    @cached_property
    def _at_sight(self) -> Theorem | None:
        """The sides differ by algebra alone, or the goal is a fact."""
        site, goal = self.site, self.goal
        if self._is_relation or goal.op in (Op.IFF, Op.IMPLIES):
            left, right = goal.args
            alike = goal.op is not Op.LT and shape(left) == shape(right)
            if alike and (theorem := attempt(same, site, left, right)):
                return theorem if theorem.conclusion == goal else site.linearly(goal, theorem)
            if not alike and is_comparison(goal) and distance(goal) == 0:
                if theorem := attempt(follows, site, goal, squaring=shape(gap(goal)).op is not Op.NUMBER):
                    return theorem
        return site.recall(goal)

    def _cited(self, citing: int) -> Iterator[tuple[Way, int]]:
        """The citations that are worth following, each with how many more may come after it."""
        glance, far = self.site.glance, distance(self.goal) if self.citations else 0
        for place, way in enumerate(self.citations):
            rest = way.parts[0].goal
            if distance(rest) == 0:
                yield way, 0
            elif citing and glance.at(self.goal):
                yield from [(way, 0)] * (distance(rest) < far)
            elif citing and (distance(rest) < far or glance.at(rest)):
                yield way, citing - 1
            elif citing > 1 and place == 0:  # It is no nearer, but the next fact may be.
                yield way, citing - 2 + (distance(rest) == far)

    def _ways(self, citing: int) -> Iterator[tuple[Way, int]]:
        yield from ((way, citing) for way in self.descents if not way.broken)
        yield from (each for each in self._cited(citing) if not each[0].broken)

    def promise(self, citing: int) -> Promise:
        """How likely a search is to succeed, here or at the leaps."""
        if self.proof is not None:
            return Promise.GOOD
        if citing not in self._promises:
            self._promises[citing] = Promise.NONE
            try:
                best = self._own_promise
                for way, more in () if best is Promise.GOOD else self._ways(citing):
                    best = max(best, way.promise(more))
            except Exhausted:
                del self._promises[citing]
                raise
            self._promises[citing] = best
        return self._promises[citing]

    @cached_property
    def _own_promise(self) -> Promise:
        if self._at_sight is not None:
            return Promise.GOOD
        if self.opening is not None and self.goal.op is not Op.IMPLIES:
            return Promise.NONE
        seen = self.site.glance.at(self.goal) if self.site.search.prune else None
        if seen:
            return Promise.GOOD
        told = [each for each in self.site.bearing_on(self.goal) if each.is_informative]
        if seen is False and not (told and self.goal.free):
            return Promise.NONE
        spoken_of = frozenset[Term]().union(*(each.symbols for each in told))
        lone = (
            subjects(symbols(self.goal.args[0]) ^ symbols(self.goal.args[1])) if self._is_relation else set()
        )
        if seen is None:
            return Promise.SOME if lone <= spoken_of or self.goal.op is not Op.EQ else Promise.NONE
        return Promise.SOME if lone <= spoken_of and self._is_elementary else Promise.NONE

    @property
    def _is_elementary(self) -> bool:
        """Is it a small relation, which z3 may get from the facts in ways that no citation finds?"""
        return self.goal.size <= _SMALL and not any(way.reduction.telling for way in self.descents)

    @property
    def is_hopeless(self) -> bool:
        """It fails in a model of all that bears on it, or says that what takes both signs is not zero."""
        if self.opening is not None:
            return any(part.is_hopeless for part in self.opening.parts)
        goal, glance, facts = self.goal, self.site.glance, self.site.bearing_on(self.goal)
        if not self.site.search.prune or any(each.is_informative for each in facts):
            return False
        if goal.op is Op.NE and is_comparison(goal) and subjects(goal.free) and not facts:
            return glance.at(gap(goal) > 0) is False and glance.at(gap(goal) < 0) is False
        return glance.at(goal) is False

    def by_facts(self, work: float) -> Theorem | None:
        """A proof with no search. Ever more facts are cited in a row, until what is left looks true."""

        def cite() -> Theorem | None:
            for count in range(self.citing + 1, _MOST_CITATIONS + 1):
                hopeful = self.close(BY_FACTS, count) or self.promise(count) is Promise.GOOD
                self.citing = count
                if hopeful:
                    break
            return self.proof

        return self.proof or self.site.search.within(work, cite)

    def close(self, depth: int, citing: int, *, needed: bool = False) -> Theorem | None:
        """A proof by searches of this depth at the leaps. If `needed`, the goal gets one in any case."""
        if self.proof is None and not self._open and self._tried.get((depth, needed), -1) < citing:
            self._open = True
            try:
                self.proof = self._at_sight or next(filter(None, self._proofs(depth, citing, needed)), None)
            finally:
                self._open = False
            self._tried[depth, needed] = citing
        return self.proof

    def _proofs(self, depth: int, citing: int, needed: bool) -> Iterator[Theorem | None]:
        if depth == BY_FACTS:
            yield from (self._along(way, depth, more) for way, more in self._ways(citing))
            return
        for way in (way for way in self.descents if way.reduction.exact and not way.broken):
            yield self._along(way, depth, citing, needed=needed)
            if not way.broken and (self.goal.op is not Op.IMPLIES or way is self.opening):
                return
        search, lag = self.site.search, 0
        ways = [(way.promise(more), way, more) for way, more in self._ways(citing) if not way.reduction.exact]
        for promise, way, more in sorted(ways, key=lambda each: -each[0])[:2]:
            if promise is Promise.GOOD or (promise and not lag and self._own_promise is not Promise.GOOD):
                share = allowance(search, depth) * (1 if promise is Promise.GOOD else 0.4)
                yield search.within(share, partial(self._along, way, depth, more))
                lag = lag or (promise is Promise.GOOD and not way.broken)
        if self._own_promise is Promise.GOOD:
            if depth >= lag:
                yield self.site.context(self.goal, light=True).find(self.goal, depth - lag)
            lag += 1
        elif self._own_promise and (depth == 0 or self.site.glance.at(self.goal) is None):
            needed = True
        if needed and depth >= lag:
            yield self.site.find(self.goal, depth - lag)

    def _along(self, way: Way, depth: int, citing: int, *, needed: bool = False) -> Theorem | None:
        proofs: list[Theorem] = []
        for part in way.parts:
            if way.cited and proofs:
                proof = part.close(BY_FACTS, 0) or part.close(0, 1, needed=True)
                way.broken = proof is None
            else:
                proof = part.close(depth, citing, needed=needed)
            if proof is None:
                return None
            proofs.append(proof)
        theorem = attempt(way.reduction.justify, *proofs)
        assert theorem is None or theorem.conclusion == self.goal, (theorem.conclusion, self.goal)
        way.broken = theorem is None
        return theorem
