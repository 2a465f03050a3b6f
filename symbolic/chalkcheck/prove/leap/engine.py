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
from chalkcheck.prove.leap.lemmas import combinations, descents, other_forms
from chalkcheck.prove.leap.reduction import Reduction, upward
from chalkcheck.prove.leap.site import Site
from chalkcheck.prove.polynomials import gap, is_comparison
from chalkcheck.prove.shapes import shape
from chalkcheck.prove.theory import Exhausted, Search, attempt
from chalkcheck.terms import INFINITE, INTEGER, TRUE, Array, Op, Term, conjuncts, subterms

BY_FACTS = -1  # a depth at which nothing is tried but algebra and the facts
_MOST_CITATIONS = 5  # one after another
_WIDTH = 3  # of the ways to use a fact, so many are followed
_SMALL = 30
_DEEPEST_BY_FACTS = 2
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
        site = (site or self.site).assuming(reduction.given)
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
            case Term(Op.IMPLIES, (condition, conclusion)) if condition == TRUE:
                return self._way(Reduction((conclusion,), lambda proof: site.linearly(goal, proof), True))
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
        if not self._is_relation and self.goal.op not in (Op.IFF, Op.IMPLIES, Op.NE):
            return opening
        return [*map(self._way, descents(self.site, self.goal)), *opening]

    @cached_property
    def citations(self) -> list[Way]:
        if not self._is_relation or any(way.reduction.exact for way in self.descents):
            return []
        found = citations(self.site, self.goal)[:_WIDTH]
        return [replace(self._way(each), cited=True) for each in found]

    @cached_property
    def _combinations(self) -> list[Way]:
        if not self._is_relation or any(way.reduction.exact for way in self.descents):
            return []
        return list(map(self._way, combinations(self.site, self.goal)))

    @cached_property
    def _detours(self) -> list[Way]:
        if not self._is_relation or any(way.reduction.exact for way in self.descents):
            return []
        self.site.search.spend(0.05 + 0.004 * self.goal.size)
        return list(map(self._way, other_forms(self.site, self.goal)))

    @property
    def is_all_there_is(self) -> bool:
        """Does a search get the goal as it stands, and every fact?"""
        near = {x.theorem for x in self.site.bearing_on(self.goal) if not self.site.is_idle(x.statement)}
        every = all(each.is_range or each.theorem in near for each in self.site.index.facts)
        return every and not any(way.reduction.exact for way in self.descents)

    @property
    def seems(self) -> bool | None:
        """Whether it holds in the models, or None if they cannot tell."""
        if self.opening is None:
            return self.site.glance.at(self.goal)
        seen = [part.seems for part in self.opening.parts]
        return False if False in seen else None if None in seen else True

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
                return theorem if theorem.conclusion == goal else attempt(site.linearly, goal, theorem)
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
            elif citing > 1 and place < 2:  # It is no nearer, but the next fact may be.
                yield way, citing - 2 + (distance(rest) == far)

    def _ways(self, citing: int) -> Iterator[tuple[Way, int]]:
        yield from ((way, citing) for way in self._combinations if citing and not way.broken)
        for way in (each for each in self.descents if not each.broken):
            yield way, citing if way.reduction.telling or way.reduction.exact else min(citing, 1)
        yield from (each for each in self._cited(citing) if not each[0].broken)
        if citing:
            yield from ((way, citing) for way in self._detours if not way.broken)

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
        covered = subjects(self._lone) <= self._spoken_of
        if seen is None:
            return Promise.SOME if covered or self.goal.op is not Op.EQ else Promise.NONE
        helped = self._spoken_of & self.goal.free or (self.goal.free and not self.site.glance.is_faithful)
        return Promise.SOME if covered and helped and self._is_elementary else Promise.NONE

    @cached_property
    def _spoken_of(self) -> frozenset[Term]:
        """The symbols of the facts that the models need not meet."""
        told = (each for each in self.site.bearing_on(self.goal) if each.is_informative)
        return frozenset[Term]().union(*(symbols(each.theorem.conclusion) for each in told))

    @property
    def _lone(self) -> frozenset[Term]:
        """The symbols that stand on one side only."""
        return symbols(self.goal.args[0]) ^ symbols(self.goal.args[1]) if self._is_relation else frozenset()

    @property
    def _is_elementary(self) -> bool:
        """Is it a small relation, which z3 may get from the facts in ways that no citation finds?"""
        return self.goal.size <= _SMALL and not any(way.reduction.telling for way in self.descents)

    def is_worth(self, depth: int, citing: int) -> bool:
        """If it fails in a model, only facts can save it, and those that can are soon found."""
        if way := next((way for way in self.descents if way.reduction.exact), None):
            return all(part.is_worth(depth, citing) for part in way.parts)
        glance = self.site.glance
        if not (self.site.search.prune and glance.is_faithful and self.goal.free) or self.goal.op is Op.NE:
            return True
        if glance.at(self.goal) is not False or self.promise(citing) is Promise.GOOD:
            return True
        spreads = (x for x in subterms(self.goal) if x.op is Op.EXPECTATION and isinstance(x.sort, Array))
        shifts = {x for each in spreads for x in symbols(each) if not x.random}  # Var(μ + ε) has no μ.
        unexplained = any(x.sort != INTEGER for x in self._lone - self._spoken_of - shifts)
        return bool(self._spoken_of) and not unexplained and depth < _DEEPEST_BY_FACTS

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
        search, seen, lag = self.site.search, self.site.glance.at(self.goal), 0
        for way in (each for each in self._combinations[:1] if needed and not each.broken):
            yield search.within(allowance(search, depth), partial(self._along, way, depth, 2, needed=True))
        ways = [(way.promise(more), way, more) for way, more in self._ways(citing) if not way.reduction.exact]
        if seen is False:  # Then parts that all look true do so by luck, unless a fact was used.
            ways.sort(key=lambda each: not each[1].cited and all(part.seems for part in each[1].parts))
        for _, way, more in [each for each in ways if each[0] is Promise.GOOD][:2]:
            if depth >= lag:
                along = partial(self._along, way, depth - lag, more)
                yield search.within(allowance(search, depth), along) if needed or seen else along()
                lag = lag or not way.broken
        if seen is not False and (needed or self._own_promise) and depth >= lag:
            yield self.site.context(self.goal, light=True).find(self.goal, depth - lag)
        for _, way, more in [] if lag or seen else [each for each in ways if each[0] is Promise.SOME][:2]:
            yield search.within(0.4 * allowance(search, depth), partial(self._along, way, depth, more))
        lag += seen is not False  # What may hold as it stands is tried with more facts only a little later.
        if depth >= lag and (needed or (self._own_promise is Promise.SOME and depth == lag)):
            yield self.site.context(self.goal).find(self.goal, depth - lag)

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
